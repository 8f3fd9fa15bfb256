// The map of one sheet. Only what is in sight is in the document, so a sheet of any size scrolls alike.

const ROW_HEIGHT = 22;
const FOLD_WIDTH = 40;
const [NARROWEST, WIDEST, PADDING] = [56, 220, 17];
const FORMULA_WIDTH = 110; // the least for a column in which a formula is written
const LONGEST_SPILL = 8; // columns that a title may run over
const OVERSCAN = 200; // pixels drawn beyond the window, so that scrolling shows no bare edge

/** The last index of an ascending list whose item is at most `wanted`, kept within the slots. */
function slotOf(list, wanted) {
  let [low, high] = [0, list.length - 2];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (list[middle] <= wanted) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Rows or columns, as slots: single lines and folds. */
class Axis {
  constructor(starts, sizeOf) {
    this.starts = starts;
    this.count = starts.length - 1;
    this.offsets = [0];
    for (let slot = 0; slot < this.count; slot++) this.offsets.push(this.offsets[slot] + sizeOf(starts[slot], this.lines(slot)));
    this.length = this.offsets[this.count];
  }

  lines(slot) { return this.starts[slot + 1] - this.starts[slot]; }
  size(slot) { return this.offsets[slot + 1] - this.offsets[slot]; }

  /** Where a line begins. The lines of a fold share its room. */
  pixel(line) {
    const slot = slotOf(this.starts, line);
    return this.offsets[slot] + this.size(slot) * Math.min(1, (line - this.starts[slot]) / this.lines(slot));
  }

  line(pixel) { return this.starts[slotOf(this.offsets, pixel)]; }

  slotsBetween(from, to) {
    const first = slotOf(this.offsets, from);
    return Array.from({ length: slotOf(this.offsets, to) - first + 1 }, (_, step) => first + step);
  }
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `bold 12px ${getComputedStyle(document.body).fontFamily}`; // the widest that a caption is set

const tileClasses = (tile) => tile.reads ? `tile formula hue-${tile.hue}` : `tile ${tile.type}`;

class SheetMap {
  /** With `formulas`, and wherever the page holds no results, a block shows its formula. */
  constructor(sheet, formulas) {
    this.sheet = sheet;
    const captioned = new Set(sheet.captions.map(([row, column]) => `${row} ${column}`));
    const written = sheet.tiles.filter((tile) => tile.formula && (formulas || !captioned.has(`${tile.box[0]} ${tile.box[1]}`)));
    this.written = new Set(written);
    const widths = new Map(written.filter(({ box }) => box[1] === box[3]).map(({ box }) => [box[1], FORMULA_WIDTH]));
    for (const [, column, text, setting] of sheet.captions) {
      const needed = Math.ceil(ruler.measureText(text).width) + PADDING;
      widths.set(column, Math.max(widths.get(column) ?? 0, setting === "spill" ? Math.min(needed, FORMULA_WIDTH) : needed));
    }
    const width = (column) => Math.min(WIDEST, Math.max(NARROWEST, widths.get(column) ?? 0));
    this.rows = new Axis(sheet.rows, () => ROW_HEIGHT);
    this.columns = new Axis(sheet.columns, (column, lines) => lines > 1 ? FOLD_WIDTH : width(column));
    for (const part of ["plane", "rows", "columns"]) byId(part).replaceChildren();
    placed(byId("plane"), { width: this.columns.length, height: this.rows.length });
  }

  frame([top, left, bottom, right]) {
    const [x, y] = [this.columns.pixel(left), this.rows.pixel(top)];
    return { left: x, top: y, width: this.columns.pixel(right + 1) - x, height: this.rows.pixel(bottom + 1) - y };
  }

  /** The next tile from a cell in a direction, with the cell at which it is entered. */
  step([row, column], down, across) {
    const axis = down ? this.rows : this.columns;
    const lane = down ? [1, column, LAST_ROW, column] : [row, 1, row, LAST_COLUMN];
    const tiles = this.sheet.tiles.filter((tile) => overlap(tile.box, lane));
    const here = tileAt(tiles, row, column);
    for (let slot = slotOf(axis.starts, down ? row : column); slot >= 0 && slot < axis.count; slot += down + across) {
      const cell = down ? [axis.starts[slot], column] : [row, axis.starts[slot]];
      const tile = tileAt(tiles, ...cell);
      if (tile && tile !== here) return { tile, cell };
    }
    // Nothing lies straight on, so take the nearest tile that lies that way at all.
    const ahead = ({ box }) => down > 0 ? box[0] > row : down < 0 ? box[2] < row : across > 0 ? box[1] > column : box[3] < column;
    const distance = ({ box }) => Math.abs(box[0] - row) + Math.abs(box[1] - column);
    const [tile] = this.sheet.tiles.filter((other) => other !== here && ahead(other)).sort((a, b) => distance(a) - distance(b));
    return tile && { tile, cell: tile.box.slice(0, 2) };
  }

  /** Brings a cell to the middle, unless it is in sight. */
  scrollTo(cell) {
    const { left, top, width, height } = this.frame(cellBox(...cell));
    const [scroller, corner] = [byId("scroller"), byId("corner")];
    const [across, down] = [scroller.clientWidth - corner.offsetWidth, scroller.clientHeight - corner.offsetHeight];
    if (left < scroller.scrollLeft || left + width > scroller.scrollLeft + across) scroller.scrollLeft = left - (across - width) / 2;
    if (top < scroller.scrollTop || top + 2 * height > scroller.scrollTop + down) scroller.scrollTop = top - down / 2;
  }

  draw(selection, findings) {
    const { scrollTop, scrollLeft, clientHeight, clientWidth } = byId("scroller");
    const { rows, columns, sheet } = this;
    const down = rows.slotsBetween(scrollTop - OVERSCAN, scrollTop + clientHeight + OVERSCAN);
    const across = columns.slotsBetween(scrollLeft - OVERSCAN, scrollLeft + clientWidth + OVERSCAN);
    const sight = [rows.starts[down[0]], columns.starts[across[0]], rows.starts[down.at(-1) + 1] - 1, columns.starts[across.at(-1) + 1] - 1];
    const inSight = (places) => places.filter((place) => (place.sheet ?? sheet) === sheet && overlap(place.box, sight));
    const outline = (classes, { box }, ...children) => placed(element("div", classes, ...children), this.frame(box));
    const outlines = (classes, places = []) => inSight(places).map((place) => outline(classes, place));
    const [tiles, tables] = [inSight(sheet.tiles), inSight(sheet.tables)];
    const isKin = (tile) => tile.formula && tile !== selection?.tile && tile.pattern === selection?.tile?.pattern;
    const isFold = (axis) => (slot) => axis.lines(slot) > 1;
    const layers = [
      tiles.map((tile) => outline(tileClasses(tile) + (isKin(tile) ? " kin" : ""), tile, this.written.has(tile) && tile.formula)),
      across.filter(isFold(columns)).map((slot) =>
        placed(element("div", "fold across"), { left: columns.offsets[slot], width: columns.size(slot), height: rows.length })),
      down.filter(isFold(rows)).map((slot) =>
        placed(element("div", "fold down", element("span", "", counted(rows.lines(slot), "more row"))), { top: rows.offsets[slot], width: columns.length })),
      outlines("table", tables),
      outlines("precedent", selection?.tile?.reads),
      outlines("dependent", selection?.dependents),
      outlines("selected", selection ? [selection] : []),
      inSight(findings).reverse().map((finding) => outline(`mark ${finding.severity}`, finding, badge(finding.severity))),
      this.captions(sight, tiles, tables),
    ];
    const plane = document.createDocumentFragment();
    for (const made of layers.flat()) plane.append(made);
    byId("plane").replaceChildren(plane);
    const [top, left, bottom, right] = selection?.box ?? [];
    byId("rows").replaceChildren(...down.map((slot) => placed(heading(rows, slot, "⋮", String, top, bottom), { top: rows.offsets[slot] })));
    byId("columns").replaceChildren(...across.map((slot) =>
      placed(heading(columns, slot, `+${columns.lines(slot)}`, letters, left, right), { left: columns.offsets[slot], width: columns.size(slot) })));
  }

  captions(sight, tiles, tables) {
    return this.sheet.captions.flatMap(([row, column, text, setting]) => {
      const cell = cellBox(row, column);
      if (!overlap(cell, sight) || this.written.has(tileAt(tiles, row, column))) return [];
      let last = column;
      while (setting === "spill" && last < Math.min(column + LONGEST_SPILL, sight[3]) && !tileAt(tiles, row, last + 1)) last++;
      const header = tables.some((table) => table.header && overlap(table.header, cell)) ? " header" : "";
      return placed(element("div", `caption ${setting}${header}`, text), this.frame([row, column, row, last]));
    });
  }
}

/** The heading of a slot, lit where it lies between the selection's `first` and `last` lines. */
function heading(axis, slot, foldSign, spell, first, last) {
  const [start, end] = [axis.starts[slot], axis.starts[slot + 1] - 1];
  const made = element("div", "heading", start < end ? foldSign : spell(start));
  made.classList.toggle("folded", start < end);
  made.classList.toggle("within", start <= last && end >= first);
  if (start < end) made.title = `${spell(start)} to ${spell(end)}`;
  return made;
}
