// A plot's pictures, with a ring around each counted fruit: whole if it is ripe, and else dashed.

// Tries each of `files` in turn, since the frames may have moved and only some have a copy.
function drawPicture(picture, plot, files, pointedOut) {
  const { width, height } = picture;
  const drawing = svg("svg", { viewBox: `0 0 ${width} ${height}`, class: "picture", role: "img", "aria-label": picture.name });
  const image = svg("image", { width, height });
  const untried = files.filter((file) => file);
  const load = () => {
    if (untried.length > 0) return image.setAttribute("href", untried.shift().split("/").map(encodeURIComponent).join("/"));
    image.replaceWith(svg("text", { x: "50%", y: "50%", style: `font-size: ${width / 22}px` }, "This frame is not within reach"));
  };
  image.addEventListener("error", load);
  drawing.append(image);
  load();
  for (const { fruit, x, y, radius } of marksIn(picture)) {
    const kind = fruit === pointedOut ? "pointed" : fruit.ripe ? "ripe" : "unripe";
    const ring = { cx: x, cy: y, r: 1.15 * radius, class: kind, opacity: fruit.plot === plot ? 1 : 0.35 };
    drawing.append(svg("circle", ring, svg("title", {}, describe(fruit))));
  }
  return drawing;
}

function enlarge(plot, index, pointedOut) {
  const count = plot.pictures.length;
  const picture = pictures[plot.pictures[index]];
  const subject = pointedOut ? describe(pointedOut) : `${titled("Plot", plot.name)}, ${index + 1} of ${count}`;
  byId("viewer-title").textContent = `${subject} · ${picture.name}`;
  byId("viewer-picture").replaceChildren(drawPicture(picture, plot, [picture.original, picture.copy], pointedOut));
  byId("previous").onclick = () => enlarge(plot, (index + count - 1) % count);
  byId("next").onclick = () => enlarge(plot, (index + 1) % count);
  if (!byId("viewer").open) byId("viewer").showModal();
}

function enlargeFruit(fruit) {
  const shows = (picture) => marksIn(pictures[picture]).some((mark) => mark.fruit === fruit);
  const index = fruit.plot.pictures.findIndex(shows);
  if (index >= 0) enlarge(fruit.plot, index, fruit);
}

function showPictures(plot, shown = 12) {
  const count = plot.pictures.length;
  byId("pictures-title").textContent = count > 0 ? `Pictures (${count}): together they show every fruit of the plot. Whole rings are ripe.` : "";
  fill(byId("pictures"), plot.pictures.slice(0, shown).map((number, index) => {
    const picture = pictures[number];
    const own = marksIn(picture).filter((mark) => mark.fruit.plot === plot).length;
    const button = html("button", { onclick: () => enlarge(plot, index) }, drawPicture(picture, plot, [picture.copy, picture.original]));
    return html("figure", {}, button, html("figcaption", {}, `${picture.name}: ${own} fruit`));
  }));
  byId("more-pictures").hidden = count <= shown;
  byId("more-pictures").onclick = () => showPictures(plot, 3 * shown);
}

byId("rings").onchange = (event) => byId("viewer").classList.toggle("plain", !event.target.checked);
byId("viewer").onkeydown = (event) => byId({ ArrowLeft: "previous", ArrowRight: "next" }[event.key])?.click();
