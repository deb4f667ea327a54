// The plots from above, in plot_map.html. A map is a list of lines, {name, cells: [{plot, start, end}]}.

// Viridis grows lighter throughout, so it reads in grey and with every kind of colour blindness.
const RAMP = ["#440154", "#414487", "#2a788e", "#22a884", "#7ad151", "#fde725"];
const LETTER = 6.6; // The width of one, in pixels.
const metres = (mm) => `${+(mm / 1000).toFixed(2)} m`;
// "Row 3", but not "Row row 3".
const titled = (noun, name) => (name.toLowerCase().startsWith(noun.toLowerCase()) ? name : `${noun} ${name}`);

function rampColour(share) {
  const at = share * (RAMP.length - 1);
  const below = Math.min(Math.floor(at), RAMP.length - 2);
  return `color-mix(in oklab, ${RAMP[below]}, ${RAMP[below + 1]} ${Math.round(100 * (at - below))}%)`;
}

// Equal cells in the layout's order. The lines are those of the first of `ways` that puts plots
// together, such as by row or by block. If none does, the plots run on like words on a page.
function gridOf(plots, ways) {
  const line = (name, members) => ({ name, cells: members.map((plot, i) => ({ plot, start: i, end: i + 1 })) });
  for (const nameOf of ways) {
    const groups = new Map(plots.map((plot) => [nameOf(plot), []]));
    for (const plot of plots) groups.get(nameOf(plot)).push(plot);
    if (groups.size < 2 || groups.size > plots.length / 2) continue;
    return [...groups].sort(([a], [b]) => naturally(a, b)).map(([name, members]) => line(name, members));
  }
  const across = Math.max(Math.round(Math.sqrt(1.7 * plots.length)), Math.min(plots.length, 5));
  return Array.from({ length: Math.ceil(plots.length / across) }, (_, i) => line("", plots.slice(i * across, (i + 1) * across)));
}

class PlotMap {
  // With `toScale`, the cells' ends are in millimetres. `choose` is called with a cell.
  constructor(lines, toScale, choose) {
    Object.assign(this, { lines, toScale, choose, cells: lines.flatMap((line) => line.cells) });
    for (const cell of this.cells) {
      cell.shape = svg("rect", {});
      cell.shape.onclick = () => choose(cell);
      byId("map-plots").append(cell.shape);
    }
    byId("ramp").style.background = `linear-gradient(to right in oklab, ${RAMP})`;
    byId("map").onkeydown = (event) => {
      if (!event.key.startsWith("Arrow")) return;
      event.preventDefault();
      choose(this.beside(this.chosen ?? this.cells[0], event.key) ?? this.chosen ?? this.cells[0]);
    };
    addEventListener("resize", () => this.draw());
  }

  // `figure` is a column, as sorted_table.js has them.
  colour(figure) {
    this.figure = figure;
    this.draw();
  }

  outline(cell) {
    this.chosen = cell;
    const shapes = this.cells.filter(({ plot }) => plot === cell?.plot).map(({ shape }) => shape);
    fill(byId("map-choice"), shapes.flatMap((shape) => [shape.cloneNode(), shape.cloneNode()]));
  }

  draw(width = byId("map").clientWidth, height = 380) {
    const { lines, figure } = this;
    const letters = Math.min(range(lines.map((line) => line.name.length))[1], width / 5 / LETTER);
    const left = letters > 0 ? 10 + LETTER * letters : 2;
    const pitch = Math.max(3, Math.min(44, height / lines.length));
    const [first, last] = range(this.cells.flatMap((cell) => [cell.start, cell.end]));
    const room = this.toScale ? width - left - 20 : Math.min(width - left - 2, 200 * last);
    const across = (at) => left + (room * (at - first)) / (last - first || 1);
    const bottom = pitch * lines.length + 2;
    byId("map").setAttribute("viewBox", `0 0 ${width} ${bottom + (this.toScale ? 22 : 0)}`);

    const [low, high] = range(this.cells.map(({ plot }) => figure.value(plot)));
    const axes = (this.toScale ? ticks(first, last, width / 90) : []).map((mm) =>
      svg("text", { x: across(mm), y: bottom + 15, "text-anchor": "middle" }, metres(mm)));
    const labels = [];
    lines.forEach((line, i) => {
      const middle = pitch * (i + 0.5) + 1;
      if (i % Math.ceil(14 / pitch) === 0) axes.push(svg("text", { x: left - 6, y: middle + 4, "text-anchor": "end" }, line.name));
      for (const { plot, start, end, shape } of line.cells) {
        const length = Math.max(across(end) - across(start), 2);
        const box = { x: across(start), y: pitch * i + 2, width: length - Math.min(length / 8, 2), height: pitch - Math.min(pitch / 7, 2) };
        for (const [name, value] of Object.entries(box)) shape.setAttribute(name, value);
        const value = figure.value(plot);
        const share = high > low ? (value - low) / (high - low) : 0.5;
        shape.style.fill = value === null ? "url(#hatch)" : rampColour(share);
        shape.replaceChildren(svg("title", {}, `${titled("Plot", plot.name)}. ${figure.label}: ${cellText(figure, plot)}`));
        const texts = [plot.name, cellText(figure, plot)].filter((text) => LETTER * text.length < box.width).slice(0, Math.floor(pitch / 14));
        const ink = value === null ? "" : share < 0.5 ? "on-dark" : "on-light";
        texts.forEach((text, line) => {
          labels.push(svg("text", { x: box.x + box.width / 2, y: middle + 4 + 13 * (line - (texts.length - 1) / 2), class: ink }, text));
        });
      }
    });
    fill(byId("map-axes"), axes);
    fill(byId("map-labels"), labels);
    byId("lowest").textContent = low <= high ? low.toFixed(figure.decimals) : "";
    byId("highest").textContent = low <= high ? high.toFixed(figure.decimals) : "";
    this.outline(this.chosen);
  }

  // The cell that an arrow key leads to, if any.
  beside(cell, key) {
    const at = this.lines.findIndex((line) => line.cells.includes(cell));
    const along = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (along) return this.lines[at].cells[this.lines[at].cells.indexOf(cell) + along];
    const distance = (other) => Math.abs(other.start + other.end - cell.start - cell.end);
    return this.lines[at + { ArrowUp: -1, ArrowDown: 1 }[key]]?.cells.reduce((best, other) => (distance(other) < distance(best) ? other : best));
  }
}
