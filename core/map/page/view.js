// The camera, and the drawing of the map.
const canvas = document.getElementById("map");
const context = canvas.getContext("2d", {alpha: false});
const FONT = getComputedStyle(canvas).fontFamily;
const BACKGROUND = [12, 15, 22];
const WHITE = [255, 255, 255];
const MAX_ZOOM = 400;
const DISTRICTS_FROM_ZOOM = 2;
const NAMES_WITHIN_POINTS = 1500; // in view
const MAX_NAMES = 40;

/** What is shown. `lit` is null, or marks the points that stand out from the dimmed rest. */
const scene = {colouring: topicColouring, lit: null, litCount: 0, selected: null, hovered: null};

function extent(axis) {
  const values = data.positions.filter((_, i) => i % 2 === axis);
  const [low, high] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), values[0] ?? 0));
  return {middle: (low + high) / 2, size: high - low || 1};
}
const bounds = {x: extent(0), y: extent(1)};

/** At a zoom of 1 the whole map fits. The canvas's sizes are in CSS pixels. */
const camera = {
  x: bounds.x.middle, y: bounds.y.middle, zoom: 1, width: 1, height: 1,
  scale: 1,

  move(x, y, zoom) {
    const within = (value, {middle, size}) => Math.min(Math.max(value, middle - size), middle + size);
    this.x = within(x, bounds.x);
    this.y = within(y, bounds.y);
    this.zoom = zoom;
    const fill = points.length < 1000 ? 0.75 : 0.95;
    this.scale = zoom * fill * Math.min(this.width / bounds.x.size, this.height / bounds.y.size);
    redraw();
  },
  pan(dx, dy) {
    this.move(this.x - dx / this.scale, this.y - dy / this.scale, this.zoom);
  },
  /** The place under (x, y) stays there. */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const zoom = Math.min(Math.max(this.zoom * factor, 0.5), MAX_ZOOM);
    const shift = (1 - this.zoom / zoom) / this.scale;
    this.move(this.x + (x - this.width / 2) * shift, this.y + (y - this.height / 2) * shift, zoom);
  },
  fit() {
    this.move(bounds.x.middle, bounds.y.middle, 1);
  },
};

const screenX = (i, places = data.positions) => (places[2 * i] - camera.x) * camera.scale + camera.width / 2;
const screenY = (i, places = data.positions) => (places[2 * i + 1] - camera.y) * camera.scale + camera.height / 2;
const inView = (x, y) => x > -20 && y > -20 && x < camera.width + 20 && y < camera.height + 20;
const isLit = (point) => !scene.lit || scene.lit[point];
const colourOf = (point) => scene.colouring.entries[scene.colouring.of[point]].rgb;

/** The nearest point within `reach` of a place on the screen, or null. Lit points come first. */
function pointAt(x, y, reach) {
  let [best, least] = [null, Infinity];
  for (const point of points) {
    const distance = (screenX(point) - x) ** 2 + (screenY(point) - y) ** 2;
    const cost = distance + (isLit(point) ? 0 : reach ** 2);
    if (distance < reach ** 2 && cost < least) [best, least] = [point, cost];
  }
  return best;
}

let image; // the points, in device pixels
let pixelRatio = 1;

/** Writing pixels is several times as fast as asking the canvas for as many circles. */
function paintDisc(centreX, centreY, size, rgb, opacity) {
  const {data: pixels, width, height} = image;
  const x = centreX * pixelRatio - 0.5;
  const y = centreY * pixelRatio - 0.5;
  const radius = size * pixelRatio + 0.5;
  const right = Math.min(x + radius, width);
  for (let row = Math.max(Math.ceil(y - radius), 0); row < Math.min(y + radius, height); row++) {
    for (let column = Math.max(Math.ceil(x - radius), 0); column < right; column++) {
      const cover = opacity * Math.min(radius - Math.sqrt((column - x) ** 2 + (row - y) ** 2), 1);
      if (cover <= 0) continue;
      const at = 4 * (row * width + column);
      pixels[at] += (rgb[0] - pixels[at]) * cover;
      pixels[at + 1] += (rgb[1] - pixels[at + 1]) * cover;
      pixels[at + 2] += (rgb[2] - pixels[at + 2]) * cover;
    }
  }
}

const pointSizes = Float32Array.from(data.links, (links) => Math.min(0.75 + 0.07 * Math.sqrt(links), 2.2));

/** Returns the lit points that are in view, the well-linked first. */
function paintPoints() {
  new Uint32Array(image.data.buffer).fill(new Uint32Array(Uint8Array.of(...BACKGROUND, 255).buffer)[0]);
  const room = Math.sqrt((camera.width * camera.height) / points.length);
  const base = Math.min(Math.max(0.22 * room, 0.7) * camera.zoom ** 0.45, 5);
  const litBase = scene.lit && scene.litCount < points.length / 50 ? Math.max(base, 2.6) : base;
  const shown = [];
  for (const point of byLinks) {
    const [x, y] = [screenX(point), screenY(point)];
    if (!inView(x, y)) continue;
    if (isLit(point)) shown.push(point);
    else paintDisc(x, y, base * pointSizes[point], colourOf(point), 0.16);
  }
  for (const point of shown) {
    paintDisc(screenX(point), screenY(point), litBase * pointSizes[point], colourOf(point), 0.8);
  }
  for (const point of shown.filter((other) => data.isNew[other])) {
    const size = litBase * pointSizes[point] + 0.3;
    paintDisc(screenX(point), screenY(point), size + 1.1, WHITE, 1);
    paintDisc(screenX(point), screenY(point), size, colourOf(point), 1);
  }
  return shown;
}

const shorten = (text, length) => ([...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text);

/** Adds centred lines to `placed`, at the first of the vertical `shifts` where they touch no earlier ones. */
function placeLabel(placed, centreX, centreY, lines, shifts = [0]) {
  if (!inView(centreX, centreY)) return;
  const widths = lines.map(({text, size, weight}) => {
    context.font = `${weight} ${size}px ${FONT}`;
    return context.measureText(text).width;
  });
  const width = Math.max(...widths) + 10;
  const height = lines.reduce((sum, line) => sum + line.size + 2, 4);
  const x = Math.min(Math.max(centreX, width / 2), camera.width - width / 2);
  const isFree = (y) => placed.every((other) =>
    2 * Math.abs(other.x - x) > other.width + width || 2 * Math.abs(other.y - y) > other.height + height);
  const y = shifts.map((shift) => centreY + shift).find(isFree);
  if (y !== undefined) placed.push({x, y, width, height, lines});
}

function placeLabels(shown) {
  const placed = [];
  const size = camera.width < 600 ? 11 : 14;
  const named = shown.length <= NAMES_WITHIN_POINTS;
  const {regions, districts} = data;
  if (!named || camera.zoom < DISTRICTS_FROM_ZOOM) {
    regions.labels.forEach((label, i) => {
      const lines = label.slice(0, 2).map((term, line) => ({
        text: shorten(term, 32), size: size - 2 * line, weight: line ? 500 : 650, colour: line ? "#d5dae6" : "#fff",
      }));
      const shifts = named ? [-24, 24] : [0, 14, -14, 28, -28]; // among a few points, keep off the centre
      placeLabel(placed, screenX(i, regions.centres), screenY(i, regions.centres), lines, shifts);
    });
  }
  if (camera.zoom >= DISTRICTS_FROM_ZOOM) {
    districts.labels.forEach((label, i) => {
      const line = {text: shorten(labelText(label.slice(0, 2)), 44), size: size - 2, weight: 600, colour: "#e8ebf2"};
      placeLabel(placed, screenX(i, districts.centres), screenY(i, districts.centres), [line]);
    });
  }
  for (const point of named && !scene.lit ? shown.slice(0, MAX_NAMES) : []) {
    const line = {text: shorten(data.name[point], 40), size: 11, weight: 400, colour: "#b4bccd"};
    placeLabel(placed, screenX(point), screenY(point) + 16, [line]);
  }
  return placed;
}

function drawLabel({x, y, height, lines}) {
  Object.assign(context, {textAlign: "center", textBaseline: "top", lineJoin: "round", lineWidth: 4});
  context.strokeStyle = `rgb(${BACKGROUND}, 0.85)`;
  let top = y - height / 2 + 2;
  for (const {text, size, weight, colour} of lines) {
    context.font = `${weight} ${size}px ${FONT}`;
    context.fillStyle = colour;
    context.strokeText(text, x, top);
    context.fillText(text, x, top);
    top += size + 2;
  }
}

function drawRing(point, radius) {
  context.beginPath();
  context.arc(screenX(point), screenY(point), radius, 0, 2 * Math.PI);
  Object.assign(context, {fillStyle: `rgb(${colourOf(point)})`, strokeStyle: "#fff", lineWidth: 1.5});
  context.fill();
  context.stroke();
}

function drawSelection(point) {
  context.beginPath();
  for (const other of nearestOf(point)) {
    context.moveTo(screenX(point), screenY(point));
    context.lineTo(screenX(other.point), screenY(other.point));
  }
  Object.assign(context, {strokeStyle: "#ffffff90", lineWidth: 1});
  context.stroke();
  for (const other of nearestOf(point)) drawRing(other.point, 4);
  drawRing(point, 8);
}

let labels = null; // null when the points must be painted again
let frame = null;

function draw() {
  frame = null;
  if (!image) return;
  labels ??= placeLabels(paintPoints());
  context.putImageData(image, 0, 0);
  labels.forEach(drawLabel);
  if (scene.selected !== null) drawSelection(scene.selected);
  if (scene.hovered !== null) drawRing(scene.hovered, 6);
}

function redrawMarks() {
  frame ??= requestAnimationFrame(draw);
}

function redraw() {
  labels = null;
  redrawMarks();
}

new ResizeObserver(() => {
  pixelRatio = Math.min(devicePixelRatio, 2);
  camera.width = Math.max(canvas.clientWidth, 1);
  camera.height = Math.max(canvas.clientHeight, 1);
  canvas.width = Math.ceil(camera.width * pixelRatio);
  canvas.height = Math.ceil(camera.height * pixelRatio);
  context.scale(pixelRatio, pixelRatio);
  image = context.createImageData(canvas.width, canvas.height);
  camera.move(camera.x, camera.y, camera.zoom);
}).observe(canvas);
