// Unpacks what survey_page.cpp wrote. Lengths are in millimetres, if survey.toScale.
const survey = JSON.parse(byId("survey").dataset.survey);
byId("survey").removeAttribute("data-survey");

const plots = survey.plots;
const pictures = survey.pictures.map(([name, width, height, original, copy, marks]) =>
  ({ name, width, height, original, copy, marks }));

// By name: {name, faces: [{side, fruit}], parts: [{plot, row, start, end}]}.
const rows = new Map();
function rowNamed(name) {
  if (!rows.has(name)) rows.set(name, { name, faces: [], parts: [] });
  return rows.get(name);
}
const faces = survey.faces.map(([row, side]) => {
  const face = { side, fruit: [] };
  rowNamed(row).faces.push(face);
  return face;
});
for (const plot of plots) {
  plot.name = plot.plot;
  plot.row ??= "";
  plot.parts = plot.parts.map(([row, start, end]) => ({ plot, row: rowNamed(row), start, end }));
  for (const part of plot.parts) part.row.parts.push(part);
  // Those that still show once the folder has moved come first.
  plot.pictures.sort((a, b) => !pictures[a].copy - !pictures[b].copy);
}
for (const row of rows.values()) {
  row.parts.sort((a, b) => a.start - b.start);
  row.faces.sort((a, b) => naturally(a.side, b.side));
}

// A diameter of 0 is not known.
const allFruit = [];
for (let at = 0, list = survey.fruit; at < list.length; at += 6) {
  const [ripe, words] = survey.kinds[list[at + 5]];
  const fruit = { number: allFruit.length + 1, plot: plots[list[at + 1]], x: list[at + 2], z: list[at + 3], diameter: list[at + 4], ripe, words };
  allFruit.push(fruit);
  faces[list[at]].fruit.push(fruit);
}

function marksIn(picture) {
  return Array.from({ length: picture.marks.length / 4 }, (_, i) => {
    const [fruit, x, y, radius] = picture.marks.slice(4 * i, 4 * i + 4);
    return { fruit: allFruit[fruit], x, y, radius };
  });
}

const describe = (fruit) => `Fruit ${fruit.number}: ${fruit.words}` + (fruit.diameter ? `, ${fruit.diameter} mm` : "");

// Of a plot or a face. Those that no plot has are left out.
const figures = [
  { label: "Fruit", value: (of) => of.count, decimals: 0 },
  { label: "Ripe", value: (of) => of.ripe, decimals: 0 },
  { label: "Ripe %", value: (of) => (of.ripe + of.unripe > 0 ? (100 * of.ripe) / (of.ripe + of.unripe) : null), decimals: 0 },
  { label: "kg", value: (of) => of.weight_kg, decimals: 2 },
  { label: "Ripe kg", value: (of) => of.ripe_weight_kg, decimals: 2 },
  { label: "Diameter, mm", value: (of) => of.median_diameter_mm, decimals: 1 },
  { label: "Coverage %", value: (of) => (of.coverage === null ? null : 100 * of.coverage), decimals: 0 },
].filter((figure, i) => i === 0 || plots.some((plot) => figure.value(plot) !== null));
