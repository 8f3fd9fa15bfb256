// Making elements. Whatever comes from a workbook enters the page here, as a text node and never as markup.

const byId = (id) => document.getElementById(id);

function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children.filter(Boolean));
  return made;
}

function button(classes, onClick, ...children) {
  const made = element("button", classes, ...children);
  made.addEventListener("click", onClick);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Gives an element lengths such as `left` and `width`, in pixels. */
function placed(made, frame) {
  for (const [side, pixels] of Object.entries(frame)) made.style[side] = `${pixels}px`;
  return made;
}

/** The first items of a list as elements, and a button that adds as many again. */
function paged(items, make, pageSize) {
  const page = items.slice(0, pageSize).map(make);
  const rest = items.slice(pageSize);
  if (!rest.length) return page;
  const more = button("more", () => {
    const next = paged(rest, make, pageSize * 2);
    more.replaceWith(...next);
    next[0].focus();
  }, `${figure(rest.length)} more…`);
  return [...page, more];
}

const badge = (severity) => element("b", `badge ${severity}`);
const figure = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
