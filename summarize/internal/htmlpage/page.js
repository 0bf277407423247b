// What the lists and the chart were last drawn for. Drawing them again would take the focus out of them.
const drawnFor = { lists: null, chart: null };

// draw makes the page show what the address says.
function draw() {
  state = readAddress();
  drawFilters();
  const lists = addressOf({ q: state.q, hide: state.hide, module: state.module, by: state.by });
  if (drawnFor.lists !== lists) {
    drawnFor.lists = lists;
    const filtered = applyFilters();
    drawFindings(filtered.findings.shown);
    drawFiles(filtered.files.shown);
    drawCounts("findings", "finding", filtered.findings, "No findings.");
    drawCounts("files", "file", filtered.files, "No file differs.");
  }
  const chart = report.causes.filter((cause) => state.hide.has(cause)).join();
  if (drawnFor.chart !== chart) {
    drawnFor.chart = chart;
    drawChart();
  }
  syncChart();
  findingRows().forEach(syncFindingRow);
  fileRows.forEach(syncFileRow);
}

// redraw also brings in the open rows that lie behind "Show more" or in a closed group.
function redraw() {
  drawnFor.lists = null;
  draw();
}

// unhide switches off the filters that hide the target, which a link must get past.
function unhide(item, kind, names) {
  const target = { file: state.file, finding: state.finding };
  const isShown = () => applyFilters()[kind].shown.includes(item);
  if (!isShown()) go({ ...target, hide: new Set([...state.hide].filter((name) => !names.includes(name))) }, { replace: true });
  if (!isShown()) go({ ...target, q: "", module: "" }, { replace: true });
}

// showTarget scrolls to the finding or file that the address names, and gives it the focus.
async function showTarget() {
  const [file, finding] = [filesByPath.get(state.file), findingsById.get(state.finding)];
  if (!file && !finding) return;
  if (file) unhide(file, "files", [...causesOf(file), ...levelsOf(file)]);
  else unhide(finding, "findings", [finding.rule.level]);
  redraw();
  const row = file ? fileRow(file) : findingRows().find((row) => row.finding === finding && row.element.isConnected);
  // Open rows above it grow as their lines arrive.
  await Promise.all([...fileRows.values(), ...findingRows()].map((other) => other.drawn));
  const line = file && row.element.querySelector(".target");
  focusOn(line || row.element, { preventScroll: true });
  (line || row.element).scrollIntoView({ block: line ? "center" : "start" });
}

if (report.program) addProgram();
addFilesToCheck();
addFilters();
// The style sheet keeps targets and the focus clear of the sticky bar by its height.
const bar = document.querySelector("nav");
const measureBar = () => document.body.style.setProperty("--bar", getComputedStyle(bar).position === "sticky" ? `${bar.offsetHeight}px` : "0px");
new ResizeObserver(measureBar).observe(bar);
addEventListener("popstate", (event) => {
  redraw();
  // For a step that we made, the browser restores the scrolling.
  if (!event.state) showTarget();
});
draw();
measureBar();
showTarget();
