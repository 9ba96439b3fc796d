// Bars by year.
import {element, number} from "./dom.js";

const MOST_YEARS = 150;

/** Every year from the first to the last, unless a mistyped one would make them too many. */
export function spanOf(rows) {
  const years = [...new Set(rows.map((row) => row.year))].filter((year) => year !== null).sort((a, b) => a - b);
  const length = years.at(-1) - years[0] + 1;
  return length <= MOST_YEARS ? Array.from({length}, (_, i) => years[0] + i) : years;
}

/** Each part is {year, value, colour, label}, and those of one year are stacked. */
function bars(years, parts, format) {
  const columns = years.map((year) => parts.filter((part) => part.year === year));
  const totals = columns.map((column) => column.reduce((sum, part) => sum + part.value, 0));
  const highest = Math.max(...totals);
  const piece = ({year, value, colour, label}) => element("i", {
    title: `${year}: ${format(value)} ${label}`,
    style: {height: `${(100 * value) / highest}%`, background: colour},
  });
  const summary = years.flatMap((year, i) => (totals[i] ? `${year}: ${format(totals[i])}` : [])).join(", ");
  const drawing = element("div.bars", {"role": "img", "aria-label": summary},
    columns.map((column) => element("div", {}, column.map(piece))));
  return {drawing, highest};
}

/** A small chart with no labels, or null with fewer than two years. */
export function sparkline(years, parts, format = number) {
  if (years.length < 2) return null;
  const {drawing} = bars(years, parts, format);
  drawing.ariaHidden = "true";
  return drawing;
}

export function chart(caption, years, parts, format = number) {
  if (years.length < 2 || !parts.length) return null;
  const {drawing, highest} = bars(years, parts, format);
  const labelled = years.length > 2 && years.length % 2 ? [0, (years.length - 1) / 2, -1] : [0, -1];
  return element("figure.chart", {},
    element("figcaption", {}, element("span", {}, caption), element("span", {}, `up to ${format(highest)}`)),
    drawing,
    element("div.axis", {}, labelled.map((place) => element("span", {}, String(years.at(place))))));
}
