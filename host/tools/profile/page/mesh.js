// The mesh: a square a core, and an arrow for each direction between neighbours.
const PITCH = 100;
const STEPS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] };
const isRoomy = Math.max(data.rows, data.cols) <= 12;
const coreRadius = isRoomy ? 21 : 13;

const centreOf = (node) =>
  [node % data.cols, Math.floor(node / data.cols)].map((place) => (place + 0.5) * PITCH);

// Each arrow keeps to the right of the line between the two cores.
function arrowPoints(from, [dx, dy]) {
  const [x, y] = centreOf(from);
  const start = coreRadius + 2, end = PITCH - start;
  const outline = isRoomy
    ? [[start, 5], [end - 13, 5], [end - 13, 1], [end, 10], [end - 13, 19], [end - 13, 15], [start, 15]]
    : [[start, 2], [end, 2], [end - 22, 24], [start, 24]];
  return outline.map(([along, aside]) => [x + along * dx - aside * dy, y + along * dy + aside * dx]);
}

function describeLink(link) {
  const loads = KINDS.map((kind) => `${kind.name}: ${formatCount(link[kind.field])} bytes`);
  return [`${nodeName(link.from)} ${link.direction} to ${nodeName(link.to)}`, ...loads].join("\n");
}

function describeCore(node, core) {
  const place = `${nodeName(node)} (row ${Math.floor(node / data.cols)}, col ${node % data.cols})`;
  if (!core) return place;
  return `${place}\nsent ${formatBytes(core.sent)}, received ${formatBytes(core.received)}\n` +
    `an estimated ${formatCount(core.estimated_cycles)} cycles`;
}

function drawCores() {
  const group = svg("g");
  const cores = new Map(data.cores.map((core) => [core.pe, core]));
  for (let node = 0; node < data.rows * data.cols; node++) {
    const [x, y] = centreOf(node);
    const side = 2 * coreRadius;
    group.append(svg("rect", {
      class: cores.has(node) ? "core" : "core empty",
      x: x - coreRadius, y: y - coreRadius, width: side, height: side, rx: 5,
    }, svg("title", {}, describeCore(node, cores.get(node)))));
    if (isRoomy && node < data.pes)
      group.append(svg("text", { x, y, "font-size": data.pes > 100 ? 19 : 22 }, `${node}`));
  }
  return group;
}

// Row and column numbers, where the cores are too small for their own.
function drawRulers() {
  const group = svg("g");
  const every = Math.ceil(Math.max(data.rows, data.cols) / 16);
  const size = { "font-size": 26 * every };
  for (let col = 0; col < data.cols; col += every)
    group.append(svg("text", { x: (col + 0.5) * PITCH, y: -16 * every, ...size }, `${col}`));
  for (let row = 0; row < data.rows; row += every)
    group.append(svg("text", { x: -20 * every, y: (row + 0.5) * PITCH, ...size }, `${row}`));
  return { group, margin: 45 * every };
}

// Traffic that went one hop, evenly over all links, would be the best there is: it should look cool.
function topOfScale(kinds) {
  const busiest = largest(data.links.map((link) => bytesOf(link, kinds)));
  const linkCount = 2 * (2 * data.rows * data.cols - data.rows - data.cols);
  const even = bandsOf(kinds).reduce((sum, band) => sum + band.load, 0) / linkCount;
  return busiest > 0 ? Math.max(busiest, 5 * even) : 0;
}

function drawMesh(kinds) {
  const most = topOfScale(kinds);
  const arrows = svg("g");
  for (const link of data.links) {
    const load = bytesOf(link, kinds);
    if (load === 0) continue;
    arrows.append(svg("polygon", {
      class: "link", "data-from": link.from, "data-to": link.to, "data-bytes": load,
      points: arrowPoints(link.from, STEPS[link.direction]).join(" "), fill: heat(load / most),
    }, svg("title", {}, describeLink(link))));
  }
  const { group, margin } = isRoomy ? { group: svg("g"), margin: -20 } : drawRulers();
  const [width, height] = [data.cols, data.rows].map(
    (count) => count * PITCH + margin + Math.min(margin, 0));
  const mesh = byId("mesh");
  mesh.setAttribute("viewBox", `${-margin} ${-margin} ${width} ${height}`);
  mesh.style.maxWidth = `${Math.min(1.75 * width, (860 * width) / height)}px`;
  mesh.replaceChildren(arrows, drawCores(), group);
  drawLegend(byId("mesh-legend"), most);
}
