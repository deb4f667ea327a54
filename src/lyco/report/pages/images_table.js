// A row is [name, status, fruit, ripe, unripe, overlay]. All are sorted, but only some are shown,
// so that the page stays quick with any number of images.
const PAGE = 200;
const table = document.getElementById("images");
const filter = document.getElementById("filter");
const more = document.getElementById("more");
const rows = JSON.parse(table.dataset.rows);
const names = new Intl.Collator(undefined, { numeric: true });
let shown = PAGE;

function addRow(row) {
  const line = table.tBodies[0].insertRow();
  for (const value of row.slice(0, 5)) line.insertCell().textContent = value ?? "NA";
  if (!row[5]) return;
  const link = document.createElement("a");
  link.href = row[5].split("/").map(encodeURIComponent).join("/");
  link.textContent = row[0];
  line.cells[0].replaceChildren(link);
}

function show() {
  const wanted = filter.value.toLowerCase();
  const matches = rows.filter((row) => row[0].toLowerCase().includes(wanted));
  table.tBodies[0].replaceChildren();
  matches.slice(0, shown).forEach(addRow);
  more.hidden = matches.length <= shown;
  more.textContent = `Show more (${matches.length - shown} left)`;
}

function sortBy(header) {
  const column = header.cellIndex;
  const isText = column < 2;
  const before = header.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : isText;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const compare = isText ? names.compare : (a, b) => (a ?? -1) - (b ?? -1);
  rows.sort((a, b) => (ascending ? 1 : -1) * compare(a[column], b[column]));
  show();
}

for (const header of table.tHead.rows[0].cells) {
  header.addEventListener("click", () => sortBy(header));
}
filter.addEventListener("input", show);
more.addEventListener("click", () => {
  shown += 5 * PAGE;
  show();
});
show();
