
// The fruit as numbered crops: those of the picture, or in a survey those of the plot.

const CARDS_AT_ONCE = 60;
const CROP_MARGIN = 1.5; // As lyco cuts them.
let crops = new Map(); // Those that show, which a redrawing need not fetch again.

const cardFruit = () => (page.run.isSurvey ? page.plot : page.picture).fruit;

function cropAddress({ picture, box: [x, y, width, height] }) {
  return `/crop?${new URLSearchParams({ picture, x, y, width, height })}`;
}

function cropOf(fruit, kept) {
  if (!fruit.box) return [];
  const src = cropAddress(fruit);
  const image = crops.get(src) ?? html("img", { loading: "lazy", fetchPriority: "low", alt: "", src });
  crops.delete(src);
  kept.set(src, image);
  const { x, y } = middleOf(fruit.box);
  const side = CROP_MARGIN * Math.max(fruit.box[2], fruit.box[3]);
  const outline = svg("svg", { viewBox: `${x - side / 2} ${y - side / 2} ${side} ${side}` }, svg("path", { d: shapeOf(fruit) }));
  return [image, coloured(outline, colourOf(fruit))];
}

function choicesFor(fruit) {
  const toggle = () => act(() => toggleFruit(fruit.id));
  if (!isCounted(fruit)) return [html("button", { className: "restore", onclick: toggle }, fruit.into ? `Part from ${fruit.into}` : "Put back")];
  const grade = ({ name }, i) => html("button",
    { title: name, ariaLabel: name, ariaPressed: i === fruit.grade, onclick: () => act(() => regrade(fruit.id, i)) },
    coloured(html("i", {}), page.run.colours[i]));
  return [...page.run.grades.map(grade), html("button", { className: "remove", title: "Remove", ariaLabel: "Remove", onclick: toggle }, "\u2715")];
}

function drawCards() {
  const kept = new Map();
  fill(byId("cards"), cardFruit().map((fruit, index) => {
    const words = fruit.change || `${Math.round(100 * fruit.confidence)}% sure`;
    const card = html("div", { className: `fruit ${isCounted(fruit) ? "" : "gone"} ${fruit.id === page.chosen ? "chosen" : ""}` },
      html("button", { className: "crop", onclick: () => act(() => chooseFruit(fruit.id, true)) },
        ...cropOf(fruit, kept), html("span", {}, html("b", {}, numberOf(fruit, index)), ` \u00b7 ${words}`)),
      html("div", { className: "choices" }, ...choicesFor(fruit)));
    card.dataset.fruit = fruit.id;
    return card;
  }));
  crops = kept;
  const { name, count, ripe } = unitAt(page.unit);
  byId("side-title").textContent = `${page.run.isSurvey ? `Plot ${name}: ` : ""}${count} fruit, ${ripe} ripe`;
  const size = page.plot?.size ?? 0;
  byId("pages").hidden = size <= CARDS_AT_ONCE;
  byId("page").textContent = `${page.firstCard + 1} to ${Math.min(page.firstCard + CARDS_AT_ONCE, size)} of ${size}, the doubtful first`;
  byId("earlier-cards").disabled = page.firstCard === 0;
  byId("later-cards").disabled = page.firstCard + CARDS_AT_ONCE >= size;
}

// The chosen fruit of a survey, in each of its frames.
function drawViews(views) {
  const key = JSON.stringify(views);
  if (byId("views").dataset.key !== key) {
    byId("views").dataset.key = key;
    const button = (one) => html("button", { ariaLabel: `Picture ${one.picture + 1}`, onclick: () => act(() => openPicture(one.picture)) },
      html("img", { loading: "lazy", alt: "", src: cropAddress(one) }));
    fill(byId("views"), views.length ? views.map(button) : [html("span", { className: "quiet" }, "Choose a fruit to see it in each of its pictures.")]);
  }
  views.forEach((one, i) => (byId("views").children[i].ariaCurrent = one.picture === page.pictureNumber));
}
