// searchWords returns what a match must hold. Programs import a package under any name, as in
// gcp.compute.Disk, so a dotted word that is nowhere is tried without its first part.
function searchWords() {
  const isSomewhere = (word) => findings.some((finding) => finding.words.includes(word)) || report.files.some((file) => file.words.includes(word));
  const withoutAlias = (word) => (word.includes(".") && !isSomewhere(word) ? word.slice(word.indexOf(".") + 1) || word : word);
  return searchable(state.q).split(/[\s()=]+/).filter(Boolean).map(withoutAlias);
}

const inModule = (file) => !state.module || file?.module === state.module;
const passesFindingFilters = (finding) => !state.hide.has(finding.rule.level) && (!state.module || finding.files.some(inModule));

// levelsOf returns the levels that keep a file in the list. A file with no finding goes with the
// least severe level. Files to check by hand and the generator's are chosen by their cause alone.
function levelsOf(file) {
  if (causesOf(file).includes("other") || file.cause === "generator") return [];
  return file.findings.length > 0 ? file.findings.map((finding) => finding.rule.level) : report.levels.slice(-1);
}

function passesFileFilters(file) {
  const anyShown = (names) => names.length === 0 || names.some((name) => !state.hide.has(name));
  return inModule(file) && anyShown(causesOf(file)) && anyShown(levelsOf(file));
}

// applyFilters returns, for findings and for files, those that match the search and those of them that are shown.
function applyFilters() {
  const words = searchWords();
  const hasWords = (item) => words.every((word) => item.words.includes(word));
  const matchingFindings = findings.filter(hasWords);
  const matchingFiles = report.files.filter((file) => hasWords(file) || file.findings.some(hasWords));
  return {
    findings: { all: findings, matching: matchingFindings, shown: matchingFindings.filter(passesFindingFilters) },
    files: { all: report.files, matching: matchingFiles, shown: matchingFiles.filter(passesFileFilters) },
  };
}

// drawCounts says how many of a list's items are shown, and whether a filter hides what the search found.
function drawCounts(id, noun, { all, matching, shown }, none) {
  byId(`${id}-count`).textContent = shown.length === all.length ? number(all.length) : `${number(shown.length)} of ${number(all.length)}`;
  const hidden = matching.length - shown.length;
  const note = byId(`${id}-note`);
  if (state.q && hidden > 0) {
    note.replaceChildren(`The filters hide ${count(hidden, `matching ${noun}`)}. `, button("link", () => {
      go({ hide: new Set(), module: "" });
      focusOn(byId(id));
    }, "Show all matches"));
  } else if (shown.length === 0) {
    note.replaceChildren(all.length > 0 ? `No ${noun} matches the filters.` : none);
  } else {
    note.replaceChildren();
  }
}

function addCheckboxes(box, names, counts) {
  for (const name of names.filter((name) => counts.has(name))) {
    // Without autocomplete off, a browser restores the ticks by position after Back, against the address.
    const input = Object.assign(el("input"), { type: "checkbox", name, autocomplete: "off" });
    input.addEventListener("change", () => {
      const hide = new Set(state.hide);
      hide[input.checked ? "delete" : "add"](name);
      go({ hide });
    });
    box.append(el("label", `chip ${name}`, input, name, el("small", "", number(counts.get(name)))));
  }
}

function addFilters() {
  addCheckboxes(byId("levels"), report.levels, tally(findings, (finding) => finding.rule.level));
  const causes = tally(report.files.flatMap(causesOf), (cause) => cause);
  if (!causes.has("generator") && report.files.some((file) => file.noise > 0)) causes.set("generator", 0);
  addCheckboxes(byId("causes"), report.causes, causes);
  // One search is one step in the history, however many keys it takes.
  let searchAddress = null;
  byId("search").addEventListener("input", (event) => {
    go({ q: event.target.value }, { replace: searchAddress === location.hash });
    searchAddress = location.hash;
  });
  byId("module").addEventListener("click", () => {
    go({ module: "" });
    byId("search").focus();
  });
  byId("grouping").addEventListener("click", () => go({ by: state.by ? "" : "resource" }));
}

function drawFilters() {
  for (const input of document.querySelectorAll("nav [type=checkbox]")) input.checked = !state.hide.has(input.name);
  if (byId("search").value !== state.q) byId("search").value = state.q;
  Object.assign(byId("module"), { hidden: !state.module, textContent: `${state.module} ✕`, ariaLabel: `Show all modules, not only ${state.module}` });
  Object.assign(byId("grouping"), { hidden: findings.length < 2, textContent: state.by ? "Group by rule" : "Group by resource" });
}
