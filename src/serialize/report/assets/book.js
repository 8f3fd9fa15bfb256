// The data that data.py wrote, and the questions that the page asks of it. A box is [top, left, bottom, right].

const SEVERITIES = ["error", "warning", "info"];
const [LAST_ROW, LAST_COLUMN] = [1048576, 16384];

async function readBook(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const book = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  for (const sheet of book.sheets) {
    sheet.findings = [];
    for (const tile of sheet.tiles) {
      tile.sheet = sheet;
      tile.reads &&= tile.reads.map(([index, box]) => ({ sheet: book.sheets[index], box }));
    }
  }
  book.findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  for (const finding of book.findings) {
    finding.sheet = book.sheets[finding.sheet];
    finding.sheet.findings.push(finding);
  }
  book.flows = book.flows.map(([from, to, blocks]) => ({ from: book.sheets[from], to: book.sheets[to], blocks }));
  book.blocks = book.sheets.flatMap((sheet) => sheet.tiles.filter((tile) => tile.reads));
  return book;
}

const fails = (finding) => finding.severity !== "info";
const overlap = (a, b) => a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
const cellBox = (row, column) => [row, column, row, column];
const cellCount = ([top, left, bottom, right]) => (bottom - top + 1) * (right - left + 1);
const letters = (column) => column ? letters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + (column - 1) % 26) : "";

function a1([top, left, bottom, right]) {
  if (top === 1 && bottom === LAST_ROW) return `${letters(left)}:${letters(right)}`;
  if (left === 1 && right === LAST_COLUMN) return `${top}:${bottom}`;
  return letters(left) + top + (top === bottom && left === right ? "" : `:${letters(right)}${bottom}`);
}

/** The uppermost of the tiles that hold a cell. */
function tileAt(tiles, row, column) {
  const cell = cellBox(row, column);
  return tiles.findLast((tile) => overlap(tile.box, cell));
}

/** The blocks that read some of a place, which is a sheet and a box. */
const dependentsOf = (book, { sheet, box }) =>
  book.blocks.filter((block) => block.reads.some((read) => read.sheet === sheet && overlap(read.box, box)));

/** The one tile that holds all of a place, if there is one. */
function tileAround({ sheet, box }) {
  const holds = (outer) => outer[0] <= box[0] && outer[1] <= box[1] && outer[2] >= box[2] && outer[3] >= box[3];
  return sheet.tiles.findLast((tile) => holds(tile.box));
}
