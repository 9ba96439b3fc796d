// The page around the map. Users' text enters it only as text nodes.
const MAX_RESULTS = 30;
const part = (id) => document.getElementById(id);

function element(tag, children, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[children].flat());
  return made;
}

/** Without a colour, the dot is the ring of a new node. */
function row(rgb, text, aside, onclick) {
  const dot = element("i", [], rgb ? {style: `background: rgb(${rgb})`} : {className: "ring"});
  return element("button", [dot, element("span", text), element("small", aside)], {onclick, title: text});
}

function press(button, among) {
  for (const other of among.children) other.setAttribute("aria-pressed", other === button);
}

/** Dims all but these points; null dims none. */
function light(list) {
  scene.lit = list && new Uint8Array(points.length);
  scene.litCount = list?.length;
  for (const point of list ?? []) scene.lit[point] = 1;
  press(null, part("legend"));
  redraw();
}

function showLegend() {
  const {entries, of} = scene.colouring;
  const toggle = (rgb, text, count, holds) => row(rgb, text, number(count), ({currentTarget: button}) => {
    const on = button.getAttribute("aria-pressed") !== "true";
    light(on ? points.filter(holds) : null);
    press(on ? button : null, part("legend"));
  });
  const rows = entries.flatMap(({rgb, label, count}, i) =>
    count ? toggle(rgb, label, count, (point) => of[point] === i) : []);
  if (newPoints.length) rows.unshift(toggle(null, "new since training", newPoints.length, (p) => data.isNew[p]));
  part("legend").replaceChildren(...rows);
}

function hover(point) {
  if (point === scene.hovered) return;
  scene.hovered = point;
  redrawMarks();
  const tip = part("tip");
  tip.hidden = point === null;
  canvas.classList.toggle("pointing", point !== null);
  if (point === null) return;
  tip.replaceChildren(element("b", shorten(data.name[point], 300)), element("p", factsOf(point)));
  const beside = (at, size, room) => `${Math.max(at + 14 + size > room ? at - 14 - size : at + 14, 4)}px`;
  tip.style.left = beside(screenX(point), tip.offsetWidth, camera.width);
  tip.style.top = beside(screenY(point), tip.offsetHeight, camera.height);
}

function select(point) {
  scene.selected = point;
  redrawMarks();
  part("card").hidden = point === null;
  if (point === null) return;
  const lists = data.types.map(() => []);
  for (const {point: other, cosine} of nearestOf(point)) {
    lists[data.type[other]].push(row(colourOf(other), data.name[other], cosine.toFixed(2), () => visit(other)));
  }
  const ownFirst = new Set([data.type[point], data.lead, ...lists.keys()]);
  const link = source.linkTo(point);
  part("details").replaceChildren(
    element("h2", data.name[point]),
    element("p", factsOf(point)),
    ...data.description[point].split(" | ").filter(Boolean).map((line) => element("p", line)),
    element("p", `${data.types[data.type[point]]}:${data.id[point]}`),
    ...topicsOf(point).map((topic) => element("p", `Topic ${topicText(topic)}`)),
    ...(link ? [element("a", "Open its page", {href: link, target: "_top"})] : []),
    ...[...ownFirst].filter((type) => lists[type].length).flatMap((type) => [
      element("h3", `Nearest by cosine: ${data.types[type]}`),
      element("div", lists[type], {className: "rows"}),
    ]),
  );
  part("card").scrollTop = 0;
}

/** Selects a point and goes there. */
function visit(point) {
  part("found").hidden = true;
  const zoom = Math.max(camera.zoom, Math.min(Math.sqrt(points.length) / 40, 5));
  camera.move(data.positions[2 * point], data.positions[2 * point + 1], zoom);
  select(point);
}

let lastFound = null;

function showFound() {
  light(lastFound?.found ?? null);
  part("found").hidden = !lastFound;
  part("found-count").textContent = lastFound?.summary ?? "";
  part("results").replaceChildren(...(lastFound?.found ?? []).slice(0, MAX_RESULTS).map((point) =>
    row(colourOf(point), data.name[point], data.types[data.type[point]], () => visit(point))));
}

function showSearch() {
  const typed = () => part("search").value.trim();
  const query = typed();
  source.search(query, (answer) => {
    if (query !== typed()) return;
    lastFound = query ? answer : null;
    showFound();
  });
}

function showColourings() {
  part("colourings").replaceChildren(...colourings.map((choice) => element("button", choice.name, {
    onclick: ({currentTarget: button}) => {
      scene.colouring = choice;
      press(button, part("colourings"));
      showLegend();
      showFound();
      part("found").hidden = true;
      select(scene.selected);
    },
  })));
  part("colourings").firstChild.click();
}
