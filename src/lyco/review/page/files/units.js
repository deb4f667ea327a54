
// The list of pictures, or in a survey of plots. Only a stretch of it is in the page.

const UNITS_AT_ONCE = 100;
let changedCounts = new Map();
let checkedUnits = new Set();
let listed = []; // The units' numbers, as the list has them.
let listOrder = null;
let firstListed = 0;

function unitAt(number) {
  const [name, counted, modelCount, modelRipe] = page.run.units[number];
  const [count, ripe] = changedCounts.get(number) ?? [modelCount, modelRipe];
  return { name, counted, count, ripe, modelCount, checked: checkedUnits.has(number) };
}

function sortUnits() {
  const wanted = byId("filter").value.toLowerCase();
  listed = [...page.run.units.keys()].filter((number) => page.run.units[number][0].toLowerCase().includes(wanted));
  if (listOrder.doubtful) listed.sort((a, b) => page.run.units[b][4] - page.run.units[a][4]);
  firstListed = 0;
  drawUnits();
}

function drawUnits() {
  const line = (number) => {
    const { name, counted, count, checked } = unitAt(number);
    const open = () => act(() => openUnit(number));
    return html("button", { title: name, ariaCurrent: number === page.unit, onclick: open },
      html("span", {}, name), html("span", { className: "quiet" }, `${checked ? "\u2713 " : ""}${counted ? count : "NA"}`));
  };
  const turn = (words, first) => html("button", { className: "quiet", onclick: () => ((firstListed = first), drawUnits()) }, words);
  const end = firstListed + UNITS_AT_ONCE;
  const lines = listed.slice(firstListed, end).map(line);
  if (firstListed > 0) lines.unshift(turn(`${firstListed} earlier`, firstListed - UNITS_AT_ONCE));
  if (end < listed.length) lines.push(turn(`${listed.length - end} more`, end));
  fill(byId("units"), lines);
}

function showInList(number) {
  const place = listed.indexOf(number);
  if (place >= 0) firstListed = place - (place % UNITS_AT_ONCE);
  drawUnits();
  scrollWithin(byId("units"), byId("units").querySelector('[aria-current="true"]'));
}

// Unlike scrollIntoView, it leaves the page where it is.
function scrollWithin(box, element) {
  if (!element) return;
  const [outer, inner] = [box.getBoundingClientRect(), element.getBoundingClientRect()];
  box.scrollTop += Math.max(inner.bottom - outer.bottom + 3, 0) + Math.min(inner.top - outer.top - 3, 0);
}

function drawTotals() {
  const sum = { count: 0, ripe: 0, modelCount: 0 };
  page.run.units.forEach(([, counted, count, ripe], number) => {
    if (!counted) return;
    const now = changedCounts.get(number);
    sum.count += now ? now[0] : count;
    sum.ripe += now ? now[1] : ripe;
    sum.modelCount += count;
  });
  const own = changedCounts.size > 0 ? ` The model counted ${sum.modelCount}.` : "";
  byId("totals").textContent = `${sum.count} fruit, ${sum.ripe} ripe.${own} ${checkedUnits.size} of ${plural(page.run.units.length, noun())} checked.`;
}
