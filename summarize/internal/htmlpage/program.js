const USES_PAGE = 20;

function drawUse(use) {
  const finding = findingsById.get(use.finding);
  // The use starts at a name, a quoted key, or else some one character.
  const [marked] = /^(?:[\p{L}\p{N}_]+|"[^"]*"|'[^']*'|.?)/u.exec(use.from);
  const codeLine = (className, sign, ...content) => el("div", `line plain ${className}`, el("span", "sign", sign), el("span", "code", ...content));
  const source = codeLine(use.suggestion ? "remove" : "kept", use.suggestion && "-", use.before, el("mark", "", marked), use.from.slice(marked.length));
  const values = valuesOf(finding);
  const advice = el("div", "muted", values && el("code", "", `${values}. `), finding.detail && `${finding.detail} `, ...sentence(finding.rule.adviceForOne), use.caution && ` ${use.caution}`,
    use.suggestion && (use.fixable ? el("span", "", " ", el("code", "", "--fix"), " makes this edit.") : " The edit is only a suggestion."));
  return el("div", `use ${use.outcome === "breaks" ? "breaking" : "warning"}`,
    el("div", "about",
      el("div", "", el("span", "badge", use.outcome), el("strong", "", el("code", "", use.place)), ` ${finding.rule.summary}: `,
        jumpLink({ finding: finding.id }, nameCode(dotted(finding) + (finding.renamed ?? ""))), " ", replacementBadge(finding)),
      advice),
    use.before + use.from && source,
    use.suggestion && codeLine("add", "+", use.suggestion));
}

function addProgram() {
  const { uses = [], gaps = [], projects, mends, only } = report.program;
  for (const [id, n] of tally(uses, (use) => use.finding)) findingsById.get(id).uses = n;
  const [useList, gapList] = [el("div"), el("div")];
  drawPaged(useList, uses, USES_PAGE, drawUse);
  drawPaged(gapList, gaps, USES_PAGE, (gap) => el("div", "use info",
    el("div", "about", el("span", "badge", "not followed"), el("strong", "", el("code", "", gap.place)), ` ${gap.reason}`)));
  byId("program").append(useList, gapList, el("p", "remark", ...sentence([mends, projects].join(" ").trim())));
  byId("program-section").hidden = uses.length + gaps.length === 0;
  for (const section of document.querySelectorAll(".about-files")) section.hidden = only;
}
