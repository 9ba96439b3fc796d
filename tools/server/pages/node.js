// The page of one node: a paper, a person, a venue, or whatever else the model has.
import {call, mainType, model, typeNamed} from "./api.js";
import {chart, spanOf} from "./charts.js";
import {capital, counted, element, joined, nameOf, number, urlOf} from "./dom.js";
import {
  card, columns, doiLink, factsOf, growingList, linkedNames, markButtons, message, row, section, suggestions, topicLink,
} from "./parts.js";

const FIRST_NEIGHBOURS = 6;
const MORE_NEIGHBOURS = 30;
const TOPICS_SHOWN = 6;

const isWide = (list) => typeNamed(list.type).is_document && !typeNamed(list.type).is_outside;

function itemsOf(list) {
  if (isWide(list)) return list.nodes.map((node) => card(node));
  if (list.shared) return list.nodes.map((node, i) => row(node, `${number(list.shared[i])} together`));
  return list.nodes.map((node) => row(node));
}

function listSection(node, list) {
  const next = async (skip) => {
    const {lists} = await call("node", {node: node.node, k: MORE_NEIGHBOURS, skip});
    const more = lists.find(({heading, relation}) => heading === list.heading && relation === list.relation);
    return {items: itemsOf(more), isAll: skip + more.nodes.length >= more.count};
  };
  return section([list.heading, " ", list.count > 1 ? element("span.badge", {}, number(list.count)) : null],
    growingList({items: itemsOf(list), isAll: list.nodes.length >= list.count}, next));
}

function activitySection(activity) {
  const totals = new Map();
  for (const {topic, count} of activity) totals.set(topic, (totals.get(topic) ?? 0) + count);
  const largest = [...totals].sort((a, b) => b[1] - a[1]).slice(0, TOPICS_SHOWN);
  if (!largest.length) return null;
  const parts = activity.map(({year, topic, count}) => {
    const {colour, label} = model.topics.get(topic);
    return {year, value: count, colour, label: `on ${label}`};
  });
  const drawing = chart(`${capital(mainType().plural)} a year`, spanOf(activity), parts);
  const entry = ([topic, count]) =>
    element("li.row", {}, element("div", {}, topicLink(model.topics.get(topic)), element("small", {}, number(count))));
  return section(drawing ? "Topics over time" : "Topics", drawing, element("ol.legend", {}, largest.map(entry)));
}

function headOf(node) {
  const subtopic = model.topics.get(node.topic);
  const topics = subtopic ? [model.topics.get(subtopic.parent), subtopic] : [];
  const isOnTheMap = !typeNamed(node.type).is_outside;
  return element("div.head", {},
    element("p.kind", {}, node.type),
    element("h1", {}, nameOf(node)),
    element("p.facts", {}, joined([...linkedNames(node), ...factsOf(node)], " · ")),
    node.abstract ? element("p.abstract", {}, node.abstract) : null,
    element("footer", {},
      topics.map(topicLink),
      node.doi ? doiLink(node.doi, `doi:${node.doi}`) : null,
      isOnTheMap ? element("a", {href: urlOf("map", {node: node.node})}, "Show on the map") : null,
      markButtons(node)));
}

/** The searches for the wide column and for the narrow one. */
function suggestionsFor(node) {
  const type = typeNamed(node.type);
  const unlinked = (of) => ({node: node.node, type: of.name, exclude_linked: true});
  if (type.is_document) {
    const related = type.is_outside ? mainType() : type;
    const hasCitations = node.citations !== undefined; // the page lists those apart
    return [suggestions(`Related ${related.plural}`, {...unlinked(related), exclude_linked: hasCitations}, 5, card), null];
  }
  const peers = type.name === "author" ? "Suggested collaborators" : `Similar ${type.plural}`;
  const mayLikeMore = !type.is_hub && type !== mainType();
  return [
    mayLikeMore ? suggestions(`Related ${mainType().plural}`, unlinked(mainType()), 5, card) : null,
    suggestions(peers, {...unlinked(type), exclude_linked: !type.is_hub}, 5, row),
  ];
}

function unknownView(error) {
  const reason = error.candidates.length ? "No one node has that name. These come nearest." : error.message;
  const choice = (node) => row(node, counted(node.links, "link"));
  return {
    title: "Not found",
    content: [element("h1", {}, "Not found"), message(reason), element("ol", {}, error.candidates.map(choice))],
  };
}

export async function nodeView({id = ""}) {
  let profile;
  try {
    profile = await call("node", {node: id, k: FIRST_NEIGHBOURS});
  } catch (error) {
    if (error.status !== 400) throw error;
    return unknownView(error);
  }
  const {node, lists, activity} = profile;
  const [wideSuggestions, narrowSuggestions] = await Promise.all(suggestionsFor(node));
  const sections = (wide) => lists.filter((list) => isWide(list) === wide).map((list) => listSection(node, list));
  const isDocument = typeNamed(node.type).is_document;
  const wide = isDocument ? [wideSuggestions, sections(true)] : [activitySection(activity), sections(true), wideSuggestions];
  return {title: nameOf(node), content: columns([headOf(node), wide], [sections(false), narrowSuggestions])};
}
