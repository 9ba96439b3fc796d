// The parts that several views show.
import {call, model, typeNamed} from "./api.js";
import {capital, counted, element, joined, nameOf, nodeLink, present, urlOf} from "./dom.js";
import {markOf, setMark} from "./marks.js";

const NAMES_SHOWN = 6;
const REASONS_SHOWN = 3;
const FIRST_RESULTS = 10;
const MORE_RESULTS = 20;

/** A node's other fields are the names of its neighbours, under labels such as "authors" or "genres". */
const FIXED_FIELDS = new Set([
  "node", "type", "id", "name", "links", "last_year", "cosine", "score", "reason", "year", "doi", "citations",
  "topic", "abstract",
]);

export const message = (text) => element("p.message", {role: "status"}, capital(text));
export const section = (heading, ...children) => element("section", {}, element("h2", {}, heading), children);
export const columns = (wide, narrow) => element("div.columns", {}, element("div", {}, wide), element("aside", {}, narrow));
export const dot = (colour) => element("i.dot", {style: {background: colour}});
export const topicLink = ({topic, label, colour}) =>
  element("a.topic", {href: urlOf("topic", {id: topic})}, dot(colour), element("span", {}, label));

export function doiLink(doi, text) {
  const href = `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
  return element("a.out", {href, target: "_blank", rel: "noreferrer"}, text);
}

export const canBeMarked = (type) => typeNamed(type).is_document || type === model.main_type;

/** A node may be on a page twice, so a mark updates every button. */
export function showMarks() {
  for (const button of document.querySelectorAll(".marks button")) button.showMark();
}

export function markButtons(node) {
  if (!canBeMarked(node.type)) return null;
  const toggle = (selector, text, relevant) => {
    const isOn = () => markOf(node) === relevant;
    const button = element(selector, {type: "button", onclick: () => setMark(node, isOn() ? null : relevant)}, text);
    button.showMark = () => button.setAttribute("aria-pressed", isOn());
    button.showMark();
    return button;
  };
  return element("span.marks", {"role": "group", "aria-label": `Mark ${nameOf(node)}`},
    toggle("button.yes", "Relevant", true), toggle("button.no", "Irrelevant", false));
}

function someNames(names) {
  const rest = names.length - NAMES_SHOWN;
  return rest > 1 ? `${names.slice(0, NAMES_SHOWN).join("; ")} and ${rest} more` : names.join("; ");
}

/** For a paper, its authors and its venue. */
export const linkedNames = (node) => Object.entries(node).filter(([field]) => !FIXED_FIELDS.has(field))
  .map(([, names]) => someNames(present([names])));

function linksText({type, links}) {
  const noun = typeNamed(type).linked_to;
  return counted(links, noun, typeNamed(noun)?.plural);
}

export function factsOf(node) {
  if (!typeNamed(node.type).is_document) return [linksText(node), node.last_year && `latest ${node.last_year}`];
  return [node.year, node.citations ? counted(node.citations, "local citation") : null];
}

function reasonsOf(node) {
  const line = ({heading, nodes}) =>
    element("li", {}, heading, nodes.length ? ": " : null, joined(nodes.map(nodeLink), "; "));
  return node.reason?.lines ? element("ul.reasons", {}, node.reason.lines.slice(0, REASONS_SHOWN).map(line)) : null;
}

/** A node in the wide column. */
export function card(node, aside = null) {
  const topic = model.topics.get(node.topic);
  const footer = present([topic ? topicLink(topic) : null, node.doi ? doiLink(node.doi, "DOI") : null, markButtons(node)]);
  return element("li.card", {},
    element("h3", {}, nodeLink(node)),
    element("p.facts", {}, joined([aside, ...linkedNames(node), ...factsOf(node)], " · ")),
    reasonsOf(node),
    node.abstract ? element("details", {}, element("summary", {}, node.type === "paper" ? "Abstract" : "Text"), element("p", {}, node.abstract)) : null,
    footer.length ? element("footer", {}, footer) : null);
}

/** A node in the narrow column. Only a node with an id is a link. */
export function row(node, aside = present(factsOf(node))[0]) {
  return element("li.row", {},
    element("div", {}, node.node ? nodeLink(node) : element("span", {}, node.name), element("small", {}, aside)),
    reasonsOf(node));
}

/**
 * A list with a button for more. `first` is {items, isAll}, and `next(count)` gives the same for those that
 * follow the first `count`.
 */
export function growingList(first, next) {
  const list = element("ol", {}, first.items);
  const grow = async () => {
    button.disabled = true;
    try {
      const {items, isAll} = await next(list.children.length);
      list.append(...items);
      items[0]?.querySelector("a")?.focus({preventScroll: true});
      button.hidden = isAll;
    } catch (error) {
      button.replaceWith(message(error.message));
    }
    button.disabled = false;
  };
  const button = element("button.more", {type: "button", onclick: grow}, "Show more");
  button.hidden = first.isAll;
  return [list, button];
}

export const searchFor = (request, k = FIRST_RESULTS) => call("search", {...request, k, reason_lines: true, abstracts: true});

/** The results of a search that has been asked for `k`. */
export function resultList(request, k, {results}, show) {
  if (!results.length) return message("Nothing was found.");
  // A longer list may be in another order, so more are those that are not shown yet.
  const shown = new Set();
  const unseen = (nodes, asked) => {
    const fresh = nodes.filter(({node}) => !shown.has(node));
    for (const {node} of fresh) shown.add(node);
    return {items: fresh.map((node) => show(node)), isAll: nodes.length < asked || asked === model.most_results};
  };
  return growingList(unseen(results, k), async (count) => {
    const asked = Math.min(count + MORE_RESULTS, model.most_results);
    return unseen((await searchFor(request, asked)).results, asked);
  });
}

/** A section with the results of a search, or with why there are none. */
export async function suggestions(heading, request, k, show) {
  try {
    return section(heading, resultList(request, k, await searchFor(request, k), show));
  } catch (error) {
    return section(heading, message(error.message));
  }
}
