// Making elements. Users' text enters a page only through here, and only as text nodes or attributes.

/** `selector` is a tag with any classes, such as "p.quiet". Children may be nested lists, and may be null. */
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(made.style, value);
    else if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) made.setAttribute(name, value);
  }
  made.append(...present(children));
  return made;
}

export const present = (items) => items.flat(Infinity).filter((item) => item !== null && item !== undefined && item !== "");

/** The items that are present, with a separator between each two. */
export const joined = (items, separator) => items.filter((item) => present([item]).length)
  .flatMap((item, i) => (i ? [separator, item] : [item]));

/** The URL of a view. It lies after the #, so no server or proxy sees what it holds. */
export function urlOf(view, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return `#/${view}${query ? `?${query}` : ""}`;
}

/** A node with no name of its own goes by its id. */
export const nameOf = ({node, name}) => name || node.slice(node.indexOf(":") + 1);
export const nodeLink = (node) => element("a", {href: urlOf("node", {id: node.node})}, nameOf(node));

export const number = (value) => value.toLocaleString("en");
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const shortened = (text, most) => ([...text].length > most ? `${[...text].slice(0, most).join("")}…` : text);
