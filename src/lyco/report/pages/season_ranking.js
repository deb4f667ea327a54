// The groups from best to worst, each with its 95% interval and the sizes of its fruit.

const percent = (value, [low, high]) => `${(100 * (value - low)) / (high - low || 1)}%`;

function axisOf(span, most) {
  const label = (value) => svg("text", { x: percent(value, span), y: 12, "text-anchor": "middle" }, value);
  return svg("svg", {}, ...ticks(...span, most).map(label));
}

function gridIn(span, most) {
  return ticks(...span, most).map((value) => svg("line", { class: "grid", x1: percent(value, span), x2: percent(value, span), y2: "100%" }));
}

function intervalOf({ mean, margin }, span, most) {
  const bar = svg("line", { class: "interval", x1: percent(mean - margin, span), x2: percent(mean + margin, span), y1: "50%", y2: "50%" });
  return svg("svg", {}, ...gridIn(span, most), bar, svg("circle", { cx: percent(mean, span), cy: "50%", r: 4 }));
}

function histogramOf(sizes, span) {
  const highest = range(sizes)[1];
  const bars = sizes.flatMap((count, bin) => {
    const [mm, share] = [bin * season.sizeBin, (80 * count) / highest];
    const box = { x: percent(mm, span), width: percent(span[0] + season.sizeBin, span), y: `${100 - share}%`, height: `${share}%` };
    return count > 0 && mm >= span[0] && mm < span[1] ? [svg("rect", box, svg("title", {}, `${mm} to ${mm + season.sizeBin} mm: ${count} fruit`))] : [];
  });
  return svg("svg", {}, ...gridIn(span, 4), ...bars);
}

function drawRanking(most = 200) {
  const all = ranked();
  const shown = all.slice(0, most);
  const span = range(shown.map(figuresOf).flatMap(({ mean, margin }) => [mean - margin, mean + margin]));
  // Bars too low to see do not widen the axis.
  const seen = shown.flatMap(({ sizes }) => sizes.flatMap((count, bin) => (count > range(sizes)[1] / 30 ? [bin, bin + 1] : [])));
  const sizeSpan = range(seen).map((bin) => bin * season.sizeBin);
  const marks = byId("ranking").clientWidth < 500 ? 3 : 8;
  const hasLeaders = trait.lsd !== null && shown.length > 0;
  const line = (tag, className, name, mean, interval, sizes) =>
    html("tr", { className }, html(tag, {}, name), html(tag, {}, mean), html(tag, {}, interval), ...(seen.length > 0 ? [html(tag, {}, sizes)] : []));

  byId("verdict").textContent = trait.verdict;
  byId("ranking").style.setProperty("--lines", shown.length);
  fill(byId("ranking"), shown.length === 0 ? [] : [
    line("th", "", season.by, "Mean", hasLeaders ? "95% interval" : "", "Diameter, mm"),
    ...shown.map((group, i) => {
      const figures = figuresOf(group);
      const leads = hasLeaders && figuresOf(shown[0]).mean - figures.mean <= trait.lsd;
      const name = html("span", { title: group.name }, `${i + 1}.\u00A0${group.name}`);
      return line("td", leads ? "leads" : "", name, figures.mean.toFixed(trait.decimals), intervalOf(figures, span, marks), histogramOf(group.sizes, sizeSpan));
    }),
    line("td", "axis", "", "", axisOf(span, marks), seen.length > 0 ? axisOf(sizeSpan, 4) : ""),
  ]);
  byId("ranking-note").textContent = [
    "Means over the season, adjusted for block and date.",
    hasLeaders ? "Those in bold are within the least significant difference of the first." : "",
    all.length > shown.length ? `means.csv has the other ${all.length - shown.length}.` : "",
  ].join(" ");
}
