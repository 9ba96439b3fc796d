// The marks of the reading list. They stay in this browser, under the model's name, and its tabs share them.
import {model} from "./api.js";

const key = () => `carl.marks.${model.title}`;

/** Each is {node, name, relevant}, and the newest comes first. */
export const allMarks = () => JSON.parse(localStorage.getItem(key()) ?? "[]");

function store(marks) {
  localStorage.setItem(key(), JSON.stringify(marks));
  window.dispatchEvent(new Event("marks"));
}

/** Another model of the same name may give the id to another paper, so the name must agree too. */
export const isMarkOf = (mark, node) => mark.node === node?.node && mark.name === node.name;

/** True for relevant, false for irrelevant, and otherwise null. */
export const markOf = (node) => allMarks().find((mark) => isMarkOf(mark, node))?.relevant ?? null;

export function setMark({node, name}, relevant) {
  const others = allMarks().filter((mark) => !isMarkOf(mark, {node, name}));
  store(relevant === null ? others : [{node, name, relevant}, ...others]);
}

export const clearMarks = () => store([]);
