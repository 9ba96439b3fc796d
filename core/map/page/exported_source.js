// The exported map holds its own data, and searches its names and ids.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);

const source = {
  placeholder: "Search titles, names and ids",
  start: {},
  search(query, show) {
    const found = pointsNamed(query);
    show({found, summary: `${number(found.length)} found`});
  },
  linkTo: () => null,
};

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
function pointsNamed(query) {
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
