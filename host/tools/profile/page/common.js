// What the parts of the page share. Names from the program only ever become text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);

const KINDS = [
  { field: "bytes", name: "puts and gets" },
  { field: "atomic_bytes", name: "atomics" },
  { field: "library_bytes", name: "library" },
];
const RAMP = [[253, 222, 140], [248, 160, 62], [222, 70, 40], [128, 10, 58]];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(byId("mesh").namespaceURI, tag), attributes, children);
}

const wholeNumbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const formatCount = (count) => wholeNumbers.format(count);

function formatBytes(bytes) {
  const units = ["B", "KB", "MB", "GB", "TB"];
  let unit = 0;
  for (; bytes >= 1024 && unit < units.length - 1; unit++) bytes /= 1024;
  return `${Number(bytes.toFixed(1))} ${units[unit]}`;
}

const bytesOf = (item, kinds) => kinds.reduce((sum, kind) => sum + item[kind.field], 0);
const bandsOf = (kinds) => data.bands.map(([from, to, ...bytes]) => ({
  from, to, load: kinds.reduce((sum, kind) => sum + bytes[KINDS.indexOf(kind)], 0),
}));
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);
const nodeName = (node) => (node < data.pes ? `PE ${node}` : `empty place ${node}`);

// `share` is from 0 to 1.
function heat(share) {
  const place = share * (RAMP.length - 1);
  const step = Math.min(Math.floor(place), RAMP.length - 2);
  const mixed = RAMP[step].map((low, i) => low + (RAMP[step + 1][i] - low) * (place - step));
  return `rgb(${mixed.map(Math.round)})`;
}

function drawLegend(legend, most) {
  const colours = RAMP.map((colour) => `rgb(${colour})`);
  const ramp = html("i", { class: "ramp", style: `background: linear-gradient(90deg, ${colours})` });
  legend.replaceChildren(...(most > 0 ? ["0", ramp, formatBytes(most)] : ["No such traffic on the mesh."]));
}
