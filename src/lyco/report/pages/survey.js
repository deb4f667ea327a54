// Ties the map, the chosen plot and the tables together.
let shownRow;
let sideViews = [];

const problemOf = (plot) => `${plot.count === null ? "No count" : "Doubtful"}: ${plot.problem}.`;

function showFigures(plot) {
  const columns = [{ label: "", value: (of) => of.label }, ...figures];
  const sides = plot.faces.length > 1 ? plot.faces.map((face) => ({ ...face, label: `Side ${face.side}` })) : [];
  const lines = [...sides, { ...plot, label: sides.length > 0 ? "Sum" : "Plot" }].map((of) => tableLine(columns, of));
  byId("plot-figures").replaceChildren(tableHead(columns), html("tbody", {}, ...lines));
}

// Rows are drawn to scale where a trolley's layout cuts them into plots. Videos begin anywhere.
function linesOfMap() {
  const named = [...rows.values()].filter((row) => row.parts.length > 0).sort((a, b) => naturally(a.name, b.name));
  if (survey.onRails && named.some((row) => row.parts.length > 1)) {
    return [named.map((row) => ({ name: row.name, cells: row.parts })), true];
  }
  const carried = (noun, pattern) => (plot) => {
    const name = plot.carried[survey.columns.findIndex((column) => pattern.test(column))];
    return name ? titled(noun, name) : "";
  };
  return [gridOf(plots, [carried("Row", /^row$/i), (plot) => plot.row, carried("Block", /^(block|rep|replicate)$/i)]), false];
}

const map = new PlotMap(...linesOfMap(), (cell) => choose(cell.plot, cell.row && cell));

function chooseFruit(fruit) {
  const part = fruit.plot.parts.find(({ row }) => row === shownRow);
  if (fruit.plot !== map.chosen.plot) choose(fruit.plot, part, fruit.x);
  enlargeFruit(fruit);
}

function describePlace({ plot, row, start, end }) {
  const words = [row.name !== plot.name && titled("row", row.name), survey.onRails && `${metres(start)} to ${metres(end)}`];
  return words.filter((text) => text).join(", ");
}

// A plot that was never found has no part.
function choose(plot, part = plot.parts[0], mm = part && (part.start + part.end) / 2) {
  const carried = survey.columns.map((column, i) => plot.carried[i] && `${column} ${plot.carried[i]}`);
  byId("plot-name").textContent = titled(plot.name === plot.row ? "Row" : "Plot", plot.name);
  byId("plot-about").textContent = [...carried, ...plot.parts.map(describePlace)].filter((text) => text).join(" · ");
  Object.assign(byId("plot-problem"), { textContent: problemOf(plot), hidden: !plot.problem });
  showFigures(plot);
  map.outline(map.cells.includes(part) ? part : map.cells.find((cell) => cell.plot === plot));
  showPictures(plot);
  if (part?.row !== shownRow) {
    shownRow = part?.row;
    sideViews = (shownRow?.faces ?? []).map((face) => new SideView(shownRow, face, chooseFruit));
    fill(byId("sides"), sideViews.map((view) => view.element));
  }
  for (const view of sideViews) view.show(plot, mm);
}

function goTo(plot) {
  choose(plot);
  byId("plot").scrollIntoView();
  byId("map").focus({ preventScroll: true });
}

const nameColumns = [
  { label: "Plot", value: (plot) => plot.name, show: (plot) => html("button", { className: "link", onclick: () => goTo(plot) }, plot.name) },
  ...(plots.some((plot) => plot.row && plot.row !== plot.name) ? [{ label: "Row", value: (plot) => plot.row }] : []),
];
const carriedColumns = survey.columns.map((label, i) => ({ label, value: (plot) => plot.carried[i] }));
const coverage = figures.filter(({ label }) => label.startsWith("Coverage"));
const why = { label: "Why", value: problemOf };
const doubtful = plots.filter((plot) => plot.problem);
if (doubtful.length > 0) {
  addSortedTable(byId("repeat"), [...nameColumns, ...coverage, why], doubtful, 10);
} else {
  byId("repeat").append(html("p", {}, "None: every plot has a sound count."));
}
addSortedTable(byId("plots"), [...nameColumns, ...carriedColumns, ...figures], plots);

offer(byId("measures"), figures, (figure) => map.colour(figure));
addEventListener("resize", () => sideViews.forEach((view) => view.draw()));
choose((map.cells.find((cell) => cell.plot.count !== null) ?? map.cells[0]).plot);
