// The flow between sheets as an arc diagram: the sheets in tab order, and an arrow from each to those that read it.

const [NODE_WIDTH, NODE_HEIGHT, LONGEST_NODE_NAME] = [200, 24, 26];
const [CLOSEST_NODES, FARTHEST_NODES, FLOW_HEIGHT] = [30, 72, 560];
const WIDEST_ARC = 220;
const CROWD = 60; // more arrows than this are drawn pale, until a sheet is singled out

function flowDiagram(book, openSheet, describeSheet) {
  const { sheets, flows } = book;
  const pitch = Math.max(CLOSEST_NODES, Math.min(FARTHEST_NODES, FLOW_HEIGHT / sheets.length));
  const levels = new Map(sheets.map((sheet, index) => [sheet, (index + 0.5) * pitch]));
  const [width, height] = [NODE_WIDTH + 2 * WIDEST_ARC, sheets.length * pitch];

  const arcs = flows.map(({ from, to, blocks }) => {
    const [start, end] = [levels.get(from), levels.get(to)];
    const side = Math.sign(end - start);
    const edge = width / 2 + side * NODE_WIDTH / 2;
    const bulge = edge + side * (24 + WIDEST_ARC * (Math.abs(end - start) / height) ** 0.7);
    const [leaving, arriving] = [start + side * NODE_HEIGHT / 4, end - side * NODE_HEIGHT / 4];
    return shape("path", {
      class: side > 0 ? "arc" : "arc back",
      d: `M${edge} ${leaving}C${bulge} ${leaving} ${bulge} ${arriving} ${edge + side * 8} ${arriving}`,
      "stroke-width": 1.25 + Math.log10(blocks),
      "marker-end": "url(#arrow)",
    }, shape("title", {}, `${to.name} reads ${from.name} in ${counted(blocks, "block")}`));
  });

  /** Fades all that a sheet has nothing to do with; without a sheet, nothing. */
  function single(sheet) {
    const touches = (flow) => !sheet || flow.from === sheet || flow.to === sheet;
    const near = new Set([sheet, ...flows.filter(touches).flatMap((flow) => [flow.from, flow.to])]);
    arcs.forEach((arc, index) => arc.classList.toggle("faint", !touches(flows[index])));
    nodes.forEach((node, index) => node.classList.toggle("faint", Boolean(sheet) && !near.has(sheets[index])));
    diagram.classList.toggle("crowded", !sheet && flows.length > CROWD);
    if (sheet) describeSheet(sheet);
  }

  const nodes = sheets.map((sheet) => {
    const name = sheet.name.length > LONGEST_NODE_NAME ? `${sheet.name.slice(0, LONGEST_NODE_NAME - 1)}…` : sheet.name;
    const node = shape(
      "g",
      { class: sheet.formulas ? "node" : "node inputs", tabindex: 0, role: "link", transform: `translate(${width / 2} ${levels.get(sheet)})` },
      shape("title", {}, `${sheet.name}: ${counted(sheet.formulas, "formula")}`),
      shape("rect", { x: -NODE_WIDTH / 2, y: -NODE_HEIGHT / 2, width: NODE_WIDTH, height: NODE_HEIGHT, rx: 5 }),
      shape("text", {}, name),
    );
    for (const event of ["pointerenter", "focus"]) node.addEventListener(event, () => single(sheet));
    for (const event of ["pointerleave", "blur"]) node.addEventListener(event, () => single());
    node.addEventListener("click", () => openSheet(sheet));
    node.addEventListener("keydown", (event) => event.key === "Enter" && openSheet(sheet));
    return node;
  });

  const head = { id: "arrow", markerUnits: "userSpaceOnUse", markerWidth: 8, markerHeight: 8, refY: 4, orient: "auto" };
  const diagram = shape("svg", { width, height }, shape("marker", head, shape("path", { d: "M0 0L8 4L0 8z" })));
  for (const part of [...arcs, ...nodes]) diagram.append(part);
  single();
  return diagram;
}
