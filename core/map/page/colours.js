// The ways to colour the map. Each has a name, entries for the legend, and every point's entry.
const PALETTE = data.palette;
const YEAR_RAMP = ["#5b4bc4", "#3f86d9", "#2fbfb0", "#9bdb5a", "#ffe45c"];
const OTHER = "#8790a3";
const NONE = "#454c5e";
const MAX_GROUPS = 12;
const MAX_YEAR_BANDS = 14;

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** `entryOf` may give undefined, for a last entry that is called `rest`. The legend counts `counted`. */
function colouring(name, entries, entryOf, rest, counted = points) {
  const all = [...entries, {label: rest, rgb: channels(NONE)}];
  const of = Int32Array.from(points, (point) => entryOf(point) ?? entries.length);
  const counts = tally(counted.map((point) => of[point]));
  return {name, of, entries: all.map((entry, i) => ({...entry, count: counts.get(i) ?? 0}))};
}

const categories = (labels) => labels.map((label, i) => ({label, rgb: channels(PALETTE[i % PALETTE.length])}));

function byGroup({type, names, of}) {
  const largest = [...tally(of)].filter(([group]) => group >= 0).sort((a, b) => b[1] - a[1]).slice(0, MAX_GROUPS);
  const places = new Map(largest.map(([group], i) => [group, i]));
  const entries = [...categories(largest.map(([group]) => names[group])), {label: "others", rgb: channels(OTHER)}];
  const entryOf = (point) => (of[point] < 0 ? undefined : (places.get(of[point]) ?? largest.length));
  return colouring(data.types[type], entries, entryOf, "none");
}

function ramp(fraction) {
  const at = fraction * (YEAR_RAMP.length - 1);
  const [from, to] = [Math.floor(at), Math.ceil(at)].map((stop) => channels(YEAR_RAMP[stop]));
  return from.map((value, i) => Math.round(value + (to[i] - value) * (at % 1)));
}

/** Bands hold equally many of the years that occur, so one mistyped year cannot squeeze the rest. */
function byYear() {
  const years = [...new Set(data.year)].filter((year) => year !== null).sort((a, b) => a - b);
  const width = Math.ceil(years.length / MAX_YEAR_BANDS);
  const bands = years.flatMap((_, i) => (i % width ? [] : [years.slice(i, i + width)]));
  const entries = bands.map((band, i) => ({
    label: band.length > 1 ? `${band[0]}–${band.at(-1)}` : `${band[0]}`,
    rgb: ramp(i / Math.max(bands.length - 1, 1)),
  }));
  const places = new Map(years.map((year, i) => [year, Math.floor(i / width)]));
  return colouring("year", entries, (point) => places.get(data.year[point]), "no year");
}

const topicColouring = colouring(
  "topic",
  categories(data.topics.filter(({parent}) => parent < 0).map(topicText)),
  (point) => data.topics[data.subtopic[point]]?.parent,
  "no topic",
  points.filter((point) => data.type[point] === data.lead),
);
const colourings = [
  topicColouring,
  ...[...data.groupings.map(byGroup), colouring("type", categories(data.types), (point) => data.type[point]), byYear()]
    .filter(({entries}) => entries.filter((entry) => entry.count > 0).length > 1),
];
