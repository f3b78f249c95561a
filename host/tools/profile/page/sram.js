// A core's 32 KB by address, as the twin build has them. Neighbouring PEs that are alike share a row.
const SRAM_PARTS = {
  code: "code", globals: "globals", malloc: "malloc", bank: "banks",
  heap: "heap", stack: "stack", overlap: "overwritten by the stack",
};

// The heap is drawn as far as it was used, and the guard only if the stack reaches it.
function partsOf(core) {
  const stack = core.sram.find((part) => part.kind === "stack");
  const parts = core.sram.map((part) => (part.kind === "heap" ? { ...part, bytes: core.heap } : part));
  const overlaps = parts
    .filter((part) => part !== stack && part.begin + part.bytes > stack.begin)
    .map((part) => {
      const begin = Math.max(part.begin, stack.begin);
      return { kind: "overlap", begin, bytes: part.begin + part.bytes - begin };
    });
  return [...parts, ...overlaps].filter((part) => part.kind in SRAM_PARTS && part.bytes > 0);
}

function drawSram() {
  const runs = [];
  for (const core of data.cores) {
    const run = runs[runs.length - 1], parts = partsOf(core);
    if (run && run.last + 1 === core.pe && JSON.stringify(run.parts) === JSON.stringify(parts)) run.last++;
    else runs.push({ ...core, parts, last: core.pe });
  }
  const percent = (bytes) => `${(100 * bytes) / data.memory_limit}%`;
  const hex = (address) => `0x${address.toString(16).padStart(4, "0")}`;
  const bar = (run) => html("div", { class: "bar sram" }, ...run.parts.map((part) => html("span", {
    class: part.kind,
    style: `left: ${percent(part.begin)}; width: ${percent(part.bytes)}`,
    title: `${SRAM_PARTS[part.kind]}: ${formatCount(part.bytes)} bytes from ${hex(part.begin)}`,
  })));
  const bytesIn = (kind) => (run) => run.parts.find((part) => part.kind === kind)?.bytes ?? 0;
  for (const [kind, name] of Object.entries(SRAM_PARTS))
    if (runs.some(bytesIn(kind))) byId("memory-legend").append(html("i", { class: kind }), name);
  byId("memory-note").textContent = "The chip's 32 KB, from address 0 on the left. Lines part the four banks.";
  drawTable(byId("memory"), [
    { title: "PEs", value: (run) => (run.last > run.pe ? `${run.pe}-${run.last}` : `${run.pe}`) },
    { draw: bar },
    ...["code", "globals", "heap", "stack"].map((kind) => ({
      title: kind[0].toUpperCase() + kind.slice(1), value: bytesIn(kind), format: formatCount,
    })),
  ], runs, 0, false);
}
