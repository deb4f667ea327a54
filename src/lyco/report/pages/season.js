// Draws what season_page.cpp wrote. A group is a genotype, or whatever else the plots are grouped by.
const season = JSON.parse(byId("season").dataset.season);
const groups = season.groups.map((group, index) => ({ ...group, index }));
const plots = season.plots.map((plot, index) => ({ ...plot, index }));
let trait = season.traits[0];
let redrawTable;

// In the chosen trait: {mean, margin, points: [[day since 1970, mean, plots in the mean]]}.
const figuresOf = (group) => trait.groups[group.index];
const ranked = () => groups.filter((group) => figuresOf(group).mean !== null).sort((a, b) => figuresOf(b).mean - figuresOf(a).mean);
const figure = (label, value) => ({ label, value, get decimals() { return trait.decimals; } });

const hasHouses = plots.some((plot) => plot.house > 0);
const inHouse = (plot) => (hasHouses ? `${plot.house + 1}/` : "");
const map = new PlotMap(
  gridOf(plots, [(plot) => plot.row && titled("Row", inHouse(plot) + plot.row), (plot) => plot.block && titled("Block", plot.block)]),
  false,
  (cell) => (map.outline(cell), describePlot()),
);

function describePlot() {
  const plot = map.chosen?.plot;
  if (!plot) return;
  const parts = [titled("Plot", plot.name), groups[plot.group]?.name, `${trait.label}: ${cellText(map.figure, plot)}`, plot.problem];
  byId("plot-about").textContent = parts.filter((text) => text).join(" · ");
}

// The plots of one reason share a line, so that the page stays one page.
function listRepeats() {
  const reasons = new Map();
  for (const plot of plots.filter(({ problem }) => problem)) reasons.set(plot.problem, [...(reasons.get(plot.problem) ?? []), plot.name]);
  const items = [...reasons].map(([reason, names]) => html("li", {}, html("b", {}, names.join(", ")), `: ${reason}`));
  byId("repeat").append(items.length > 0 ? html("ul", {}, ...items) : html("p", {}, "None: every plot has a count from the last round."));
}

ranked().slice(0, COLOURS).forEach(bringForward);
offer(byId("measures"), season.traits, (choice) => {
  trait = choice;
  byId("ranking-title").textContent = `${trait.label}, by ${season.by}`;
  byId("map-title").textContent = `${trait.label}, by plot`;
  byId("curves-title").textContent = `${trait.label}, by date`;
  drawRanking();
  map.colour(figure(trait.label, (plot) => trait.plots[plot.index]));
  describePlot();
  drawCurves();
  redrawTable?.();
});
listRepeats();

const tickBox = (group) =>
  html("label", {}, html("input", { type: "checkbox", checked: inFront.has(group), onchange: () => toggle(group) }), group.name);
redrawTable = addSortedTable(byId("groups"), [
  { label: season.by, value: (group) => group.name, show: tickBox },
  { label: "Plots", value: (group) => group.plots, decimals: 0 },
  { label: "Dates", value: (group) => pointsOf(group).length, decimals: 0 },
  figure("Mean", (group) => figuresOf(group).mean),
  figure("Highest", (group) => (meansOf(group).length > 0 ? range(meansOf(group))[1] : null)),
  figure("Latest", (group) => meansOf(group).at(-1) ?? null),
], [...new Set([...ranked(), ...groups])]);

addEventListener("resize", drawCurves);
// These sizes fill a page of A4 or Letter.
addEventListener("beforeprint", () => (drawRanking(40), map.draw(800, 210)));
addEventListener("afterprint", () => (drawRanking(), map.draw()));
