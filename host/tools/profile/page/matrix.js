// Who sends to whom. On a large mesh a cell is a band of PEs each way.
function bandName(band) {
  const first = band * data.band_size;
  const last = Math.min(first + data.band_size, data.pes) - 1;
  return last > first ? `PEs ${first}-${last}` : `PE ${first}`;
}

function drawMatrix(kinds) {
  const SIDE = 400, MARGIN = 36;
  const count = Math.ceil(data.pes / data.band_size);
  const size = SIDE / count;
  const cells = bandsOf(kinds).filter((cell) => cell.load > 0);
  const most = largest(cells.map((cell) => cell.load));

  const matrix = byId("matrix");
  matrix.setAttribute("viewBox", `${-MARGIN} -20 ${SIDE + MARGIN + 1} ${SIDE + 21}`);
  matrix.replaceChildren(svg("rect", { width: SIDE, height: SIDE, fill: "none", stroke: "#c5cdd9" }));
  for (const { from, to, load } of cells)
    matrix.append(svg("rect", {
      class: "cell", x: to * size, y: from * size, width: size, height: size, fill: heat(load / most),
    }, svg("title", {}, `${bandName(from)} to ${bandName(to)}: ${formatCount(load)} bytes`)));
  for (let band = 0; band < count; band += count > 16 ? Math.ceil(count / 8) : 1) {
    const middle = (band + 0.5) * size, label = `${band * data.band_size}`;
    matrix.append(svg("text", { x: middle, y: -10, "font-size": 12 }, label),
                  svg("text", { x: -MARGIN / 2, y: middle, "font-size": 12 }, label));
  }
  byId("matrix-note").textContent = "Data goes from a row's PE to a column's." +
    (data.band_size > 1 ? ` A cell is ${data.band_size} PEs each way.` : "");
  drawLegend(byId("matrix-legend"), most);
}
