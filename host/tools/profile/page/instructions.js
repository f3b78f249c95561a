// The estimate of the chip's instructions, by line.
function drawInstructions() {
  const { total, lack, lines } = data.instructions;
  if (lack) byId("instructions-lack").textContent = `Not estimated: ${lack}.`;
  if (total === null) return;
  const optional = (format) => (value) => (value < 0 ? "" : format(value));
  const counted = (line) => line.instructions !== null;
  drawTable(byId("instructions"), [
    { title: "Line", value: (line) => line.place },
    { title: "Spent in", value: (line) => (line.routine ? line.meaning ?? line.routine : "its own code") +
                                          (counted(line) ? "" : " (not counted)") },
    { title: "Calls", value: (line) => (line.routine ? line.calls : -1), format: optional(formatCount) },
    { title: "Each", value: (line) => (line.routine && counted(line) ? line.instructions / line.calls : -1),
      format: optional((each) => formatCount(Math.round(each))) },
    { title: "Instructions", value: (line) => line.instructions ?? -1, format: optional(formatCount) },
    { title: "Share", value: (line) => (counted(line) ? line.instructions / total : -1),
      format: optional((share) => `${(100 * share).toFixed(1)}%`) },
  ], lines, 4);
}
