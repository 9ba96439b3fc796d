// The map's data (map_page.cpp writes it), and questions about it. Lists are indexed by point.
const data = JSON.parse(document.getElementById("data").textContent);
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

/** Letters that Unicode does not split into a plain letter and a mark. */
const PLAIN_LETTERS = {
  ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ł: "l", þ: "th", ς: "σ",
};

/** Words in small letters, without accents (as letters or as TeX, like \"o), and with a space before each. */
function plain(text) {
  const letters = text.normalize("NFKD").toLowerCase().replace(/\p{Diacritic}(?<=\p{M})|\\["'`^~]|[{}]/gu, "");
  return ` ${letters.replace(/[^\0-\x7f]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)}`
    .replace(/[\s\p{P}]+/gu, " ")
    .trimEnd();
}

let searchable;

/** Lower is better: the whole name or id, most of a name (a surname), whole words, and parts of words. */
function rankOf(phrase, name, id) {
  if (name === phrase || id === phrase) return 0;
  if (!`${name} `.includes(`${phrase} `)) return 3;
  return name.length < 3 * phrase.length ? 1 : 2;
}

/** The points that hold every word of the query, by rank and then by their links. */
function search(query) {
  const phrase = plain(query);
  if (!phrase) return [];
  searchable ??= points.map((point) => [plain(data.name[point]), plain(data.id[point])]);
  const words = phrase.trim().split(" ");
  const ranks = [[], [], [], []];
  for (const point of byLinks) {
    const [name, id] = searchable[point];
    if (words.every((word) => name.includes(word) || id.includes(word))) ranks[rankOf(phrase, name, id)].push(point);
  }
  return ranks.flat();
}
