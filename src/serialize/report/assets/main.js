// The state of the page, and what the pointer and the keys do to it.

const book = await readBook(byId("data").textContent);
const trail = []; // the places that links were followed from
let map, selection, cursor, finding;

const listed = (findings) => findings.filter((found) => byId("info").checked || fails(found));
const sheetButtons = book.sheets.map((sheet) => sheetEntry(sheet, go));
const findingButtons = new Map();

/** Follows a link, so that `b` comes back. */
function go(place) {
  if (map) trail.push(selection ?? { sheet: map.sheet });
  show(place);
}

/** Opens a place's sheet, and selects its box if it has one. */
function show(place, cell = place.box?.slice(0, 2)) {
  const { sheet, box } = place;
  const fresh = sheet !== map?.sheet || byId("map-view").hidden;
  switchView(sheet);
  if (fresh) {
    layOut(sheet);
    byId("scroller").scrollTo(0, 0);
  }
  const tile = box && (place.type ? place : tileAround(place));
  selection = box && { sheet, box, tile, dependents: dependentsOf(book, place) };
  cursor = cell;
  finding = place.rule && place;
  if (cell) map.scrollTo(cell);
  describe();
  draw();
}

/** Shows the map of a sheet, or without one the flow. */
function switchView(sheet) {
  [byId("map-view").hidden, byId("flow-view").hidden] = [!sheet, Boolean(sheet)];
  byId("open-flow").ariaCurrent = !sheet;
  book.sheets.forEach((other, index) => { sheetButtons[index].ariaCurrent = other === sheet; });
  bringIntoSight(sheetButtons[book.sheets.indexOf(sheet)], document.querySelector("nav"));
}

function layOut(sheet) {
  byId("sheet-name").textContent = sheet.name;
  const counts = [counted(sheet.cells, "cell"), counted(sheet.formulas, "formula"), counted(sheet.patterns, "pattern")];
  byId("sheet-note").textContent = sheet.withheld ? "hidden: outline only" : sheet.cells ? counts.join(" · ") : "empty";
  map = new SheetMap(sheet, byId("formulas").checked);
  drawOverview(map, sheet.findings);
}

function describe() {
  const { sheet } = map;
  const focused = byId("details").contains(document.activeElement);
  const parts = selection ? selectionDetails(book, selection, listed(sheet.findings), go) : sheetDetails(book, sheet, go);
  byId("details").replaceChildren(...parts);
  byId("details").scrollTop = 0;
  if (focused) byId("scroller").focus();
  for (const [other, entry] of findingButtons) entry.ariaCurrent = other === finding;
  bringIntoSight(findingButtons.get(finding), byId("finding-list"));
}

/** `scrollIntoView` would also move a notebook that holds the page. */
function bringIntoSight(entry, list) {
  if (!entry) return;
  const [inner, outer] = [entry.getBoundingClientRect(), list.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top;
}

function draw() {
  map.draw(selection, listed(map.sheet.findings));
  drawOverviewWindow();
}

function redraw() {
  layOut(map.sheet);
  draw();
}

function listFindings() {
  findingButtons.clear();
  const entries = paged(listed(book.findings), (found) => findingButtons.set(found, findingEntry(found, go)).get(found), FINDINGS_A_PAGE);
  byId("finding-list").replaceChildren(...(entries.length ? entries : [soft("No errors or warnings.")]));
}

function writeHeader() {
  const total = (count) => book.sheets.reduce((sum, sheet) => sum + count(sheet), 0);
  const severe = (severity) => book.findings.filter((found) => found.severity === severity).length;
  byId("totals").textContent = [
    counted(book.sheets.length, "sheet"),
    counted(total((sheet) => sheet.tables.length), "table"),
    `${counted(total((sheet) => sheet.formulas), "formula")} in ${counted(book.blocks.length, "block")}`,
  ].join(" · ");
  const tally = ["error", "warning"].filter(severe).map((severity) => counted(severe(severity), severity));
  byId("tally").textContent = tally.join(", ") || "No errors or warnings";
  byId("info-count").textContent = `Show ${figure(severe("info"))} info`;
  byId("info").parentElement.hidden = !severe("info");
}

/** The neighbour of an item in a list that is a ring. From no item, the first or the last. */
function turn(list, item, step) {
  const index = list.indexOf(item);
  return list.at(index < 0 ? Math.min(step, 0) : (index + step) % list.length);
}

function move(down, across) {
  const next = cursor ? map.step(cursor, down, across) : { tile: map.sheet.tiles[0] };
  if (next?.tile) show(next.tile, next.cell);
}

function toFinding(step) {
  const next = turn(listed(book.findings), finding, step);
  if (next) go(next);
  byId("scroller").focus();
}

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const KEYS = {
  n: () => toFinding(1),
  p: () => toFinding(-1),
  "]": () => go({ sheet: turn(book.sheets, map.sheet, 1) }),
  "[": () => go({ sheet: turn(book.sheets, map.sheet, -1) }),
  f: () => byId("formulas").click(),
  b: () => trail.length && show(trail.pop()),
  Escape: () => show({ sheet: map.sheet }),
};

function onKey(event) {
  const typed = event.getModifierState("AltGraph") || !(event.ctrlKey || event.metaKey || event.altKey);
  const steers = event.key in ARROWS && !byId("map-view").hidden && !event.target.closest("aside");
  if (!typed || !(steers || event.key in KEYS)) return;
  event.preventDefault();
  if (steers) move(...ARROWS[event.key]);
  else KEYS[event.key]();
}

function onMapClick(event) {
  const { left, top } = byId("plane").getBoundingClientRect();
  const cell = [map.rows.line(event.clientY - top), map.columns.line(event.clientX - left)];
  const tile = tileAt(map.sheet.tiles, ...cell);
  show(tile ?? { sheet: map.sheet }, tile && cell);
}

writeHeader();
listFindings();
byId("sheets").append(...sheetButtons);
if (book.sheets.length) {
  document.addEventListener("keydown", onKey);
  byId("plane").addEventListener("click", onMapClick);
  byId("scroller").addEventListener("scroll", draw);
  for (const event of ["pointerdown", "pointermove"]) byId("overview").addEventListener(event, followPointer);
  byId("formulas").addEventListener("change", redraw);
  byId("info").addEventListener("change", () => [listFindings, describe, draw].forEach((update) => update()));
  byId("open-flow").addEventListener("click", () => {
    const describeSheet = (sheet) => byId("details").replaceChildren(...sheetDetails(book, sheet, go));
    byId("flow").replaceChildren(flowDiagram(book, (sheet) => go({ sheet }), describeSheet));
    describeSheet(map.sheet);
    switchView();
  });
  const first = book.findings.find((found) => fails(found) && !found.sheet.withheld);
  show({ sheet: first?.sheet ?? book.sheets.find((sheet) => sheet.cells && !sheet.withheld) ?? book.sheets[0] });
  if (first) map.scrollTo(first.box.slice(0, 2));
  new ResizeObserver(redraw).observe(document.querySelector("main"));
}
document.body.ariaBusy = false;
