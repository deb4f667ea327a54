
// The picture with its outlines. Its units are the pixels of the picture.

const stage = byId("stage");
const view = { x: 0, y: 0, scale: 1, fitted: true }; // The middle, and screen pixels for one of the picture's.
const MOST_SCALE = 16;
const LEAST_DRAG = 6;
let cross = null; // Where the keyboard adds a fruit.
let pointed = null; // The id of the fruit under the pointer.

const ellipse = ([x, y, w, h]) => `M${x} ${y + h / 2}a${w / 2} ${h / 2} 0 1 0 ${w} 0a${w / 2} ${h / 2} 0 1 0 ${-w} 0Z`;
const shapeOf = (fruit) => fruit.outline ?? ellipse(fruit.box);
const middleOf = ([x, y, w, h]) => ({ x: x + w / 2, y: y + h / 2 });
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const numberOf = (fruit, index) => String(page.run.isSurvey ? fruit.id : index + 1);

function placeView() {
  const { width, height } = page.picture ?? {};
  if (!width) return;
  const fit = Math.min(stage.clientWidth / width, stage.clientHeight / height);
  view.scale = view.fitted ? fit : clamp(view.scale, fit, Math.max(fit, MOST_SCALE));
  view.fitted = view.scale === fit;
  const [w, h] = [stage.clientWidth / view.scale, stage.clientHeight / view.scale];
  view.x = w >= width ? width / 2 : clamp(view.x, w / 2, width - w / 2);
  view.y = h >= height ? height / 2 : clamp(view.y, h / 2, height - h / 2);
  stage.setAttribute("viewBox", `${view.x - w / 2} ${view.y - h / 2} ${w} ${h}`);
  byId("numbers").style.fontSize = `${13 / view.scale}px`;
  const arm = 12 / view.scale;
  byId("cross").setAttribute("d", cross ? `M${cross.x - arm} ${cross.y}h${2 * arm}m${-arm} ${-arm}v${2 * arm}` : "");
}

function zoom(factor, about = cross ?? view) {
  const scale = Math.min(view.scale * factor, MOST_SCALE);
  const closer = view.scale / scale;
  Object.assign(view, { x: about.x + (view.x - about.x) * closer, y: about.y + (view.y - about.y) * closer, scale, fitted: false });
  placeView();
}

function bringIntoView({ x, y }) {
  const isOff = (offset, length) => Math.abs(offset) * view.scale > 0.45 * length;
  if (isOff(x - view.x, stage.clientWidth) || isOff(y - view.y, stage.clientHeight)) Object.assign(view, { x, y });
  placeView();
}

function moveCross(right, down) {
  const step = 12 / view.scale;
  const { x, y } = cross ?? view;
  cross = { x: clamp(x + right * step, 0, page.picture.width - 1), y: clamp(y + down * step, 0, page.picture.height - 1) };
  bringIntoView(cross);
}

function drawStage() {
  const { picture } = page;
  const address = picture.problem ? "" : `/picture?picture=${page.shownNumber}`;
  if (byId("photo").getAttribute("href") !== address) {
    // A new element, so that the last picture never shows under this one's outlines.
    byId("photo").replaceWith(svg("image", { id: "photo", href: address, width: picture.width, height: picture.height, preserveAspectRatio: "none" }));
  }
  Object.assign(byId("problem"), { textContent: picture.problem, hidden: !picture.problem });
  const shown = byId("show-outlines").checked;
  const marks = [];
  const numbers = [];
  for (const [index, fruit] of shown ? picture.fruit.entries() : []) {
    const kinds = [isCounted(fruit) ? "" : "removed", fruit.id === page.chosen ? "chosen" : "", page.run.isSurvey && fruit.plot !== page.unit ? "elsewhere" : ""];
    const lines = ["rim", "line"].map((kind) => svg("path", { class: kind, d: shapeOf(fruit) }));
    marks.push([fruit.box[2] * fruit.box[3], coloured(svg("g", { class: kinds.join(" "), "data-fruit": fruit.id }, ...lines), colourOf(fruit))]);
    if (isCounted(fruit)) numbers.push(svg("text", middleOf(fruit.box), numberOf(fruit, index)));
  }
  // Small fruit lie on top, where they can be clicked.
  fill(byId("marks"), marks.sort((a, b) => b[0] - a[0]).map(([, mark]) => mark));
  fill(byId("numbers"), numbers);
  drawFaint();
  placeView();
}

function drawFaint() {
  const { candidates = [], leftOut } = page.picture;
  const paths = [...candidates.map((d) => svg("path", { d })), ...leftOut.map((box) => svg("path", { class: "left-out", d: ellipse(box) }))];
  fill(byId("faint"), byId("show-outlines").checked && byId("show-faint").checked ? paths : []);
}

function pointOf({ clientX, clientY }) {
  const box = stage.getBoundingClientRect();
  return { x: view.x + (clientX - box.x - box.width / 2) / view.scale, y: view.y + (clientY - box.y - box.height / 2) / view.scale };
}
const fruitAt = (event) => Number(event.target.closest?.("[data-fruit]")?.dataset.fruit) || null;
const boxBetween = (a, b) => [Math.min(a.x, b.x), Math.min(a.y, b.y), Math.abs(a.x - b.x), Math.abs(a.y - b.y)];

function showDragged([x, y, width, height] = [0, 0, 0, 0]) {
  for (const [name, value] of Object.entries({ x, y, width, height })) byId("dragged").setAttribute(name, value);
}

// One finger or the left button draws a box; two fingers or another button move the picture.
const pointers = new Map();
let gesture = null;

stage.onpointerdown = (event) => {
  pointers.set(event.pointerId, event);
  gesture = pointers.size > 1 ? { moves: true, dragged: true } : { start: event, from: pointOf(event), fruit: fruitAt(event), moves: event.button !== 0 };
  showDragged();
  stage.setPointerCapture(event.pointerId);
  document.activeElement.blur();
};

stage.onpointermove = (event) => {
  const last = pointers.get(event.pointerId);
  if (!last || !gesture) return;
  pointers.set(event.pointerId, event);
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  gesture.dragged ||= apart(event, gesture.start) > LEAST_DRAG;
  if (!gesture.dragged) return;
  if (!gesture.moves) return showDragged(boxBetween(gesture.from, pointOf(event)));
  const other = [...pointers.values()].find((one) => one !== event);
  // What lay midway between the fingers stays there.
  const midway = (one) => ({ clientX: (one.clientX + (other ?? one).clientX) / 2, clientY: (one.clientY + (other ?? one).clientY) / 2 });
  if (other) zoom(apart(event, other) / apart(last, other) || 1, pointOf(midway(last)));
  view.x -= (midway(event).clientX - midway(last).clientX) / view.scale;
  view.y -= (midway(event).clientY - midway(last).clientY) / view.scale;
  placeView();
};

stage.onpointerup = stage.onpointercancel = (event) => {
  const ended = gesture;
  pointers.delete(event.pointerId);
  gesture = null;
  showDragged();
  if (!ended || event.type === "pointercancel") return;
  if (ended.moves) {
    if (!ended.dragged && ended.fruit && event.button === 2) act(() => toggleFruit(ended.fruit));
  } else if (ended.dragged) {
    addFruit({ box: boxBetween(ended.from, pointOf(event)) });
  } else if (ended.fruit) {
    act(() => chooseFruit(ended.fruit));
  } else {
    addFruit({ at: [ended.from.x, ended.from.y] });
  }
};

stage.oncontextmenu = (event) => event.preventDefault();
stage.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-clamp(event.deltaY, -100, 100) / 400), pointOf(event));
}, { passive: false });
new ResizeObserver(placeView).observe(byId("frame"));
// Only a pointer that moves points: one that merely rests on a fruit must not take the keys.
document.addEventListener("pointermove", (event) => (pointed = event.pointerType === "touch" ? null : fruitAt(event)));
