// Children that are strings become text, so nothing that a user wrote is ever read as markup.
const byId = (id) => document.getElementById(id);
const naturally = new Intl.Collator("en", { numeric: true }).compare;

function html(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Unlike replaceChildren, for any number of them.
function fill(element, children) {
  element.replaceChildren();
  for (const child of children) element.append(child);
}

// The lowest and the highest, of those that are known.
function range(values) {
  return values.reduce(
    ([low, high], value) => (value === null ? [low, high] : [Math.min(low, value), Math.max(high, value)]),
    [Infinity, -Infinity],
  );
}

// Round numbers from low to high, at most about so many.
function ticks(low, high, most) {
  const least = (high - low || 1) / most;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(least))).find((n) => n >= least);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => +((first + i) * step).toPrecision(12));
}

// Radio buttons for things with a label. The first is chosen at once.
function offer(fieldset, choices, choose) {
  const button = (choice, i) =>
    html("input", { type: "radio", name: fieldset.id, checked: i === 0, onchange: () => choose(choice) });
  fill(fieldset, choices.map((choice, i) => html("label", {}, button(choice, i), choice.label)));
  if (choices.length > 0) choose(choices[0]);
}
