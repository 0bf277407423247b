// The address holds all that a reader has chosen, so that a link, a reload and Back show the same page:
//
//   q, hide, module   the filters        by     how findings are grouped
//   finding, file     the target         open   the other findings and files that are open
//
// With both a finding and a file, the target is that finding's lines in the file.
const DEFAULT_HIDDEN = "generator";

let state;

function readAddress() {
  const params = new URLSearchParams(location.hash.slice(1));
  const text = (name) => params.get(name) ?? "";
  return {
    q: text("q"), module: text("module"), by: text("by"), finding: text("finding"), file: text("file"),
    hide: new Set((params.get("hide") ?? DEFAULT_HIDDEN).split(",").filter(Boolean)),
    open: new Set(params.getAll("open")),
  };
}

function addressOf(choices) {
  const pairs = ["file", "finding", "q", "module", "by"].filter((name) => choices[name]).map((name) => [name, choices[name]]);
  const hidden = choices.hide ? [...choices.hide].sort().join(",") : DEFAULT_HIDDEN;
  if (hidden !== DEFAULT_HIDDEN) pairs.push(["hide", hidden]);
  for (const id of choices.open ?? []) pairs.push(["open", id]);
  // These three are safe in a fragment, and a link reads better with them.
  return `#${new URLSearchParams(pairs)}`.replace(/%(2F|3A|2C)/g, decodeURIComponent);
}

const targetOf = (choices) => choices.file || choices.finding;
const isOpen = (id) => id === targetOf(state) || state.open.has(id);
const openIds = () => new Set([...state.open, targetOf(state)].filter(Boolean));

// go makes a step in the browser's history, or corrects the present one. The old target stays open.
function go(changes, { replace = false } = {}) {
  const next = { ...state, finding: "", file: "", open: openIds(), ...changes };
  next.open.delete(targetOf(next));
  history[replace ? "replaceState" : "pushState"]("drawn", "", new URL(addressOf(next), location.href));
  draw();
}

// toggle opens or closes a finding or a file. kind is "finding" or "file".
function toggle(kind, id) {
  const open = openIds();
  go(open.delete(id) ? { open } : { [kind]: id });
}

// link leads to a target. A plain click keeps the reader's filters and open diffs; the copied address has only the target.
function link(target, onClick, ...children) {
  const anchor = el("a", "link", ...children);
  anchor.href = addressOf(target);
  anchor.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    onClick();
  });
  return anchor;
}

const jumpLink = (target, ...children) => link(target, () => {
  go(target);
  showTarget();
}, ...children);
