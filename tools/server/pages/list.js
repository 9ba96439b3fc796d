// The reading list: the marks, what to read next, and the exports.
import {call, mainType, model, typeNamed} from "./api.js";
import {counted, element, joined, nameOf, nodeLink, number} from "./dom.js";
import {allMarks, clearMarks, isMarkOf, setMark} from "./marks.js";
import {card, columns, factsOf, markButtons, message, section, suggestions} from "./parts.js";

const SUGGESTIONS = 10;
const FORMATS = [
  {format: "ris", name: "RIS", ending: "ris", needsDocuments: true},
  {format: "bibtex", name: "BibTeX", ending: "bib", needsDocuments: true},
  {format: "csv", name: "CSV", ending: "csv", needsDocuments: false},
];

export const listName = () => (model.main_type === "paper" ? "Reading list" : "My list");

async function download({format, ending}, nodes) {
  const {text} = await call("export", {format, nodes: nodes.map(({node}) => node)});
  const mark = format === "csv" ? "\uFEFF" : ""; // by which Excel knows UTF-8
  const href = URL.createObjectURL(new Blob([mark, text], {type: "application/octet-stream"}));
  element("a", {href, download: `reading-list.${ending}`}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function exportButtons(nodes) {
  const areDocuments = nodes.every(({type}) => typeNamed(type).is_document);
  const button = (choice) => element("button.primary", {
    type: "button",
    onclick: () => download(choice, nodes).catch((error) => buttons.after(message(error.message))),
  }, choice.name);
  const buttons = element("p.exports", {}, "Export as", FORMATS.filter((one) => areDocuments || !one.needsDocuments).map(button));
  return buttons;
}

function markedSection(heading, nodes, above = null) {
  const item = (node) => element("li.row.marked", {}, nodeLink(node),
    element("div", {}, element("small", {}, joined(factsOf(node), " · ")), markButtons(node)));
  if (!nodes.length) return null;
  return section([heading, " ", element("span.badge", {}, number(nodes.length))], above, element("ol", {}, nodes.map(item)));
}

/** Marks whose nodes have been removed or renamed stay, until the user removes them. */
function lostSection(marks) {
  const item = (mark) => element("li.row", {}, element("div", {}, element("span", {}, nameOf(mark)),
    element("button", {type: "button", onclick: () => setMark(mark, null)}, "Remove")));
  return marks.length ? section("Not in this model, and so not used or exported", element("ol", {}, marks.map(item))) : null;
}

function whatNext(relevant, irrelevant) {
  const heading = model.main_type === "paper" ? "Read next" : "Suggestions";
  if (!relevant.length) {
    return section(heading, message(`Search for a subject, and mark a few ${mainType().plural} as relevant. More like them then appear here.`));
  }
  const ids = (nodes) => nodes.map(({node}) => node);
  return suggestions(heading, {node: ids(relevant), unlike: ids(irrelevant), type: model.main_type}, SUGGESTIONS, card);
}

export async function listView() {
  const marks = allMarks();
  const {nodes} = await call("nodes", {nodes: marks.map(({node}) => node)});
  const known = (relevant) => nodes.filter((node, i) => isMarkOf(marks[i], node) && marks[i].relevant === relevant);
  const [relevant, irrelevant] = [known(true), known(false)];
  const clear = () => confirm(`Remove ${counted(marks.length, "mark")}?`) && clearMarks();
  const head = element("div.head", {},
    element("h1", {}, listName()),
    element("p.facts", {}, "The suggestions learn from each mark of either kind. Your marks stay in this browser."));
  return {
    title: listName(),
    followsMarks: true,
    content: columns([head, await whatNext(relevant, irrelevant)], [
      markedSection("Relevant", relevant, exportButtons(relevant)),
      markedSection("Irrelevant", irrelevant),
      lostSection(marks.filter((mark, i) => !isMarkOf(mark, nodes[i]))),
      marks.length ? element("button.more", {type: "button", onclick: clear}, "Clear the list") : null,
    ]),
  };
}
