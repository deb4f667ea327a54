// Draws what plots/summarize.cpp wrote. A group's `points` are by measure, each a list of
// [day since 1970, mean, plots in the mean]. Curves in front differ in colour and carry their names.
const season = JSON.parse(byId("season").dataset.season);
const groups = season.groups;
const COLOURS = 5;
const [LEFT, RIGHT, TOP, BOTTOM] = [52, 910, 12, 390];
const inFront = new Set();
let measure;
let redrawTable;

const pointsOf = (group) => group.points[measure.index];
const meansOf = (group) => pointsOf(group).map(([, mean]) => mean);
const average = (values) => (values.length > 0 ? values.reduce((a, b) => a + b) / values.length : null);
const dateOf = (day) => new Date(day * 864e5).toISOString().slice(0, 10);

function toggle(group) {
  if (inFront.delete(group)) return drawCurves();
  const uses = (colour) => [...inFront].filter((other) => other.colour === colour).length;
  group.colour = [...Array(COLOURS).keys()].sort((a, b) => uses(a) - uses(b))[0];
  inFront.add(group);
  drawCurves();
}

function drawAxes(days, highest, across, up) {
  const grid = (d) => svg("path", { class: "grid", d });
  const offsets = ticks(0, days[1] - days[0], 8).filter(Number.isInteger);
  return [
    ...ticks(0, highest, 7).flatMap((value) => [
      grid(`M${LEFT} ${up(value)}H${RIGHT}`),
      svg("text", { x: LEFT - 8, y: up(value) + 4, "text-anchor": "end" }, value),
    ]),
    ...offsets.map((offset) => days[0] + offset).flatMap((day) => [
      grid(`M${across(day)} ${TOP}V${BOTTOM}`),
      svg("text", { x: across(day), y: BOTTOM + 20, "text-anchor": "middle" }, dateOf(day)),
    ]),
  ];
}

function drawCurves() {
  const drawn = groups.filter((group) => pointsOf(group).length > 0);
  const days = range(drawn.flatMap((group) => pointsOf(group).map(([day]) => day)));
  const highest = 1.05 * range(drawn.flatMap(meansOf))[1] || 1;
  const across = (day) => LEFT + 20 + ((RIGHT - LEFT - 20) * (day - days[0])) / (days[1] - days[0] || 1);
  const up = (value) => BOTTOM - ((BOTTOM - TOP) * value) / highest;
  const line = (group) => {
    const d = "M" + pointsOf(group).map(([day, mean]) => `${across(day).toFixed(1)} ${up(mean).toFixed(1)}`).join("L") + "h0";
    const path = svg("path", { class: "line", d }, svg("title", {}, group.name));
    path.onclick = () => (toggle(group), redrawTable());
    return path;
  };
  const dots = (group) => pointsOf(group).map(([day, mean, plots]) => {
    const words = `${group.name}, ${dateOf(day)}: ${mean.toFixed(measure.decimals)}, from ${plots} of ${group.plots} plots`;
    const dot = { cx: across(day), cy: up(mean), r: 3.5, class: plots < group.plots ? "partial" : "" };
    return svg("circle", dot, svg("title", {}, words));
  });

  // Each name stands beside its curve's end, or just below the name before it.
  let nameAt = 0;
  const front = drawn.filter((group) => inFront.has(group)).sort((a, b) => meansOf(b).at(-1) - meansOf(a).at(-1));
  fill(byId("curves"), [
    ...drawAxes(days, highest, across, up),
    ...drawn.filter((group) => !inFront.has(group)).map((group) => svg("g", { class: "behind" }, line(group))),
    ...front.map((group) => {
      const [day, mean] = pointsOf(group).at(-1);
      nameAt = Math.max(up(mean), nameAt + 15);
      const leader = svg("path", { class: "leader", d: `M${across(day)} ${up(mean)}L${RIGHT + 18} ${nameAt}` });
      const key = svg("rect", { x: RIGHT + 18, y: nameAt - 4, width: 8, height: 8 });
      const name = svg("text", { x: RIGHT + 32, y: nameAt + 4 }, group.name);
      return svg("g", { class: "front", style: `color: var(--series${group.colour})` }, leader, line(group), ...dots(group), key, name);
    }),
  ]);
}

const tickBox = (group) =>
  html("label", {}, html("input", { type: "checkbox", checked: inFront.has(group), onchange: () => toggle(group) }), group.name);
const figure = (label, value) => ({ label, value, get decimals() { return measure.decimals; } });

offer(byId("measures"), season.measures, (choice) => {
  measure = choice;
  byId("groups-title").textContent = `${measure.label} per plot, over the season`;
  drawCurves();
  redrawTable?.();
});
groups.sort((a, b) => average(meansOf(b)) - average(meansOf(a)));
groups.slice(0, COLOURS).forEach(toggle);
redrawTable = addSortedTable(byId("groups"), [
  { label: season.by, value: (group) => group.name, show: tickBox },
  { label: "Plots", value: (group) => group.plots, decimals: 0 },
  { label: "Dates", value: (group) => pointsOf(group).length, decimals: 0 },
  figure("Mean", (group) => average(meansOf(group))),
  figure("Highest", (group) => (meansOf(group).length > 0 ? range(meansOf(group))[1] : null)),
  figure("Latest", (group) => meansOf(group).at(-1) ?? null),
], groups);
