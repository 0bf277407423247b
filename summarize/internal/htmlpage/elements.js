const byId = (id) => document.getElementById(id);
const number = new Intl.NumberFormat("en").format;
const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

// Strings among the children become text nodes, so nothing from a report is ever read as markup.
function el(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

function button(className, onClick, ...children) {
  const element = el("button", className, ...children);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

// sentence shows what stands between backticks as code.
const sentence = (text) => text.split("`").map((part, i) => (i % 2 ? el("code", "", part) : part));

// nameCode shows a dotted name, which a narrow screen may break after any dot.
const nameCode = (name) => el("code", "", ...name.split(/(?<=\.)/).flatMap((part) => [part, el("wbr")]));

const commaList = (items) => items.flatMap((item, i) => (i > 0 ? [", ", item] : [item]));

// focusOn moves the keyboard's focus to an element, or to the first control in it.
function focusOn(element, options) {
  const control = element.matches("a, button") ? element : element.querySelector("summary, a, button") ?? element;
  if (control.tabIndex < 0) control.tabIndex = -1;
  control.focus(options);
}

const pageLengths = new WeakMap();

// drawPaged fills a list with its first items and a button for more, which keeps the document small
// however long the list is. A list keeps its length when it is drawn again. Pinned items are always drawn.
function drawPaged(list, items, pageSize, drawItem, isPinned = () => false) {
  const length = pageLengths.get(list) ?? pageSize;
  const shown = items.filter((item, i) => i < length || isPinned(item));
  list.replaceChildren();
  for (const item of shown) list.append(drawItem(item));
  if (shown.length === items.length) return;
  list.append(button("more", () => {
    pageLengths.set(list, 2 * length + pageSize);
    drawPaged(list, items, pageSize, drawItem, isPinned);
    focusOn(list.children[length]);
  }, `Show more (${number(items.length - shown.length)} left)`));
}

// tally sums a weight for each key, largest first.
function tally(items, keyOf, weightOf = () => 1) {
  const sums = new Map();
  for (const item of items) sums.set(keyOf(item), (sums.get(keyOf(item)) ?? 0) + weightOf(item));
  return new Map([...sums].sort((a, b) => b[1] - a[1]));
}

// remember returns the map's value for a key, and makes it the first time.
function remember(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}
