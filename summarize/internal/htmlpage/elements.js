const CAUSES = ["api", "other", "docs", "metadata", "generator"];

const byId = (id) => document.getElementById(id);
const number = new Intl.NumberFormat("en").format;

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

// appendPaged draws a page of items at a time, which keeps the document small however long the list is.
function appendPaged(parent, items, pageSize, draw, from = 0) {
  const to = Math.min(from + pageSize, items.length);
  for (let i = from; i < to; i++) parent.append(draw(items[i], i));
  if (to === items.length) return;
  const more = button("more", () => {
    more.remove();
    appendPaged(parent, items, pageSize * 2, draw, to);
  }, `Show more (${number(items.length - to)} left)`);
  parent.append(more);
}

// fold draws its content when it is first opened.
function fold(className, summary, drawContent) {
  const details = el("details", className, summary);
  details.addEventListener("toggle", () => details.append(drawContent()), { once: true });
  return details;
}

// tally sums a weight for each key, largest first.
function tally(items, keyOf, weightOf = () => 1) {
  const sums = new Map();
  for (const item of items) sums.set(keyOf(item), (sums.get(keyOf(item)) ?? 0) + weightOf(item));
  return new Map([...sums].sort((a, b) => b[1] - a[1]));
}
