// One face of a row from the side, to scale. The row scrolls under a canvas that draws only what is
// in view, so its length does not matter. Ripe fruit are discs, and the others rings.
class SideView {
  static HEIGHT = 230;
  static MARGIN = 26;

  constructor(row, face, chooseFruit) {
    Object.assign(this, { row, face });
    this.canvas = html("canvas", { role: "img", ariaLabel: `${face.fruit.length} fruit from the side` });
    this.track = html("div", {}, this.canvas);
    this.window = html("div", { className: "side", tabIndex: 0, onscroll: () => this.draw() }, this.track);
    const title = `${titled("Row", row.name)}${face.side && ", side " + face.side}, from the side`;
    this.element = html("div", {}, html("h3", {}, title), this.window);
    this.canvas.onmousemove = (event) => {
      const fruit = this.fruitAt(event);
      this.canvas.title = fruit ? describe(fruit) : "";
      this.canvas.style.cursor = fruit?.plot ? "pointer" : "";
    };
    this.canvas.onclick = (event) => this.fruitAt(event)?.plot && chooseFruit(this.fruitAt(event));

    const fruit = row.faces.flatMap((each) => each.fruit);
    [this.start, this.end] = range([...fruit.map(({ x }) => x), ...row.parts.flatMap(({ start, end }) => [start, end])]);
    const [low, high] = fruit.length > 0 ? range(fruit.map(({ z }) => z)) : [0, 0];
    this.middle = (low + high) / 2;
    this.scale = (SideView.HEIGHT - 2 * SideView.MARGIN) / (Math.max(high - low, 400) + 100);
  }

  across(mm) {
    return SideView.MARGIN + (mm - this.start) * this.scale - this.window.scrollLeft;
  }

  circleOf(fruit) {
    const y = SideView.HEIGHT / 2 - (fruit.z - this.middle) * this.scale;
    return [this.across(fruit.x), y, fruit.diameter ? Math.max((fruit.diameter / 2) * this.scale, 2) : 4];
  }

  fruitAt({ offsetX, offsetY }) {
    return this.inView.findLast((fruit) => {
      const [x, y, radius] = this.circleOf(fruit);
      return Math.hypot(x - offsetX, y - offsetY) <= radius + 2;
    });
  }

  show(plot, mm) {
    this.plot = plot;
    this.track.style.width = `${(this.end - this.start) * this.scale + 2 * SideView.MARGIN}px`;
    this.window.scrollLeft += this.across(mm) - this.window.clientWidth / 2;
    this.draw();
  }

  draw() {
    const [width, height] = [this.window.clientWidth, SideView.HEIGHT];
    Object.assign(this.canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` });
    const pen = this.canvas.getContext("2d");
    const style = getComputedStyle(this.window);
    const [ink, quiet, panel, rule, ripe, unripe] =
      ["ink", "quiet", "panel", "rule", "ripe", "unripe"].map((name) => style.getPropertyValue(`--${name}`));
    const paint = (colour) => (pen.fillStyle = pen.strokeStyle = colour);
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";

    for (const { plot, start, end } of this.row.parts) {
      const [left, right] = [this.across(start), this.across(end)];
      if (right < 0 || left > width) continue;
      paint(panel);
      if (plot === this.plot) pen.fillRect(left, 0, right - left, height - 18);
      paint(rule);
      pen.strokeRect(left, 0, right - left, height - 18);
      paint(plot === this.plot ? ink : quiet);
      pen.fillText(plot.name, Math.max(left, 0) + 6, 16, Math.max(right - Math.max(left, 0) - 12, 1));
    }
    paint(quiet);
    pen.textAlign = "center";
    const first = this.start - this.across(this.start) / this.scale;
    for (const mm of survey.toScale ? ticks(first, first + width / this.scale, 10) : []) {
      if (mm <= this.end) pen.fillText(metres(mm), this.across(mm), height - 4);
    }

    this.inView = this.face.fruit.filter(({ x }) => x > first - 100 && x < first + width / this.scale + 100);
    pen.lineWidth = 1.5;
    for (const fruit of this.inView) {
      paint(fruit.ripe === null ? quiet : fruit.ripe ? ripe : unripe);
      pen.globalAlpha = fruit.plot === this.plot ? 1 : 0.4;
      pen.beginPath();
      pen.arc(...this.circleOf(fruit), 0, 2 * Math.PI);
      fruit.ripe ? pen.fill() : pen.stroke();
    }
  }
}
