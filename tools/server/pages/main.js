// Shows the view that the URL names. A view is a function of the URL's parameters that gives {title, content}.
import {hasText, hasToken, model, refreshModel, rememberToken} from "./api.js";
import {element, present, urlOf} from "./dom.js";
import {listName, listView} from "./list.js";
import {mapView} from "./map.js";
import {allMarks} from "./marks.js";
import {nodeView} from "./node.js";
import {message, showMarks} from "./parts.js";
import {searchView} from "./search.js";
import {homeView, topicView, topicsView} from "./topics.js";

const VIEWS = new Map(Object.entries({
  "": homeView, "search": searchView, "node": nodeView, "topics": topicsView, "topic": topicView, "map": mapView,
  "list": listView,
}));
const main = document.getElementById("view");
const box = document.getElementById("query");

function place() {
  const [name, query = ""] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/s);
  return {name, parameters: Object.fromEntries(new URLSearchParams(query))};
}

function tokenView() {
  const onsubmit = (event) => {
    event.preventDefault();
    rememberToken(event.target.elements.token.value.trim());
    show();
  };
  const input = element("input", {"name": "token", "type": "password", "pattern": "[ -~]+", "required": "", "aria-label": "Token"});
  return {title: "Token", content: element("form.head", {onsubmit},
    element("h1", {}, "This server needs a token"),
    element("p.facts", {}, hasToken() ? "The last one was not accepted." : "Ask whoever started it. This browser will remember it."),
    element("footer", {}, input, element("button.primary", {}, "Go on")))};
}

function failureView(error) {
  if (error.status === 401) return tokenView();
  return {title: "Not shown", content: [element("h1", {}, "This page cannot be shown"), message(error.message)]};
}

function hint() {
  if (!hasText()) return "A name or an id";
  return model.main_type === "paper" ? "A few words, a name, a DOI or an abstract" : "A few words, a name or a whole text";
}

function showHeader() {
  if (!model.stamp) return;
  document.getElementById("name").textContent = model.title;
  document.getElementById("list-name").textContent = listName();
  box.placeholder = hint();
  const relevant = allMarks().filter((mark) => mark.relevant).length;
  Object.assign(document.getElementById("marked"), {textContent: relevant, hidden: relevant === 0});
  for (const link of document.querySelectorAll("header nav a")) link.ariaCurrent = link.hash === urlOf(place().name) ? "page" : null;
}

let latest = 0;
let shown = {};

/** False if a later call has taken over. */
async function show() {
  const turn = ++latest;
  const isCurrent = () => turn === latest;
  const say = (text) => isCurrent() && main.replaceChildren(message(text));
  const {name, parameters} = place();
  main.ariaBusy = "true";
  let view;
  try {
    await refreshModel();
    showHeader();
    if (!VIEWS.has(name)) throw new Error("there is no such page");
    view = await VIEWS.get(name)(parameters, {say, isCurrent});
  } catch (error) {
    view = failureView(error);
  }
  if (!isCurrent()) return false;
  shown = view;
  document.title = present([view.title, model.title, "CARL"]).join(" · ");
  main.replaceChildren(...present([view.content]));
  main.ariaBusy = "false";
  return true;
}

/** Going back returns to where the user was on that page. */
async function navigate() {
  const {name, parameters} = place();
  const top = history.state?.top ?? 0;
  box.value = name === "search" ? (parameters.q ?? "") : "";
  if (!(await show())) return;
  window.scrollTo(0, top);
  (name === "" ? box : main).focus({preventScroll: true});
}

/** The button at the same place keeps the focus, so a user can mark one suggestion after another. */
async function followMarks() {
  showHeader();
  showMarks();
  if (!shown.followsMarks) return;
  const buttons = () => [...main.querySelectorAll(".marks button")];
  const focused = buttons().indexOf(document.activeElement);
  if (await show()) buttons()[focused]?.focus({preventScroll: true});
}

document.getElementById("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  const {name, parameters} = place();
  const url = urlOf("search", {...(name === "search" ? parameters : {}), q: box.value.trim()});
  if (url === location.hash) navigate();
  else location.hash = url;
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select")) return;
  event.preventDefault();
  box.select();
  box.focus();
});
history.scrollRestoration = "manual";
document.addEventListener("click", ({target}) => target.closest("a") && history.replaceState({top: window.scrollY}, ""));
window.addEventListener("hashchange", navigate);
window.addEventListener("marks", followMarks);
window.addEventListener("storage", followMarks);
navigate();
