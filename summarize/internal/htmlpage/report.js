const report = JSON.parse(byId("data").textContent);
const findings = report.rules.flatMap((rule) => rule.findings.map((finding) => Object.assign(finding, { rule })));
const findingsById = new Map(findings.map((finding) => [finding.id, finding]));
const filesByPath = new Map(report.files.map((file) => [file.path, file]));
const filesByOldPath = new Map(report.files.map((file) => [file.oldPath ?? file.path, file]));

const dotted = (named) => [named.owner, named.member].filter(Boolean).join(".");
// pathsOf returns a finding's names from the resources and functions that it concerns.
const pathsOf = (finding) => finding.paths ?? [finding];
const causesOf = (file) => (file.alsoOther ? [file.cause, "other"] : [file.cause]);

// searchable drops case and underscores, so that diskSize finds disk_size.
const searchable = (...texts) => texts.join(" ").toLowerCase().replaceAll("_", "");

for (const file of report.files) {
  file.findings = [];
  file.words = searchable(file.label, file.path, file.oldPath, file.path.replaceAll("/", "."));
}
for (const finding of findings) {
  const { renamed, before, after, detail, spellings, rule } = finding;
  finding.words = searchable(dotted(finding), ...pathsOf(finding).map(dotted), renamed, before, after, detail, spellings, finding.file, rule.id);
  // The first of these is where the finding's lines are.
  const files = [filesByPath.get(finding.new?.file), filesByOldPath.get(finding.old?.file), filesByPath.get(finding.file)];
  finding.files = [...new Set(files.filter(Boolean))];
  for (const file of finding.files) file.findings.push(finding);
}
