// A column is {label, value(item)}, with `decimals` if its values are numbers, and `show(item)` if
// its cells are more than text.
function cellText(column, item) {
  const value = column.value(item);
  if (value === null) return "NA";
  return column.decimals === undefined ? value : value.toFixed(column.decimals);
}

function tableLine(columns, item) {
  const cell = (column) =>
    html("td", { className: column.decimals === undefined ? "words" : "" }, column.show?.(item) ?? cellText(column, item));
  return html("tr", {}, ...columns.map(cell));
}

function tableHead(columns, content = (column) => column.label) {
  const cell = (column) => html("th", { className: column.decimals === undefined ? "words" : "" }, content(column));
  return html("thead", {}, html("tr", {}, ...columns.map(cell)));
}

// Adds a table that can be sorted and filtered. It shows only some lines at first, so that the page
// stays quick with any number. Returns a function that draws it again.
function addSortedTable(section, columns, allItems, shown = 25) {
  const items = [...allItems];
  const texts = columns.filter((column) => column.decimals === undefined);
  const filter = html("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter", oninput: show });
  const more = html("button", { className: "more", onclick: () => ((shown *= 4), show()) });
  const head = tableHead(columns, (column) =>
    html("button", { onclick: (event) => sortBy(column, event.target.parentElement) }, column.label));
  const body = html("tbody", {});

  function show() {
    const wanted = filter.value.toLowerCase();
    const matches = items.filter((item) => texts.some((column) => column.value(item).toLowerCase().includes(wanted)));
    fill(body, matches.slice(0, shown).map((item) => tableLine(columns, item)));
    more.hidden = matches.length <= shown;
    more.textContent = `Show more (${matches.length - shown} left)`;
  }

  function sortBy(column, header) {
    const isText = texts.includes(column);
    const ascending = header.ariaSort ? header.ariaSort === "descending" : isText;
    for (const other of header.parentElement.cells) other.ariaSort = null;
    header.ariaSort = ascending ? "ascending" : "descending";
    const compare = isText ? naturally : (a, b) => a - b;
    items.sort((first, second) => {
      const [a, b] = [column.value(first), column.value(second)];
      return (a === null) - (b === null) || (ascending ? 1 : -1) * compare(a, b);
    });
    show();
  }

  filter.hidden = items.length <= 10;
  section.append(filter, html("div", { className: "scroll" }, html("table", {}, head, body)), html("p", {}, more));
  show();
  return show;
}
