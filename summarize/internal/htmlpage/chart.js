const CHART_PAGE = 10;

// drawChart ranks the modules by their changed lines of the causes that are switched on.
function drawChart() {
  const shares = report.files.flatMap((file) => [
    { module: file.module, cause: causesOf(file).find((cause) => !state.hide.has(cause)), lines: file.added + file.removed - file.noise },
    { module: file.module, cause: state.hide.has("generator") ? undefined : "generator", lines: file.noise },
  ]).filter((share) => share.cause && share.lines > 0);
  const totals = [...tally(shares, (share) => share.module, (share) => share.lines)];
  if (totals.length === 0) {
    const any = report.files.some((file) => file.added + file.removed > 0);
    byId("chart").replaceChildren(el("p", "remark", any ? "No changed lines of these causes." : "No changed lines."));
    return;
  }
  const parts = tally(shares, (share) => `${share.cause}/${share.module}`, (share) => share.lines);
  const bars = el("div");
  drawPaged(bars, totals, CHART_PAGE, ([module, lines]) => {
    const track = el("span", "track");
    for (const cause of report.causes) {
      const part = parts.get(`${cause}/${module}`);
      if (!part) continue;
      const segment = el("span", cause);
      segment.style.width = `${(100 * part) / totals[0][1]}%`;
      segment.title = `${cause}: ${number(part)} lines`;
      track.append(segment);
    }
    const bar = button("bar", () => go({ module: state.module === module ? "" : module }), el("code", "", module), track, el("small", "", number(lines)));
    return Object.assign(bar, { title: module, ariaPressed: String(state.module === module) });
  });
  const causes = report.causes.filter((cause) => shares.some((share) => share.cause === cause));
  byId("chart").replaceChildren(bars, el("p", "key muted", ...causes.map((cause) => el("span", `swatch ${cause}`, cause))));
}

function syncChart() {
  for (const bar of document.querySelectorAll(".bar")) bar.ariaPressed = String(bar.title === state.module);
}
