// The map's data (map_page.cpp writes it), and questions about it. Lists are indexed by point.
//
// A script before this one defines `data` and `source`:
//   source.placeholder    says what can be searched for
//   source.start          has the `query` and the `point` to show first, if there are any
//   source.search(query, show)   calls show({found, summary}), now or later, with the points in their order
//   source.linkTo(point)  gives the URL of a point's own page, or null
const points = data.id.map((_, point) => point);
const byLinks = points.slice().sort((a, b) => data.links[b] - data.links[a]);
const newPoints = points.filter((point) => data.isNew[point]);

const number = (value) => value.toLocaleString("en");
const labelText = (label) => label.join(" · ");
const topicText = ({id, label}) => `${id}  ${labelText(label)}`;

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** "paper · 1998 · Nucl.Phys. B · 12 links · new" */
function factsOf(point) {
  const groups = data.groupings.filter((by) => by.type !== data.type[point]).map((by) => by.names[by.of[point]]);
  const links = `${number(data.links[point])} link${data.links[point] === 1 ? "" : "s"}`;
  const facts = [data.types[data.type[point]], data.year[point], ...groups, links, data.isNew[point] ? "new" : null];
  return facts.filter((fact) => fact != null).join(" · ");
}

/** Its topic and its subtopic, if it has them. */
function topicsOf(point) {
  const subtopic = data.topics[data.subtopic[point]];
  return subtopic ? [data.topics[subtopic.parent], subtopic] : [];
}

function nearestOf(point) {
  const pairs = data.nearest[point];
  return pairs.flatMap((other, i) => (i % 2 ? [] : [{point: other, cosine: pairs[i + 1] / 100}]));
}
