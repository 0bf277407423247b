const FILES_PAGE = 200;
const NAMED_TO_CHECK = 10;

// A file's row is made once and kept, so that its diff stays as it is when a filter changes.
const fileRows = new Map();

function fileRow(file) {
  return remember(fileRows, file.path, () => {
    const summary = el("summary", "",
      el("span", "", el("code", "", file.label), file.status !== "modified" && el("small", "", ` ${file.status}`),
        file.alsoOther && el("small", "", " also has unexplained code")),
      el("span", `swatch muted ${file.cause}`, file.cause),
      el("span", "plus", `+${number(file.added)}`),
      el("span", "minus", `-${number(file.removed)}`));
    const element = el("details", "file", summary, el("div"));
    summary.addEventListener("click", (event) => {
      event.preventDefault();
      toggle("file", file.path);
      // Its name may have stuck to the top of the screen, far below where the closed row is.
      if (!element.open) summary.scrollIntoView({ block: "nearest" });
    });
    return { file, element };
  });
}

// rangesIn returns those of a finding's lines that are in a file.
function rangesIn(file, finding) {
  return {
    old: finding?.old?.file === (file.oldPath ?? file.path) ? finding.old : undefined,
    new: finding?.new?.file === file.path ? finding.new : undefined,
  };
}

// syncFileRow opens or closes a row as the address says. row.drawn settles when its diff is there.
function syncFileRow(row) {
  row.element.open = isOpen(row.file.path);
  if (!row.element.open) return;
  if (state.file === row.file.path) row.marked = state.finding;
  const withNoise = Boolean(row.file.quiet) && !state.hide.has("generator");
  const view = `${withNoise} ${row.marked ?? ""}`;
  if (row.view === view) return;
  row.view = view;
  row.drawn = drawDiff(row.file, withNoise, rangesIn(row.file, findingsById.get(row.marked))).then((diff) => {
    if (row.view === view) row.element.lastChild.replaceWith(diff);
  });
}

function drawFiles(files) {
  drawPaged(byId("files"), files, FILES_PAGE, (file) => fileRow(file).element, (file) => isOpen(file.path));
}

// addFilesToCheck names, below the verdict, the files with changes that no finding explains.
function addFilesToCheck() {
  const files = report.files.filter((file) => causesOf(file).includes("other"));
  if (files.length === 0) return;
  const links = files.slice(0, NAMED_TO_CHECK).map((file) => jumpLink({ file: file.path }, el("code", "", file.label)));
  if (files.length > NAMED_TO_CHECK) {
    const onlyThose = { hide: new Set(report.causes.filter((cause) => cause !== "other")), q: "", module: "" };
    links.push(link(onlyThose, () => {
      go(onlyThose);
      focusOn(byId("files"));
    }, `and ${number(files.length - NAMED_TO_CHECK)} more`));
  }
  byId("to-check").append(el("strong", "", "Check by hand: "), ...commaList(links));
  byId("to-check").hidden = false;
}
