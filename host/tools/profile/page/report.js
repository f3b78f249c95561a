// Fills the page in.
const countColumn = (title, value) => ({ title, value, format: formatCount });

function drawHeading() {
  document.title = `${data.program}: Epimesh profile`;
  byId("program").textContent = data.program;
  byId("shape").textContent = `${data.cores.length} PEs, mesh ${data.rows}x${data.cols}`;

  const { totals, estimate } = data;
  const outside = data.cores.reduce((sum, core) => sum + core.sent_off_mesh + core.received_off_mesh, 0);
  const figures = [
    ["Puts and gets", formatBytes(totals.bytes)],
    ...(outside > 0 ? [["Of that, off the mesh (DRAM)", formatBytes(outside)]] : []),
    ["Mean hops", totals.mean_hops.toFixed(2)],
    ["Busiest link", formatBytes(largest(data.links.map((link) => bytesOf(link, KINDS))))],
    ["Estimated cycles", formatCount(estimate.cycles)],
    ...(data.instructions.total === null ? []
      : [["Instructions, busiest core", formatCount(data.instructions.most_on_a_core)]]),
  ];
  for (const [name, value] of figures)
    byId("figures").append(html("div", {}, html("dt", {}, name), html("dd", {}, value)));

  const warn = (text) => byId("warnings").append(html("p", {}, text));
  if (data.status !== 0)
    warn(`The job ended with status ${data.status}. These are its counts until then.`);
  if (data.trace.truncated)
    warn(`trace.json stops after ${formatCount(data.trace.calls_per_pe)} calls a PE. The counts here are complete.`);
  if (!data.memory_limit && data.lines.some((line) => /^shmem_(team_)?ptr$/.test(line.routine)))
    warn("The program takes pointers to other PEs' memory. What it moves through them is not counted.");
  if (estimate.busiest_link_cycles > estimate.slowest_core_cycles)
    warn("Contention sets the estimate: the busiest link takes longer than the slowest PE.");
}

function drawTraffic() {
  const choices = [...KINDS.map((kind) => [kind]), KINDS];
  const select = byId("traffic");
  for (const kinds of choices) {
    const name = kinds.length > 1 ? "all" : kinds[0].name;
    select.append(html("option", {}, `${name} (${formatBytes(bytesOf(data.totals, kinds))})`));
  }
  const draw = () => {
    const kinds = choices[select.selectedIndex];
    drawMesh(kinds);
    drawMatrix(kinds);
    const load = (link) => bytesOf(link, kinds);
    drawTable(byId("links"), [
      { title: "From", value: (link) => nodeName(link.from) },
      { title: "Going", value: (link) => link.direction },
      countColumn("Bytes", load),
    ], data.links.filter(load).sort((a, b) => load(b) - load(a)).slice(0, 6), 2);
  };
  select.selectedIndex = data.links.some((link) => link.bytes > 0) ? 0 : choices.length - 1;
  select.addEventListener("change", draw);
  draw();
}

function drawLines() {
  const kindsOf = (line) => KINDS.filter((kind) => line[kind.field] > 0).map((kind) => kind.name);
  drawTable(byId("lines"), [
    { title: "Line", value: (line) => line.place },
    { title: "Routine", value: (line) => line.routine },
    { title: "Traffic", value: (line) => kindsOf(line).join(", ") },
    countColumn("Calls", (line) => line.calls),
    countColumn("Bytes", (line) => bytesOf(line, KINDS)),
    { title: "Mean hops", value: (line) => line.mean_hops, format: (hops) => hops.toFixed(2) },
    countColumn("Estimated cycles", (line) => line.estimated_cycles),
  ], data.lines, 6);
}

function drawPairs() {
  byId("pairs-note").textContent =
    `${data.top_pairs.length} of ${formatCount(data.pair_count)}, by puts and gets. summary.json has all.`;
  drawTable(byId("pairs"), [
    { title: "From", value: (pair) => nodeName(pair.from) },
    { title: "To", value: (pair) => nodeName(pair.to) },
    countColumn("Bytes", (pair) => pair.bytes),
  ], data.top_pairs, 2);
}

// Neighbouring PEs that are alike share a row.
function drawMemory() {
  const limit = data.memory_limit;
  const parts = { ...(limit && { reserved: "set aside for code and stack" }), globals: "globals", heap: "heap" };
  const names = Object.keys(parts);
  const total = (core) => names.reduce((sum, name) => sum + core[name], 0);
  const runs = [];
  for (const core of data.cores) {
    const run = runs[runs.length - 1];
    if (run && run.last + 1 === core.pe && names.every((name) => run[name] === core[name])) run.last++;
    else runs.push({ ...core, last: core.pe });
  }
  const full = largest([limit || 1, ...runs.map(total)]);
  const bar = (run) => html("div", { class: "bar" }, ...names.map(
    (name) => html("span", { class: name, style: `width: ${(100 * run[name]) / full}%` })));
  const share = (bytes) => `${formatBytes(bytes)} of ${formatBytes(limit)}${bytes > limit ? ": too much" : ""}`;
  for (const name of names) byId("memory-legend").append(html("i", { class: name }), parts[name]);
  drawTable(byId("memory"), [
    { title: "PEs", value: (run) => (run.last > run.pe ? `${run.pe}-${run.last}` : `${run.pe}`) },
    { draw: bar },
    countColumn("Globals", (run) => run.globals),
    countColumn("Heap", (run) => run.heap),
    { title: "In all", value: total, format: limit ? share : formatBytes },
  ], runs, 0, false);
}

drawHeading();
drawTraffic();
drawLines();
drawInstructions();
drawPairs();
if (data.cores.length > 0 && data.cores.every((core) => core.sram)) drawSram();
else drawMemory();
