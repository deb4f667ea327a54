// The greenhouse from above: a strip for each row, and on it a rectangle for each part of a plot.

// Viridis grows lighter throughout, so it reads in grey and with every kind of colour blindness.
const RAMP = ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725"];
const mapRows = [...rows.values()].filter((row) => row.parts.length > 0).sort((a, b) => naturally(a.name, b.name));
const mapParts = mapRows.flatMap((row) => row.parts);

function rampColour(share) {
  const at = share * (RAMP.length - 1);
  const below = Math.min(Math.floor(at), RAMP.length - 2);
  return `color-mix(in oklab, ${RAMP[below]}, ${RAMP[below + 1]} ${Math.round(100 * (at - below))}%)`;
}

function drawMap(choose) {
  const [width, axis] = [1088, 22];
  const left = 12 + 7 * Math.min(range(mapRows.map((row) => row.name.length))[1], 20);
  const pitch = Math.max(5, Math.min(44, 380 / mapRows.length));
  const [low, high] = range(mapParts.flatMap((part) => [part.start, part.end]));
  const across = (mm) => left + ((width - left - 20) * (mm - low)) / (high - low || 1);
  const bottom = pitch * mapRows.length + 2;
  byId("map").setAttribute("viewBox", `0 0 ${width} ${bottom + axis}`);

  mapRows.forEach((row, i) => {
    const label = svg("text", { x: left - 8, y: pitch * (i + 0.5) + 5, "text-anchor": "end" }, row.name);
    if (i % Math.ceil(14 / pitch) === 0) byId("map-axes").append(label);
    for (const part of row.parts) {
      const length = Math.max(across(part.end) - across(part.start), 2);
      part.shape = svg("rect", { x: across(part.start), y: pitch * i + 2, width: length - Math.min(length / 8, 2), height: pitch * 0.86 });
      part.shape.onclick = () => choose(part);
      byId("map-plots").append(part.shape);
      if (pitch < 20 || length < 7 * part.plot.name.length + 60) continue;
      part.label = svg("text", { x: across(part.start) + 10, y: pitch * (i + 0.43) + 6 });
      byId("map-labels").append(part.label);
    }
  });
  for (const mm of survey.toScale ? ticks(low, high, 12) : []) {
    byId("map-axes").append(svg("text", { x: across(mm), y: bottom + 15, "text-anchor": "middle" }, metres(mm)));
  }
  byId("ramp").style.background = `linear-gradient(to right in oklab, ${RAMP})`;
}

function colourMap(figure) {
  const [low, high] = range(plots.map(figure.value));
  for (const { plot, shape, label } of mapParts) {
    const value = figure.value(plot);
    const share = high > low ? (value - low) / (high - low) : 0.5;
    shape.style.fill = value === null ? "url(#hatch)" : rampColour(share);
    label?.replaceChildren(`${plot.name}: ${cellText(figure, plot)}`);
    label?.setAttribute("class", value === null ? "" : share < 0.5 ? "on-dark" : "on-light");
    shape.replaceChildren(svg("title", {}, `Plot ${plot.name}. ${figure.label}: ${cellText(figure, plot)}`));
  }
  byId("lowest").textContent = low.toFixed(figure.decimals);
  byId("highest").textContent = high.toFixed(figure.decimals);
}

function outlineOnMap(plot) {
  fill(byId("map-choice"), plot.parts.flatMap(({ shape }) => [shape.cloneNode(), shape.cloneNode()]));
}

// The part that an arrow key leads to, if any.
function partBeside(part, key) {
  const along = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (along) return part.row.parts[part.row.parts.indexOf(part) + along];
  const row = mapRows[mapRows.indexOf(part.row) + { ArrowUp: -1, ArrowDown: 1 }[key]];
  const distance = (other) => Math.abs(other.start + other.end - part.start - part.end);
  return row?.parts.reduce((best, other) => (distance(other) < distance(best) ? other : best));
}
