// Lets the reader sort a table of class "sortable" by any column. A cell's data-value stands for its text.
// Also marks each table that fits its box, so that its headings can stick to the window.
"use strict";

function sortKey(cell, numeric) {
  const text = cell.dataset.value ?? cell.textContent.trim();
  return numeric ? parseFloat(text.replace("−", "-").replace(/[^\d.e-]/g, "")) : text;
}

function sortBy(table, heading) {
  const numeric = heading.classList.contains("num");
  const current = heading.getAttribute("aria-sort");
  const descending = current ? current === "ascending" : numeric;
  const sign = descending ? -1 : 1;
  const collator = new Intl.Collator("en");
  const body = table.tBodies[0];
  const rows = Array.from(body.rows, (row) => ({ row, key: sortKey(row.cells[heading.cellIndex], numeric) }));
  // Cells without a number go last, whichever the direction.
  rows.sort((a, b) =>
    numeric ? isNaN(a.key) - isNaN(b.key) || sign * (a.key - b.key) || 0 : sign * collator.compare(a.key, b.key),
  );
  body.replaceChildren(...rows.map(({ row }) => row));
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

for (const heading of document.querySelectorAll("table.sortable thead th:not(.unsorted)")) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.addEventListener("click", () => sortBy(heading.closest("table"), heading));
  heading.append(button);
}

const fits = (box) => box.querySelector("table")?.offsetWidth <= box.offsetWidth;
const fitting = new ResizeObserver((entries) => {
  for (const { target: box } of entries) requestAnimationFrame(() => box.classList.toggle("fits", fits(box)));
});
// At once, too: the browser is about to scroll to the address's fragment, and must find it where it will stay.
const boxes = [...document.querySelectorAll(".scroll")];
for (const box of boxes.filter(fits)) box.classList.add("fits");
for (const box of boxes) fitting.observe(box);
