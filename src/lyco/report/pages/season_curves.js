// A curve for each group. Curves in front differ in colour and carry their names.
const COLOURS = 5;
const [LEFT, TOP] = [44, 12];
const inFront = new Set();

const pointsOf = (group) => figuresOf(group).points;
const meansOf = (group) => pointsOf(group).map(([, mean]) => mean);
const dateOf = (day) => new Date(day * 864e5).toISOString().slice(0, 10);

function bringForward(group) {
  const uses = (colour) => [...inFront].filter((other) => other.colour === colour).length;
  group.colour = [...Array(COLOURS).keys()].sort((a, b) => uses(a) - uses(b))[0];
  inFront.add(group);
}

function toggle(group) {
  if (!inFront.delete(group)) bringForward(group);
  drawCurves();
}

function drawAxes(days, highest, across, up, right, bottom) {
  const grid = (d) => svg("path", { class: "grid", d });
  const offsets = ticks(0, days[1] - days[0], right / 110).filter(Number.isInteger);
  return [
    ...ticks(0, highest, 7).flatMap((value) => [
      grid(`M${LEFT} ${up(value)}H${right}`),
      svg("text", { x: LEFT - 8, y: up(value) + 4, "text-anchor": "end" }, value),
    ]),
    ...offsets.map((offset) => days[0] + offset).flatMap((day) => [
      grid(`M${across(day)} ${TOP}V${bottom}`),
      svg("text", { x: across(day), y: bottom + 20, "text-anchor": "middle" }, dateOf(day)),
    ]),
  ];
}

function drawCurves() {
  const width = byId("curves").clientWidth;
  const [right, bottom] = [width - Math.min(178, width / 3), Math.min(390, 0.7 * width)];
  byId("curves").setAttribute("viewBox", `0 0 ${width} ${bottom + 30}`);
  const drawn = groups.filter((group) => pointsOf(group).length > 0);
  if (drawn.length === 0 || width === 0) return fill(byId("curves"), []);
  const days = range(drawn.flatMap((group) => pointsOf(group).map(([day]) => day)));
  const highest = 1.05 * range(drawn.flatMap(meansOf))[1] || 1;
  const across = (day) => LEFT + 20 + ((right - LEFT - 20) * (day - days[0])) / (days[1] - days[0] || 1);
  const up = (value) => bottom - ((bottom - TOP) * value) / highest;
  const line = (group) => {
    const d = "M" + pointsOf(group).map(([day, mean]) => `${across(day).toFixed(1)} ${up(mean).toFixed(1)}`).join("L") + "h0";
    const path = svg("path", { class: "line", d }, svg("title", {}, group.name));
    path.onclick = () => (toggle(group), redrawTable());
    return path;
  };
  const dots = (group) => pointsOf(group).map(([day, mean, plots]) => {
    const words = `${group.name}, ${dateOf(day)}: ${mean.toFixed(trait.decimals)}, from ${plots} of ${group.plots} plots`;
    const dot = { cx: across(day), cy: up(mean), r: 3.5, class: plots < group.plots ? "partial" : "" };
    return svg("circle", dot, svg("title", {}, words));
  });

  // Each name stands beside its curve's end, or just below the name before it.
  let nameAt = 0;
  const front = drawn.filter((group) => inFront.has(group)).sort((a, b) => meansOf(b).at(-1) - meansOf(a).at(-1));
  fill(byId("curves"), [
    ...drawAxes(days, highest, across, up, right, bottom),
    ...drawn.filter((group) => !inFront.has(group)).map((group) => svg("g", { class: "behind" }, line(group))),
    ...front.map((group) => {
      const [day, mean] = pointsOf(group).at(-1);
      nameAt = Math.max(up(mean), nameAt + 15);
      const leader = svg("path", { class: "leader", d: `M${across(day)} ${up(mean)}L${right + 18} ${nameAt}` });
      const key = svg("rect", { x: right + 18, y: nameAt - 4, width: 8, height: 8 });
      const name = svg("text", { x: right + 32, y: nameAt + 4 }, group.name);
      return svg("g", { class: "front", style: `color: var(--series${group.colour})` }, leader, line(group), ...dots(group), key, name);
    }),
  ]);
}
