// What the page says in words: the sheet list, the findings, and the details of a selection or a sheet.
// `go` takes the reader to a place, which is a sheet and perhaps a box.

const [LINKS_A_PAGE, FINDINGS_A_PAGE] = [8, 100];
const WITHHELD = "This sheet is hidden, so the report holds its outline and none of its contents.";

const soft = (text) => element("p", "soft", text);
const titled = (title, parts) => parts.length ? [element("h3", "", title), ...parts] : [];

function sheetEntry(sheet, go) {
  const failing = sheet.findings.filter(fails);
  const made = button("", () => go({ sheet }), element("span", "name", sheet.name), sheet.hidden && element("small", "", "hidden"));
  if (failing.length) made.append(badge(failing[0].severity), element("small", "", figure(failing.length)));
  made.title = sheet.name;
  return made;
}

function findingEntry(finding, go) {
  const words = element("span", "", finding.message, element("small", "", finding.rule));
  return button("entry", () => go(finding), badge(finding.severity), words);
}

function placeEntries(places, home, go) {
  return paged(places, (place) => {
    const address = element("code", "place", (place.sheet === home ? "" : place.sheet.prefix) + a1(place.box));
    const label = element("span", "soft", place.label ?? labelOf(place));
    return button("entry", () => go(place), element("span", "", address, " ", label));
  }, LINKS_A_PAGE);
}

/** The label that all the tiles of a place share. */
function labelOf({ sheet, box }) {
  const labels = new Set(sheet.tiles.filter((tile) => overlap(tile.box, box)).map((tile) => tile.label));
  return labels.size === 1 ? [...labels][0] : "";
}

function sheetDetails(book, sheet, go) {
  const entries = (flows, end) => paged(flows, (flow) =>
    button("entry", () => go({ sheet: flow[end] }), element("span", "place", flow[end].name), element("span", "soft", counted(flow.blocks, "block"))),
  LINKS_A_PAGE);
  return [
    element("h2", "", sheet.name),
    soft(sheet.withheld ? WITHHELD : "Select a block of the map to see its formula, what it can hold, and what it is linked to."),
    ...titled("Reads", entries(book.flows.filter((flow) => flow.to === sheet), "from")),
    ...titled("Read by", entries(book.flows.filter((flow) => flow.from === sheet), "to")),
  ];
}

function selectionDetails(book, { sheet, box, tile, dependents }, findings, go) {
  const unresolved = book.blocks.filter((block) => block.anywhere).length;
  const kind = !tile ? "" : tile.array ? "array formula" : tile.reads ? "formula" : tile.type === "blank" ? "" : "constant";
  const facts = [sheet.prefix + a1(box), counted(cellCount(box), "cell"), kind, !sheet.withheld && tile?.type];
  return [
    element("h2", "", tile?.label || a1(box)),
    soft(facts.filter(Boolean).join(" · ")),
    ...(sheet.withheld ? [soft(WITHHELD)] : []),
    ...(tile ? tileDetails(tile, box) : []),
    ...titled("Findings here", paged(findings.filter((finding) => overlap(finding.box, box)), (finding) => {
      const fix = finding.fix && element("small", "", "Fix: ", element("code", "", finding.fix));
      const words = element("span", "", `${finding.rule} at ${a1(finding.box)}`, fix);
      return button("entry", () => go(finding), badge(finding.severity), words);
    }, LINKS_A_PAGE)),
    ...titled("Precedents", [
      ...placeEntries(tile?.reads ?? [], sheet, go),
      ...(tile?.anywhere ? [soft("It has a reference that could not be resolved, and may read any cell.")] : []),
    ]),
    ...titled("Dependents", [
      ...(dependents.length ? placeEntries(dependents, sheet, go) : [soft("No formula is known to read it.")]),
      ...(unresolved ? [soft(`${counted(unresolved, "block")} with unresolved references may read any cell.`)] : []),
    ]),
  ];
}

function tileDetails(tile, box) {
  const value = tile.value ? [
    element("p", "value", tile.value),
    ...(tile.texts?.length ? [soft(tile.texts.join(", "))] : []),
    ...(tile.reasons ?? []).map(soft),
    ...(tile.guarded ? [soft("Its bounds are left out, because they may come from a hidden sheet.")] : []),
  ] : [];
  return [
    ...(cellCount(box) < cellCount(tile.box) ? [soft(`Part of the block ${a1(tile.box)}, which is described below.`)] : []),
    ...titled(`Formula in ${a1(cellBox(...tile.box))}`, tile.formula ? [element("code", "source", tile.formula)] : []),
    ...titled("Can hold", value),
  ];
}
