// Ties the map, the chosen plot and the tables together.
let chosen;
let sideViews = [];

function showFigures(plot) {
  const columns = [{ label: "", value: (of) => of.label }, ...figures];
  const sides = plot.faces.length > 1 ? plot.faces.map((face) => ({ ...face, label: `Side ${face.side}` })) : [];
  const lines = [...sides, { ...plot, label: sides.length > 0 ? "Sum" : "Plot" }].map((of) => tableLine(columns, of));
  byId("plot-figures").replaceChildren(tableHead(columns), html("tbody", {}, ...lines));
}

function chooseFruit(fruit) {
  const part = fruit.plot.parts.find(({ row }) => row === chosen.row);
  if (fruit.plot !== chosen.plot) choose(part, fruit.x);
  enlargeFruit(fruit);
}

function choose(part, mm = (part.start + part.end) / 2) {
  const { plot, row } = part;
  const place = ({ row, start, end }) => `row ${row.name}` + (survey.toScale ? `, ${metres(start)} to ${metres(end)}` : "");
  const carried = survey.columns.map((column, i) => plot.carried[i] && `${column} ${plot.carried[i]}`);
  byId("plot-name").textContent = `Plot ${plot.name}`;
  byId("plot-about").textContent = [...carried, ...plot.parts.map(place)].filter((text) => text).join(" · ");
  Object.assign(byId("plot-doubt"), { textContent: plot.doubt, hidden: !plot.doubt });
  showFigures(plot);
  outlineOnMap(plot);
  showPictures(plot);
  if (row !== chosen?.row) {
    sideViews = row.faces.map((face) => new SideView(row, face, chooseFruit));
    fill(byId("sides"), sideViews.map((view) => view.element));
  }
  for (const view of sideViews) view.show(plot, mm);
  chosen = part;
}

function goTo(plot) {
  choose(plot.parts[0]);
  byId("plot").scrollIntoView();
  byId("map").focus({ preventScroll: true });
}

const nameColumns = [
  { label: "Plot", value: (plot) => plot.name, show: (plot) => html("button", { className: "link", onclick: () => goTo(plot) }, plot.name) },
  { label: "Row", value: (plot) => plot.row },
];
const carriedColumns = survey.columns.map((label, i) => ({ label, value: (plot) => plot.carried[i] }));
const doubtful = plots.filter((plot) => plot.doubt);
if (doubtful.length > 0) {
  addSortedTable(byId("repeat"), [...nameColumns, ...figures.filter(({ label }) => label === "Coverage %"), { label: "Why", value: (plot) => plot.doubt }], doubtful, 10);
} else {
  byId("repeat").append(html("p", {}, "None: every camera saw enough of every plot."));
}
addSortedTable(byId("plots"), [...nameColumns, ...carriedColumns, ...figures], plots);

drawMap(choose);
offer(byId("measures"), figures, colourMap);
byId("map").onkeydown = (event) => {
  if (!event.key.startsWith("Arrow")) return;
  event.preventDefault();
  choose(partBeside(chosen, event.key) ?? chosen);
};
addEventListener("resize", () => sideViews.forEach((view) => view.draw()));
choose(mapParts.find((part) => part.plot.count !== null) ?? mapParts[0]);
