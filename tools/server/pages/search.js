// The results of the search box, for every type, with filters.
import {call, hasText, model, topicsWithin, typeNamed, typesInOrder} from "./api.js";
import {capital, element, nameOf, present, shortened, urlOf} from "./dom.js";
import {card, columns, message, resultList, row, searchFor, section} from "./parts.js";

const WIDE_RESULTS = 10;
const NARROW_RESULTS = 5;
const MOST_WORDS_OF_A_NAME = 8;
const FILTERS = ["since", "until", "topic", "venue", "institution", "least"];

/** The fields of a request, for the parameters of a URL. */
export function requestOf({q, since, until, topic, venue, institution, least}, type) {
  return {
    text: q,
    type: type.name,
    since: since || null,
    before: until ? String(Number(until) + 1) : null,
    in_topic: topic || null,
    in_venue: venue || null,
    in_institution: institution || null,
    min_links: type.is_document ? null : Number(least) || null,
  };
}

function topicChoice(chosen) {
  const option = ({topic, label}) =>
    element("option", {value: topic, selected: topic === chosen ? "" : null}, `${topic}  ${label}`);
  const inOrder = topicsWithin().flatMap((topic) => [topic, ...topicsWithin(topic.topic)]);
  return element("select", {name: "topic"}, element("option", {value: ""}, "Any"), inOrder.map(option));
}

function filterForm(parameters) {
  const field = (label, control) => element("label", {}, element("span", {}, label), control);
  const input = (name, type) => element("input", {name, type, min: 0, value: parameters[name]});
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = urlOf("search", {...parameters, ...Object.fromEntries(new FormData(event.target))});
  };
  const isBibliography = Boolean(typeNamed("paper") && typeNamed("author"));
  const active = FILTERS.filter((name) => parameters[name]).length;
  return element("details.filters", {open: active ? "" : null},
    element("summary", {}, "Filters ", active ? element("span.badge", {}, active) : null),
    element("form", {onsubmit},
      model.years.length ? [field("From year", input("since", "number")), field("To year", input("until", "number"))] : null,
      field("Topic", topicChoice(parameters.topic)),
      isBibliography && typeNamed("venue") ? field("Venue", input("venue", "text")) : null,
      model.has_institutions ? field("Institution", input("institution", "text")) : null,
      field(isBibliography ? "Author's papers, at least" : "Links, at least", input("least", "number")),
      element("button.primary", {}, "Apply"),
      active ? element("a", {href: urlOf("search", {q: parameters.q, type: parameters.type})}, "Clear") : null));
}

function tabs(parameters) {
  const tab = (type, text) => element("a", {
    "href": urlOf("search", {...parameters, type}),
    "aria-current": (parameters.type ?? null) === type ? "page" : null,
  }, text);
  return element("nav.tabs", {"aria-label": "Kind of result"},
    tab(null, "All"), typesInOrder().map((type) => tab(type.name, capital(type.plural))),
    element("a.apart", {href: urlOf("map", {...parameters, type: null})}, "Show on the map"));
}

/** The nodes of these types that have this id or name or, `loosely`, one like it. */
export async function lookUp(text, types, loosely) {
  const ofType = (type) => call("node", {node: `${type.name}:${text}`, k: 0})
    .then(({node}) => [node], (error) => (loosely ? error.candidates : []));
  return (await Promise.all(types.map(ofType))).flat();
}

/** What a text names comes apart as `named`, and the results are then those that are like it. */
async function answerFor(parameters, type, k) {
  const answer = {type, k, request: requestOf(parameters, type), named: [], heading: capital(type.plural)};
  try {
    answer.reply = await searchFor(answer.request, k);
    if (!answer.reply.named || !answer.reply.results.length) return answer;
    answer.named = answer.reply.results.map((node) => ({...node, reason: null}));
    answer.request = {...answer.request, text: null, node: answer.named[0].node};
    answer.heading += ` like ${shortened(nameOf(answer.named[0]), 50)}`;
    answer.reply = await searchFor(answer.request, k);
  } catch (error) {
    answer.error = error.message;
  }
  return answer;
}

function namedSection(nodes) {
  const distinct = [...new Map(nodes.map((node) => [node.node, node])).values()];
  return nodes.length ? section("By name", element("ol", {}, distinct.map((node) => card(node, capital(node.type))))) : null;
}

async function resultsOfText(parameters) {
  const types = typesInOrder().filter((type) => (parameters.type ? type.name === parameters.type : !type.is_outside));
  if (!types.length) return message(`The model has no type called ${parameters.type}.`);
  const mayBeAName = parameters.q.split(/\s+/).length <= MOST_WORDS_OF_A_NAME;
  // The search itself knows the names of people, but not those of venues or genres.
  const hubs = types.filter((type) => mayBeAName && !type.is_document && (type.is_hub || type.name === "venue"));
  const [namedHubs, ...answers] = await Promise.all([
    lookUp(parameters.q, hubs, false),
    ...types.map((type, i) => answerFor(parameters, type, i ? NARROW_RESULTS : WIDE_RESULTS)),
  ]);
  const named = namedSection([...answers.flatMap((answer) => answer.named), ...namedHubs]);
  if (answers.every((answer) => answer.error)) return [named, message(answers[0].error)];

  const {fits = true, notes = []} = answers[0].reply ?? {};
  const sectionOf = ({heading, error, request, k, reply}, show) =>
    section(heading, error ? message(error) : resultList(request, k, reply, show));
  return [
    notes.map((note, i) => (fits || i > 0 ? element("p.note", {}, capital(note)) : message(note))),
    columns([named, sectionOf(answers[0], card)], answers.slice(1).map((answer) => sectionOf(answer, row))),
  ];
}

export async function searchView(parameters) {
  const title = shortened(parameters.q ?? "Search", 60);
  const heading = element("h1.unseen", {}, title);
  if (!hasText() && parameters.q) {
    const named = namedSection(await lookUp(parameters.q, typesInOrder(), true));
    return {title, content: [heading, named ?? message("Nothing has that name or id.")]};
  }
  const results = parameters.q ? await resultsOfText(parameters) : message("Type something into the search box.");
  return {title, content: present([heading, tabs(parameters), filterForm(parameters), results])};
}
