// The whole of a sheet that is larger than the window, in a strip beside it, with every finding marked.

const MARK_RADIUS = 5;
const TALLEST_SCALE = 0.25; // so that a short, wide sheet is not drawn as tall as the map

function drawOverview(map, findings) {
  const [strip, scroller] = [byId("overview"), byId("scroller")];
  strip.hidden = true;
  strip.hidden = scroller.scrollHeight <= scroller.clientHeight && scroller.scrollWidth <= scroller.clientWidth;
  if (strip.hidden) return;
  placed(strip, { maxHeight: scroller.scrollHeight * TALLEST_SCALE });
  const canvas = strip.querySelector("canvas");
  [canvas.width, canvas.height] = [strip.clientWidth * devicePixelRatio, strip.clientHeight * devicePixelRatio];
  const [across, down] = [canvas.width / scroller.scrollWidth, canvas.height / scroller.scrollHeight];
  const corner = byId("corner");
  const [marginLeft, marginTop] = [corner.offsetWidth, corner.offsetHeight];
  const scaled = (box) => {
    const { left, top, width, height } = map.frame(box);
    return [(left + marginLeft) * across, (top + marginTop) * down, width * across, height * down];
  };
  const pen = canvas.getContext("2d");
  for (const tile of map.sheet.tiles) {
    pen.fillStyle = fillOf(tileClasses(tile));
    pen.fillRect(...scaled(tile.box));
  }
  const radius = MARK_RADIUS * devicePixelRatio;
  pen.strokeStyle = "#fff";
  for (const finding of findings.filter(fails).reverse()) {
    const [left, top, width, height] = scaled(finding.box);
    const [x, y] = [left + width / 2, top + height / 2];
    pen.fillStyle = fillOf(`badge ${finding.severity}`);
    pen.beginPath();
    pen.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, finding.severity === "error" ? 0 : radius);
    pen.fill();
    pen.stroke();
  }
}

const fills = new Map();

/** The colour that the style sheet gives to some classes. */
function fillOf(classes) {
  if (!fills.has(classes)) {
    const sample = document.body.appendChild(element("i", classes));
    fills.set(classes, getComputedStyle(sample).backgroundColor);
    sample.remove();
  }
  return fills.get(classes);
}

function drawOverviewWindow() {
  const [strip, scroller] = [byId("overview"), byId("scroller")];
  const [across, down] = [strip.clientWidth / scroller.scrollWidth, strip.clientHeight / scroller.scrollHeight];
  placed(byId("window"), {
    left: scroller.scrollLeft * across,
    top: scroller.scrollTop * down,
    width: scroller.clientWidth * across,
    height: scroller.clientHeight * down,
  });
}

function followPointer(event) {
  if (!event.buttons) return;
  const [strip, scroller] = [byId("overview"), byId("scroller")];
  const { left, top, width, height } = strip.getBoundingClientRect();
  scroller.scrollLeft = (event.clientX - left) / width * scroller.scrollWidth - scroller.clientWidth / 2;
  scroller.scrollTop = (event.clientY - top) / height * scroller.scrollHeight - scroller.clientHeight / 2;
}
