
// What the user can do. After each edit the page asks lyco again, so it also shows other tabs' edits.

const ownEdits = []; // This tab's, which it can undo, each with where it was made.

async function refreshState() {
  const known = JSON.stringify(page.state);
  const edits = page.state?.edits;
  page.state = await ask("state");
  if (JSON.stringify(page.state) === known) return false;
  changedCounts = new Map(page.state.counts.map(([unit, ...counts]) => [unit, counts]));
  checkedUnits = new Set(page.state.checked);
  const { saving, saveFailure } = page.state;
  const saved = saving ? "Saved; updating the tables\u2026" : "Saved.";
  byId("saved").textContent = saveFailure ? `Your edits are saved, but the tables are not. ${saveFailure}` : page.state.edits > 0 ? saved : "";
  drawTotals();
  drawBias();
  drawTeaching();
  return page.state.edits !== edits;
}

// They take a moment, so the picture does not wait for them.
async function loadCandidates(picture) {
  picture.candidates = picture.problem ? [] : await ask("candidates", { picture: page.pictureNumber }).catch(() => []);
  if (page.picture === picture) drawFaint();
}

function showChecked(button, checked, what) {
  Object.assign(button, { ariaPressed: checked, textContent: checked ? `\u2713 ${what} checked` : `Mark ${what.toLowerCase()} as checked` });
}

async function refresh() {
  const { isSurvey } = page.run;
  const [picture, plot, chosen] = await Promise.all([
    ask("picture", { picture: page.pictureNumber }),
    isSurvey ? ask("plot", { plot: page.unit, first: page.firstCard, count: CARDS_AT_ONCE }) : null,
    isSurvey && page.chosen ? ask("fruit", { fruit: page.chosen }).catch(() => null) : null,
    refreshState(),
  ]);
  if (picture.name === page.picture?.name) picture.candidates = page.picture.candidates;
  Object.assign(page, { picture, plot, shownNumber: page.pictureNumber });
  byId("picture-name").textContent = picture.name;
  showChecked(byId("check-picture"), picture.checked, "Picture");
  showChecked(byId("check-plot"), checkedUnits.has(page.unit), "Plot");
  byId("undo").disabled = ownEdits.length === 0;
  Object.assign(byId("join"), { disabled: !page.chosen, ariaPressed: page.joining });
  drawStage();
  drawCards();
  drawViews(chosen?.views ?? []);
  drawUnits();
  drawBias();
  loadCandidates(picture);
}

async function openPicture(number) {
  if (number !== page.pictureNumber) [view.fitted, cross, pointed] = [true, null, null];
  page.pictureNumber = number;
  await refresh();
}

async function openUnit(number, drawing = false) {
  Object.assign(page, { unit: number, chosen: null, joining: false, firstCard: 0, drawing });
  history.replaceState(null, "", `#${number + 1}`);
  const plot = page.run.isSurvey ? await ask("plot", { plot: number, first: 0, count: 1 }) : null;
  await openPicture(plot ? (plot.picture ?? plot.fruit[0]?.picture ?? 0) : number);
  byId("cards").scrollTop = 0;
  showInList(number);
}

async function stepUnit(step) {
  const next = listed[listed.indexOf(page.unit) + step];
  if (next !== undefined) await openUnit(next);
}

const stepPicture = (step) => (page.run.isSurvey ? openPicture(clamp(page.pictureNumber + step, 0, page.run.pictures - 1)) : stepUnit(step));

async function turnCards(step) {
  page.firstCard += step * CARDS_AT_ONCE;
  await refresh();
  byId("cards").scrollTop = 0;
}

async function chooseFruit(id, showIt = false) {
  if (page.joining) {
    [joinWith, page.joining] = [null, false];
    return edit({ action: "join", fruit: id, into: page.chosen });
  }
  page.chosen = id;
  const card = cardFruit().find((fruit) => fruit.id === id);
  await openPicture(showIt ? (card?.picture ?? page.pictureNumber) : page.pictureNumber);
  if (showIt && card?.box) bringIntoView(middleOf(card.box));
  scrollWithin(byId("cards"), byId("cards").querySelector(".chosen"));
}

async function stepFruit(step) {
  [pointed, page.joining] = [null, false];
  const ids = cardFruit().map((fruit) => fruit.id);
  const next = ids[ids.indexOf(page.chosen) + step] ?? ids.at(step > 0 ? 0 : -1);
  if (next) await chooseFruit(next, true);
}

async function edit(change) {
  try {
    const answer = await tell("edit", change);
    ownEdits.push({ edit: answer.edit, unit: page.unit, picture: page.pictureNumber });
    if (answer.fruit) page.chosen = answer.fruit;
    return answer;
  } finally {
    await refresh();
  }
}

// The picture is the one that showed at the click, even if another is on its way.
function addFruit(where) {
  const change = { action: "add", picture: page.shownNumber, ...where, ...(page.run.isSurvey && { plot: page.unit }) };
  act(async () => {
    const { outlined } = await edit(change);
    scrollWithin(byId("cards"), byId("cards").querySelector(".chosen"));
    if (page.run.isSurvey) say("Added to this plot. If it was counted from another picture already, join the two.");
    else say(where.at && !outlined ? "The model found no outline, so the size is a guess. If it is wrong, undo and drag a box." : "");
  });
}

async function toggleFruit(id) {
  const fruit = [...cardFruit(), ...page.picture.fruit].find((one) => one.id === id);
  if (fruit) await edit({ action: isCounted(fruit) ? "remove" : "restore", fruit: id });
}

const regrade = (id, grade) => edit({ action: "regrade", fruit: id, grade });

async function undo() {
  const last = ownEdits.pop();
  if (!last) return;
  try {
    await tell("edit", { action: "undo", edit: last.edit });
  } finally {
    if (last.unit !== page.unit) await openUnit(last.unit, page.drawing);
    await openPicture(last.picture);
  }
}

async function toggleChecked(what) {
  const checked = what === "plot" ? !checkedUnits.has(page.unit) : !page.picture.checked;
  await edit({ action: "check", [what]: what === "plot" ? page.unit : page.pictureNumber, checked });
  if (!checked || what !== noun()) return;
  if (!page.drawing) await stepUnit(1);
  else if (page.state.sample < sampleSize()) await drawNext();
  else showBias();
}

// With keys, the user marks one fruit, steps to the other, and presses the key again.
let joinWith = null;
async function join(byKey) {
  if (!page.run.isSurvey || !page.chosen) return;
  if (byKey && joinWith && joinWith !== page.chosen) {
    const change = { action: "join", fruit: page.chosen, into: joinWith };
    [joinWith, page.joining] = [null, false];
    return edit(change);
  }
  page.joining = !page.joining;
  joinWith = page.joining ? page.chosen : null;
  say(page.joining ? `Click the fruit that is the same as ${page.chosen}. Or step to it, and press J again.` : "");
  await refresh();
}

const onFruit = (action) => () => {
  const id = pointed;
  act(() => (id ?? page.chosen) && action(id ?? page.chosen));
};
const press = (id) => () => byId(id).click();
const later = (action, ...values) => () => act(() => action(...values));

// Each line: the keys as they show, what they do, and for each key its action.
const KEYS = [
  ["X, Delete", "remove that fruit, or put it back", { x: onFruit(toggleFruit), Delete: onFruit(toggleFruit), Backspace: onFruit(toggleFruit) }],
  ["\u2191 \u2193", "choose the previous or next fruit", { ArrowUp: later(stepFruit, -1), ArrowDown: later(stepFruit, 1) }],
  ["Shift and arrows", "move a cross over the picture", {}],
  ["A", "add the fruit under the cross", { a: () => (cross ? addFruit({ at: [cross.x, cross.y] }) : moveCross(0, 0)) }],
  ["J", "in a survey, join two fruit that are one", { j: later(join, true) }],
  ["Z", "undo", { z: later(undo) }],
  ["C", "mark the picture as checked", { c: press("check-picture") }],
  ["P", "in a survey, mark the plot as checked", { p: () => page.run.isSurvey && press("check-plot")() }],
  ["\u2190 \u2192", "the previous or next picture", { ArrowLeft: press("previous"), ArrowRight: press("next") }],
  ["Page Up, Page Down", "the previous or next line of the list", { PageUp: later(stepUnit, -1), PageDown: later(stepUnit, 1) }],
  ["+ \u2212 0", "zoom in, out, or to the whole picture", { "+": press("zoom-in"), "=": press("zoom-in"), "-": press("zoom-out"), 0: () => zoom(0.001) }],
  ["O, F", "show or hide the outlines; the faint ones", { o: press("show-outlines"), f: press("show-faint") }],
  ["G, T, ?", "How good is it here?; Teach it; this list", { g: press("open-bias"), t: press("open-teach"), "?": press("open-keys") }],
];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function actionFor({ key, shiftKey }) {
  if (shiftKey && ARROWS[key]) return () => moveCross(...ARROWS[key]);
  if (/^[1-9]$/.test(key) && key <= page.run.grades.length) return onFruit((id) => regrade(id, key - 1));
  const name = key.length === 1 ? key.toLowerCase() : key;
  return KEYS.find(([, , actions]) => Object.hasOwn(actions, name))?.[2][name];
}

function listen() {
  document.onkeydown = (event) => {
    const isBrowsers = event.altKey || ((event.ctrlKey || event.metaKey) && event.key !== "z");
    if (isBrowsers || event.target === byId("filter") || document.querySelector("dialog[open]")) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  };
  const clicks = {
    previous: later(stepPicture, -1), next: later(stepPicture, 1), undo: later(undo), join: later(join, false),
    "zoom-in": () => zoom(1.5), "zoom-out": () => zoom(1 / 1.5), "show-outlines": drawStage, "show-faint": drawFaint,
    "check-picture": later(toggleChecked, "picture"), "check-plot": later(toggleChecked, "plot"),
    "earlier-cards": later(turnCards, -1), "later-cards": later(turnCards, 1),
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
  byId("filter").oninput = sortUnits;
  setInterval(() => waitingActions === 0 && !gesture && act(async () => (await refreshState()) && refresh()), 1000);
}

act(async () => {
  page.run = await ask("run");
  const { name, isSurvey, grades, colours, units } = page.run;
  document.title = byId("title").textContent = `Review of ${name}`;
  document.body.classList.toggle("survey", isSurvey);
  for (const id of ["join", "check-plot", "views"]) byId(id).hidden = !isSurvey;
  byId("check-picture").classList.toggle("main", !isSurvey);
  const key = (mark, words) => html("span", {}, mark, words);
  const swatch = (colour) => coloured(html("i", {}), colour, "background");
  fill(byId("legend"), [
    ...grades.map((grade, i) => key(swatch(colours[i]), `${grade.name} (${i + 1})`)),
    key(swatch("var(--false)"), "not counted"),
    key(html("i", { className: "dotted" }), "faint: click it if it is a fruit"),
  ]);
  byId("key-list").append(...KEYS.map(([keys, words]) => html("tr", {}, html("td", {}, keys), html("td", {}, words))));
  offer(byId("order"), [{ label: "In order" }, { label: "Doubtful first", doubtful: true }], (choice) => {
    listOrder = choice;
    sortUnits();
  });
  if (units.length === 0) throw new Error(`This run has no ${noun()}s.`);
  await openUnit(clamp(Math.floor(location.hash.slice(1)) || 1, 1, units.length) - 1);
  listen();
});
