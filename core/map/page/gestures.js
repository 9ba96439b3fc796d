// Mouse, touch and keys on the map.
const DRAG_FROM_PIXELS = 5;

/** Moves the camera, and calls `hover` and `pick` with a point or null. */
function followGestures(hover, pick) {
  const pressed = new Map();
  let travel = 0;
  const placeOf = (event) => ({x: event.offsetX, y: event.offsetY});
  const pointUnder = (event) => pointAt(event.offsetX, event.offsetY, event.pointerType === "touch" ? 22 : 12);
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, placeOf(event));
    travel = pressed.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), placeOf(event)];
    if (!from) return hover(pointUnder(event));
    pressed.set(event.pointerId, to);
    travel += distance(from, to);
    hover(null);
    camera.pan((to.x - from.x) / pressed.size, (to.y - from.y) / pressed.size);
    const other = [...pressed.values()].find((place) => place !== to);
    if (!other) return;
    camera.zoomBy(distance(to, other) / (distance(from, other) || 1), (to.x + other.x) / 2, (to.y + other.y) / 2);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && travel < DRAG_FROM_PIXELS) pick(pointUnder(event));
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => hover(null));
  canvas.addEventListener("dblclick", (event) => camera.zoomBy(2, event.offsetX, event.offsetY));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    hover(null);
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    const rate = event.ctrlKey ? 0.01 : 0.002; // a touchpad's pinch comes as small steps with Ctrl
    camera.zoomBy(Math.exp(-pixels * rate), event.offsetX, event.offsetY);
  }, {passive: false});

  const keys = {
    "ArrowLeft": () => camera.pan(60, 0),
    "ArrowRight": () => camera.pan(-60, 0),
    "ArrowUp": () => camera.pan(0, 60),
    "ArrowDown": () => camera.pan(0, -60),
    "+": () => camera.zoomBy(1.6),
    "-": () => camera.zoomBy(1 / 1.6),
    "0": () => camera.fit(),
  };
  canvas.addEventListener("keydown", (event) => keys[event.key]?.());
  for (const [id, key] of [["zoom-in", "+"], ["zoom-out", "-"], ["fit", "0"]]) {
    document.getElementById(id).addEventListener("click", keys[key]);
  }
}
