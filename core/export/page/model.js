// The map's data (map_page.cpp writes it), and questions about it. Lists are indexed by point.
const data = JSON.parse(document.getElementById("data").textContent);
const points = data.id.map((_, point) => point);
const byLinks = points.slice().sort((a, b) => data.links[b] - data.links[a]);
const newPoints = points.filter((point) => data.isNew[point]);

const number = (value) => value.toLocaleString("en");
const labelText = (label) => label.join(" · ");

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

function nearestOf(point) {
  const pairs = data.nearest[point];
  return pairs.flatMap((other, i) => (i % 2 ? [] : [{point: other, cosine: pairs[i + 1] / 100}]));
}

/** Letters that Unicode does not split into a plain letter and a mark. */
const PLAIN_LETTERS = {ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ł: "l", þ: "th", ς: "σ"};

/** Words in small letters, without accents (as letters or as TeX, like \"o), and with a space before each. */
function plain(text) {
  const letters = text.normalize("NFKD").toLowerCase().replace(/\p{Diacritic}(?<=\p{M})|\\["'`^~]|[{}]/gu, "");
  return ` ${letters.replace(/[^\0-\x7f]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)}`
    .replace(/[\s\p{P}]+/gu, " ")
    .trimEnd();
}

let searchable;

/** The points that hold every word of the query. Whole names come first, then whole words, then the well-linked. */
function search(query) {
  searchable ??= points.map((point) => [plain(data.name[point]), plain(data.id[point])]);
  const phrase = plain(query);
  const words = phrase.split(" ").slice(1);
  const ranks = [[], [], []];
  for (const point of words.length ? byLinks : []) {
    const [name, id] = searchable[point];
    if (!words.every((word) => name.includes(word) || id.includes(word))) continue;
    ranks[name === phrase || id === phrase ? 0 : `${name} `.includes(`${phrase} `) ? 1 : 2].push(point);
  }
  return ranks.flat();
}
