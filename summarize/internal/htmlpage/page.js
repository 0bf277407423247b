const FILES_PAGE = 200;
const FINDINGS_PAGE = 50;
const GIST_NAMES = 5;
const SHORT_TOPIC = 6;

const report = JSON.parse(byId("data").textContent);
const findings = report.topics.flatMap((topic) => topic.findings.map((finding) => Object.assign(finding, { topic })));
const filesByPath = new Map(report.files.map((file) => [file.path, file]));
for (const file of report.files) file.words = file.label.toLowerCase();
for (const finding of findings) {
  finding.words = [finding.name, finding.before, finding.after, finding.detail, finding.file, finding.topic.rule].join(" ").toLowerCase();
}

const filter = { hidden: new Set(["generator"]), words: [], module: null };

const causesOf = (file) => (file.alsoOther ? [file.cause, "other"] : [file.cause]);
const hasWords = (item) => filter.words.every((word) => item.words.includes(word));
const inModule = (file) => filter.module === null || file?.module === filter.module;
const shownOf = (shown, all) => (shown === all ? number(all) : `${number(shown)} of ${number(all)}`);

function drawToggles(box, names, counts) {
  for (const name of names.filter((name) => counts.has(name))) {
    const input = Object.assign(el("input"), { type: "checkbox", name, checked: !filter.hidden.has(name) });
    input.addEventListener("change", () => {
      if (!filter.hidden.delete(name)) filter.hidden.add(name);
      draw();
    });
    box.append(el("label", name, input, name, el("small", "", number(counts.get(name)))));
  }
}

// prose shows what stands between backticks as code.
const prose = (sentence) => sentence.split("`").map((part, i) => (i % 2 ? el("code", "", part) : part));

function drawFinding(finding) {
  const name = el("code", "", finding.name);
  const file = filesByPath.get(finding.file);
  const values = [finding.before, finding.after].filter(Boolean).join(" → ");
  const facts = [values && el("div", "facts muted", el("code", "", values)), finding.detail && el("div", "facts muted", finding.detail)];
  if (!file) return el("div", "finding", name, ...facts);
  let diff = null;
  const row = el("div", "finding", button("link", () => {
    diff?.remove();
    diff = diff ? null : row.appendChild(el("div", "card", drawDiff(file, false)));
  }, name), ...facts);
  row.firstChild.title = `Show the diff of ${file.label}`;
  return row;
}

// gist names the members that most of a topic's findings are about, or else its first few findings.
function gist(shown) {
  const repeated = [...tally(shown, (finding) => finding.member)].filter(([member, count]) => member && count > 1);
  const named = (repeated.length > 0 ? repeated : shown.map((finding) => [finding.name, 1])).slice(0, GIST_NAMES);
  const others = shown.length - named.reduce((sum, [, count]) => sum + count, 0);
  return [
    ...named.flatMap(([name, count], i) => [i > 0 && ", ", el("code", "", name), count > 1 && ` × ${number(count)}`]),
    others > 0 && ` and ${number(others)} more`,
  ];
}

function drawTopic(topic, shown) {
  const short = shown.length <= SHORT_TOPIC;
  const summary = el("summary", "",
    el("span", "badge", topic.level),
    el("strong", "", topic.headline),
    shown.length < topic.findings.length && el("small", "", ` (${number(shown.length)} shown)`),
    !short && el("p", "gist", ...gist(shown)),
    topic.advice && el("p", "muted", ...prose(topic.advice)));
  summary.title = topic.rule;
  const details = fold(`topic ${topic.level}`, summary, () => {
    const list = el("div", "findings");
    appendPaged(list, shown, FINDINGS_PAGE, drawFinding);
    return list;
  });
  details.open = topic.level === "breaking" || (short && topic.level !== "info");
  return details;
}

function drawFile(file) {
  const summary = el("summary", "",
    el("span", "", el("code", "", file.label), file.status !== "modified" && el("small", "", ` ${file.status}`),
      file.alsoOther && el("small", "", " also has unexplained code")),
    el("span", `swatch muted ${file.cause}`, file.cause),
    el("span", "plus", `+${number(file.added)}`),
    el("span", "minus", `-${number(file.removed)}`));
  return fold("file", summary, () => drawDiff(file, !filter.hidden.has("generator")));
}

function draw() {
  const matches = (finding) => hasWords(finding) && inModule(filesByPath.get(finding.file));
  const shown = findings.filter((finding) => !filter.hidden.has(finding.topic.level) && matches(finding));
  const topics = [...tally(shown, (finding) => finding.topic).keys()];
  byId("findings-count").textContent = shownOf(shown.length, findings.length);
  byId("findings").replaceChildren(...report.topics.filter((topic) => topics.includes(topic))
    .map((topic) => drawTopic(topic, topic.findings.filter(matches))));
  if (shown.length === 0) {
    byId("findings").append(el("p", "remark", findings.length ? "No finding matches the filters." : "No findings."));
  }

  // A search for a name also finds the files that its findings are in.
  const named = new Set(shown.map((finding) => finding.file));
  const files = report.files.filter((file) =>
    causesOf(file).some((cause) => !filter.hidden.has(cause)) && inModule(file) && (hasWords(file) || named.has(file.path)));
  byId("files-count").textContent = shownOf(files.length, report.files.length);
  byId("files").replaceChildren();
  appendPaged(byId("files"), files, FILES_PAGE, drawFile);
  if (files.length === 0) {
    byId("files").append(el("p", "remark", report.files.length ? "No file matches the filters." : "No file differs."));
  }
}

drawToggles(byId("levels"), [...new Set(report.topics.map((topic) => topic.level))], tally(findings, (finding) => finding.topic.level));
drawToggles(byId("causes"), CAUSES, tally(report.files.flatMap(causesOf), (cause) => cause));
drawChart(byId("chart"), report.files, (module) => {
  filter.module = module;
  draw();
});
byId("search").addEventListener("input", (event) => {
  filter.words = event.target.value.toLowerCase().split(/\s+/).filter(Boolean);
  draw();
});
draw();
