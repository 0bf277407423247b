const GROUPS_PAGE = 60;
const FINDINGS_PAGE = 50;
const GIST_NAMES = 5;
const SHORT_GROUP = 6;

// Groups and their rows are made once and kept, so that what is open stays so when a filter changes.
const groupViews = new Map();
const unpackedExcerpts = new Map();

const valuesOf = (finding) => [finding.before, finding.after].filter(Boolean).join(" → ");

// findingFacts returns what a finding adds to its name.
function findingFacts(finding) {
  const values = valuesOf(finding);
  return [values && el("div", "facts muted", el("code", "", values)), finding.detail && el("div", "facts muted", finding.detail)];
}

const replacementBadge = (finding) => finding.mayReplace && el("span", "badge breaking", "may replace");

function findingRow(finding, name, label) {
  const opener = link({ finding: finding.id }, () => toggle("finding", finding.id), nameCode(name + (finding.renamed ?? "")));
  opener.title = dotted(finding);
  const others = !label && finding.paths?.length > 1 && el("small", "", ` and ${count(finding.paths.length - 1, "other path")} to ${finding.owner}`);
  const uses = finding.uses && el("span", "badge api", `${count(finding.uses, "use")} in your program`);
  const element = el("div", "finding", el("div", "about", el("div", "", label, opener, others, " ", replacementBadge(finding), uses), ...findingFacts(finding)), el("div"));
  return { finding, element, opener };
}

// drawExcerpt returns a finding's lines under their file's name, or else the file's whole diff.
async function drawExcerpt(finding) {
  const [file] = finding.files;
  const paths = [...new Set([finding.old?.file, finding.new?.file].filter(Boolean))];
  const heading = el("div", "file-name", el("code", "", paths.join(" → ") || finding.file),
    file && jumpLink({ file: file.path, finding: finding.id }, "Whole diff"));
  let body = el("p", "remark", "This finding has no lines to show.");
  if (finding.excerpt) {
    const [pack, index] = finding.excerpt;
    const excerpts = remember(unpackedExcerpts, pack, () => unpack(report.excerpts[pack]));
    body = await excerpts.then((all) => el("div", "diff", drawLines(all[index], finding)), cannotUnpack);
  } else if (file) {
    body = await drawDiff(file, false, rangesIn(file, finding));
  }
  return el("div", "excerpt", heading, body);
}

// syncFindingRow opens or closes a row as the address says. row.drawn settles when its lines are there.
function syncFindingRow(row) {
  const open = isOpen(row.finding.id);
  const panel = row.element.lastChild;
  row.opener.ariaExpanded = String(open);
  panel.hidden = !open;
  if (open) row.drawn ??= drawExcerpt(row.finding).then((excerpt) => panel.append(excerpt));
}

// gist names the members that most of a group's findings are about, or else its first few findings.
function gist(items) {
  const repeated = [...tally(items, (item) => pathsOf(item.finding)[0].member)].filter(([member, n]) => member && n > 1);
  const named = (repeated.length > 0 ? repeated : items.map((item) => [item.name, 1])).slice(0, GIST_NAMES);
  const others = items.length - named.reduce((sum, [, n]) => sum + n, 0);
  return [
    ...commaList(named.map(([name, n]) => el("span", "", nameCode(name), n > 1 && ` × ${number(n)}`))),
    others > 0 && ` and ${number(others)} more`,
  ];
}

function groupsByRule(shown) {
  return [...Map.groupBy(shown, (finding) => finding.rule)].map(([rule, ofRule]) => ({
    key: rule, level: rule.level, risky: rule.risky,
    title: [el("strong", "", rule.headline), ofRule.length < rule.findings.length && el("small", "", ` (${number(ofRule.length)} shown)`)],
    advice: rule.advice,
    items: ofRule.map((finding) => ({ finding, name: dotted(pathsOf(finding)[0]) })),
  }));
}

// groupsByResource puts the resources with a risky finding first, and then goes by level and name.
function groupsByResource(shown) {
  const items = shown.flatMap((finding) => pathsOf(finding).map((path) => ({
    finding, owner: path.owner, name: path.member ?? path.owner,
    label: () => el("span", `kind ${finding.rule.level}`, `${finding.rule.summary}: `),
  })));
  const rank = (level) => report.levels.indexOf(level);
  const groups = [...Map.groupBy(items, (item) => item.owner)].map(([owner, ofOwner]) => ({
    key: owner, items: ofOwner,
    level: report.levels.find((level) => ofOwner.some((item) => item.finding.rule.level === level)),
    risky: ofOwner.some((item) => item.finding.rule.risky),
    title: [el("strong", "", el("code", "", owner)), el("small", "", ` ${count(ofOwner.length, "finding")}`)],
  }));
  return groups.sort((a, b) => b.risky - a.risky || rank(a.level) - rank(b.level) || (a.key < b.key ? -1 : 1));
}

function newGroupView(group) {
  const view = { element: el("details", "", el("summary"), el("div", "findings")), rows: new Map() };
  const needsAction = group.level === "breaking" || (group.items.length <= SHORT_GROUP && group.level !== "info");
  view.element.open = group.risky || (needsAction && !report.large && !report.program);
  view.element.addEventListener("toggle", () => view.stale && drawRows(view));
  return view;
}

// drawRows leaves a closed group for when it is opened.
function drawRows(view) {
  view.stale = !view.element.open;
  if (view.stale) return;
  drawPaged(view.element.lastChild, view.items, FINDINGS_PAGE, ({ finding, name, label }) => {
    const row = remember(view.rows, finding, () => findingRow(finding, name, label?.()));
    syncFindingRow(row);
    return row.element;
  }, (item) => isOpen(item.finding.id));
}

function drawGroup(group, openAll) {
  const view = remember(groupViews, group.key, () => newGroupView(group));
  view.items = group.items;
  view.element.className = `group ${group.level}`;
  view.element.firstChild.replaceChildren(...el("div", "",
    el("span", "badge", group.level), ...group.title,
    el("p", "gist", ...gist(group.items)),
    group.advice && el("p", "muted", ...sentence(group.advice))).childNodes);
  if (openAll || hasOpenFinding(group)) view.element.open = true;
  drawRows(view);
  return view.element;
}

const hasOpenFinding = (group) => group.items.some((item) => isOpen(item.finding.id));

function drawFindings(shown) {
  const groups = state.by ? groupsByResource(shown) : groupsByRule(shown);
  const openAll = Boolean(state.q) && shown.length <= FINDINGS_PAGE;
  drawPaged(byId("findings"), groups, GROUPS_PAGE, (group) => drawGroup(group, openAll), hasOpenFinding);
}

const findingRows = () => [...groupViews.values()].flatMap((view) => [...view.rows.values()]);
