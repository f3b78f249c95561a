// A table that its headings sort. A column is {title, value(row)}, with `format` if it is a number,
// or `draw` if it is a picture.
const textOrder = new Intl.Collator("en", { numeric: true });

function drawCell(column, row) {
  if (column.draw) return html("td", {}, column.draw(row));
  const value = column.value(row);
  return column.format ? html("td", { class: "number" }, column.format(value)) : html("td", {}, value);
}

function drawTable(table, columns, rows, sorted, descending = true) {
  const { value, format } = columns[sorted];
  const order = format ? (a, b) => a - b : textOrder.compare;
  const headings = columns.map((column, index) => {
    const heading = html("th", column.format ? { class: "number" } : {});
    if (column.draw) return heading;
    const button = html("button", {}, column.title);
    heading.append(button);
    heading.addEventListener("click", () => {
      drawTable(table, columns, rows, index, index === sorted ? !descending : !!column.format);
      table.tHead.rows[0].cells[index].firstChild.focus();
    });
    if (index === sorted) heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    return heading;
  });
  const body = html("tbody");
  for (const row of [...rows].sort((a, b) => order(value(a), value(b)) * (descending ? -1 : 1)))
    body.append(html("tr", {}, ...columns.map((column) => drawCell(column, row))));
  table.replaceChildren(html("thead", {}, html("tr", {}, ...headings)), body);
}
