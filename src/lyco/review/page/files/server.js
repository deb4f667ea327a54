
// What the page knows, and how it talks to lyco.

const page = {
  run: null, // The model's pictures or plots, which never change.
  state: null, // What edits have made of them, from any tab.
  unit: 0, // The open picture, or in a survey the open plot.
  picture: null,
  pictureNumber: 0,
  shownNumber: 0, // That of `picture`, which lags while another loads.
  plot: null,
  firstCard: 0,
  chosen: null, // A fruit's id.
  joining: false,
  drawing: false, // Whether the user is checking what lyco draws at random.
};
const noun = () => (page.run.isSurvey ? "plot" : "picture");
const plural = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;
const isCounted = (fruit) => fruit.change !== "removed" && !fruit.into;
const colourOf = (fruit) => (isCounted(fruit) ? (page.run.colours[fruit.grade] ?? "var(--fruit)") : "var(--false)");

async function ask(path, query = {}, body = undefined) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(`/api/${path}?${new URLSearchParams(query)}`, options).catch(() => null);
  if (!reply || reply.status === 403) throw new Error("lyco review has ended. Start it again, and open the address that it prints.");
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}
const tell = (path, body = {}) => ask(path, {}, body);

let messageTimer = 0;
function say(words) {
  Object.assign(byId("message"), { textContent: words, hidden: !words });
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (byId("message").hidden = true), 5000);
}

// Actions run one after another, so that quick keys and clicks keep their order.
let lastAction = Promise.resolve();
let waitingActions = 0;
function act(action) {
  document.body.ariaBusy = ++waitingActions > 0;
  lastAction = lastAction.then(action).catch((error) => say(error.message))
    .finally(() => (document.body.ariaBusy = --waitingActions > 0));
}

// The CSP allows no style attributes, but a script may set styles.
function coloured(element, colour, property = "color") {
  element.style[property] = colour;
  return element;
}
