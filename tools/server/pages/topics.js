// The first page, the list of topics, and the page of one topic.
import {call, hasText, mainType, model, topicsWithin, typeNamed, typesInOrder} from "./api.js";
import {chart, spanOf, sparkline} from "./charts.js";
import {capital, counted, element, joined, number, urlOf} from "./dom.js";
import {columns, dot, row, section, topicLink} from "./parts.js";

const TOPICS_ON_FIRST_PAGE = 6;
const TRENDS = {rising: "↗ rising", falling: "↘ falling"};

const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
const membersText = (count) => counted(count, mainType().name, mainType().plural);
const trendOf = ({trend}) => (trend in TRENDS ? element(`span.trend.${trend}`, {}, TRENDS[trend]) : null);

/** The parts of a chart, whose values are the column `members` or `share`. */
function partsOf({topic, colour, label}, column) {
  const rows = model.years.filter((entry) => entry.topic === topic);
  return rows.map((entry) => ({year: entry.year, value: entry[column], colour, label: `on ${label}`}));
}

function tiles(topics) {
  const years = spanOf(model.years);
  const tile = (topic) => element("li", {}, element("a.tile", {href: urlOf("topic", {id: topic.topic})},
    element("h3", {}, dot(topic.colour), topic.label),
    element("p.facts", {}, joined([`Topic ${topic.topic}`, membersText(topic.members), trendOf(topic)], " · ")),
    sparkline(years, partsOf(topic, "members"))));
  return element("ol.tiles", {}, topics.map(tile));
}

/** Documents go in the wide column, under `above`, and people, venues and the like in the narrow one. */
function leaderColumns(above, leaders) {
  const sectionOf = (kind) => {
    const rows = leaders.filter((leader) => leader.kind === kind);
    const isMain = kind === model.main_type;
    const {plural = `${kind}s`, is_outside: isOutside} = typeNamed(kind) ?? {};
    const heading = isOutside ? "Classics from outside" : `${isMain ? "Key" : "Leading"} ${plural}`;
    const named = ({node, name, year}) => ({node, name: year && isMain ? `${name} (${year})` : name});
    return section([heading, " ", element("small", {}, `by ${rows[0].counted}`)],
      element("ol", {}, rows.map((leader) => row(named(leader), number(leader.count)))));
  };
  const kinds = [...new Set(leaders.map((leader) => leader.kind))];
  const isWide = (kind) => kind === model.main_type || typeNamed(kind)?.is_document;
  return columns([above, kinds.filter(isWide).map(sectionOf)], kinds.filter((kind) => !isWide(kind)).map(sectionOf));
}

export async function homeView() {
  const {leaders} = await call("topic", {topic: "all"});
  const sizes = typesInOrder().filter((type) => !type.is_outside).map((type) => counted(type.count, type.name, type.plural));
  const topics = topicsWithin();
  const head = element("div.head", {},
    element("h1", {}, model.title),
    element("p.facts", {}, [...sizes, counted(topics.length, "topic")].join(" · ")));
  const growth = chart(`${capital(mainType().plural)} a year, by topic`, spanOf(model.years),
    topics.flatMap((topic) => partsOf(topic, "members")));
  const largest = section(["Largest topics ", element("a", {href: urlOf("topics")}, "See all")],
    tiles(topics.slice(0, TOPICS_ON_FIRST_PAGE)));
  return {title: null, content: leaderColumns([head, growth, largest], leaders)};
}

export function topicsView() {
  const topics = topicsWithin();
  const recent = topics[0]?.recent_from;
  const remark = recent ? ` A topic is rising or falling if its share from ${recent} on differs from its share before.` : "";
  const head = element("div.head", {},
    element("h1", {}, "Topics"),
    element("p.facts", {}, `The model found them among the ${mainType().plural}.${remark}`));
  return {title: "Topics", content: [head, tiles(topics)]};
}

function searchWithin(topic) {
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = urlOf("search", {q: event.target.elements.q.value.trim(), topic});
  };
  const label = "Search within this topic";
  return element("form.within", {onsubmit}, element("input", {"name": "q", "type": "search", "placeholder": label, "aria-label": label}));
}

export async function topicView({id = ""}) {
  if (id === "all") return homeView();
  const {topic, leaders} = await call("topic", {topic: id});
  const years = spanOf(model.years);
  const shares = topic.recent_from
    ? `${percent(topic.earlier_share)} of all before ${topic.recent_from}, and ${percent(topic.recent_share)} since`
    : null;
  const head = element("div.head", {},
    element("p.kind", {}, `Topic ${id}`),
    element("h1", {}, dot(topic.colour), topic.label),
    element("p.facts", {}, joined([membersText(topic.members), shares, trendOf(topic)], " · ")),
    element("footer", {},
      topic.parent ? ["Part of ", topicLink(model.topics.get(topic.parent))] : null, hasText() ? searchWithin(id) : null));
  const charts = element("div.pair", {},
    chart(`${capital(mainType().plural)} a year`, years, partsOf(topic, "members")),
    chart("Share of each year", years, partsOf(topic, "share"), percent));
  const subtopics = topicsWithin(id);
  return {
    title: topic.label,
    content: [leaderColumns([head, charts], leaders), subtopics.length ? section("Subtopics", tiles(subtopics)) : null],
  };
}
