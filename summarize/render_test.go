package summarize

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/summarize/internal/htmlpage"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

func findingOf(rule rules.ID, owner, member string) Change {
	return Change{Rule: string(rule), Level: Level(rules.Get(rule).Level), Owner: owner, Member: member}
}

func markdownOf(t *testing.T, r *Report, options MarkdownOptions) string {
	t.Helper()
	var out strings.Builder
	if err := r.WriteMarkdown(&out, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func textOf(t *testing.T, r *Report, color bool) string {
	t.Helper()
	var out strings.Builder
	if err := r.WriteText(&out, color); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestEveryRuleHasAPhrase(t *testing.T) {
	for _, rule := range rules.Table {
		if _, ok := phrases[rule.ID]; !ok {
			t.Errorf("add %s to phrases", rule.ID)
		}
	}
}

func TestHeadlines(t *testing.T) {
	for rule, want := range map[rules.ID]string{
		rules.InputRemoved:      "1 input was removed, 1,200 inputs were removed",
		rules.InputNowReplaces:  "1 input now forces replacement, 1,200 inputs now force replacement",
		rules.AliasAdded:        "1 new alias, 1,200 new aliases",
		rules.NowSecret:         "1 property is now secret, 1,200 properties are now secret",
		rules.OutputTypeChanged: "1 output has a new type, 1,200 outputs have a new type",
	} {
		if got := phrases[rule].headline(1) + ", " + phrases[rule].headline(1200); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestVerdict(t *testing.T) {
	one := func(rule rules.ID) []Change { return []Change{findingOf(rule, "A", "b")} }
	for want, report := range map[string]Report{
		"No changes to the Python SDK.":                 {Bump: BumpNone},
		"No API changes. Suggested bump: patch.":        {Bump: BumpPatch, Files: []File{{Cause: CauseDocs}}},
		"No breaking changes.":                          {Files: []File{{Cause: CauseAPI}}},
		"No breaking changes, 1 harmless change.":       {Changes: one(rules.InputNowOptional)},
		"No breaking changes, 1 warning.":               {Changes: one(rules.NowSecret)},
		"1 breaking change. Suggested bump: major.":     {Bump: BumpMajor, Changes: one(rules.InputRemoved)},
		"No breaking changes, 1 file to check by hand.": {Files: []File{{Cause: CauseOther}}},
	} {
		if got := report.Verdict(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func foldingReport() *Report {
	flip := findingOf(rules.ListBecameSingle, "Cert", "subjects")
	flip.NewMember, flip.Before, flip.After = "subject", "Sequence[Subjects]", "Subject"
	r := &Report{
		OldVersion: "1.0.0", NewVersion: "1.1.0", Bump: BumpMajor, HiddenBreak: true, Changes: []Change{flip},
		Files: []File{{Path: "cloud/cert.py", Added: 3, Removed: 2, Cause: CauseAPI}, {Path: "cloud/util.py", Added: 1, Cause: CauseOther}},
	}
	for i := range 9 {
		r.Changes = append(r.Changes, findingOf(rules.OutputNowOptional, fmt.Sprint("R", i), "region"))
	}
	r.Changes = append(r.Changes, findingOf(rules.OutputNowOptional, "Ip", "zone"))
	for _, owner := range []string{"Domain", "get_domain"} {
		r.Changes = append(r.Changes, findingOf(rules.OutputAdded, owner, "spf"), findingOf(rules.OutputAdded, owner, "dkim"))
	}
	r.Changes = append(r.Changes, findingOf(rules.InputNowOptional, "Ip", "name"))
	return r
}

func TestMarkdownFoldsFindings(t *testing.T) {
	want := strings.ReplaceAll(`**1 breaking change, 10 warnings, 4 additions, 1 file to check by hand. Suggested bump: major.**

2 files, +4 -2: 1 with API changes, 1 with unexplained code changes.

> [!WARNING]
> The upstream's version number (1.0.0 → 1.1.0) does not announce these breaking changes.

### Breaking changes
- **1 property is no longer a list:** ~Cert.subjects~ → ~subject~ (~Sequence[Subjects]~ → ~Subject~). Pass and read one value instead of a list.

### Warnings
- **10 outputs are now optional.** Handle ~None~ where you read them.
  - ~region~ is now optional on 9 outputs
  - ~Ip.zone~

### Additions
- **4 new outputs:** ~spf~ and ~dkim~ on ~Domain~ and ~get_domain~.

### Files to check by hand
They have changes that no finding explains, so read their diffs.
- ~cloud/util.py~

_The schemas were not compared, so inputs that now force a replacement cannot be seen._

<details><summary>Warnings, name by name</summary>

- **10 outputs are now optional.**
  - ~region~ is now optional on 9 outputs
    - ~R0~, ~R1~, ~R2~, ~R3~, ~R4~, ~R5~, ~R6~, ~R7~
    - ~R8~
  - ~Ip.zone~

</details>

<details><summary>1 harmless change</summary>

- **1 input is now optional.**
  - ~Ip.name~

</details>

`, "~", "`")
	got, _, _ := strings.Cut(markdownOf(t, foldingReport(), MarkdownOptions{}), "### Files\n")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestListFlipsOfOneNameFoldTogether(t *testing.T) {
	r := &Report{}
	for _, owner := range []string{"A", "B"} {
		flip := findingOf(rules.ListBecameSingle, owner, "jobs")
		flip.NewMember, flip.Before, flip.After = "job", "Sequence["+owner+"Job]", "Optional["+owner+"Job]"
		r.Changes = append(r.Changes, flip)
	}
	if got, want := textOf(t, r, false), "2 properties are no longer a list: jobs → job on A and B."; !strings.Contains(got, want) {
		t.Errorf("%q is not in\n%s", want, got)
	}
}

func TestMarkdownLeavesOutBreakingChangesLast(t *testing.T) {
	r := foldingReport()
	for i := range 100 {
		r.Changes = append(r.Changes, findingOf(rules.ResourceRemoved, fmt.Sprint("Gone", i), ""))
		r.Files = append(r.Files, File{Path: fmt.Sprintf("cloud/noise%d.py", i), Added: 1, Cause: CauseGenerator})
	}
	options := MarkdownOptions{Notes: []ReleaseNotes{{Title: "v1.1.0", Lines: strings.Fields(strings.Repeat(">note ", 300))}}}
	whole := markdownOf(t, r, options)
	for options.Limit = 1; options.Limit < len(whole); options.Limit += 23 {
		body := markdownOf(t, r, options)
		has := func(text string) bool { return strings.Contains(body, text) }
		switch {
		case len(body) > options.Limit:
			t.Fatalf("a limit of %d gave %d bytes", options.Limit, len(body))
		case options.Limit > 800 && !has("Left out to fit"):
			t.Fatalf("a limit of %d left something out in silence:\n%s", options.Limit, body)
		case !has("`Gone99`") && (has("### Warnings") || has("### Release notes") || has("### Files\n")):
			t.Fatalf("a limit of %d left out a breaking change before something else:\n%s", options.Limit, body)
		case has("noise0.py") && !has("- cloud/cert.py +3 -2"):
			t.Fatalf("a limit of %d kept noise before an API file:\n%s", options.Limit, body)
		}
	}
	options.Limit = len(whole)
	if markdownOf(t, r, options) != whole {
		t.Error("a body that just fits was changed")
	}
}

func TestLongNotesLeaveRoomForTheListingAndOtherReleases(t *testing.T) {
	long := strings.Fields(strings.Repeat(">note ", 30_000))
	body := markdownOf(t, foldingReport(), MarkdownOptions{Limit: 10_000, Notes: []ReleaseNotes{
		{Title: "v3", Lines: long}, {Title: "v2", Lines: []string{"> short"}},
	}})
	for _, want := range []string{"> short", "- cloud/util.py +1 -0", "_Shortened.", "limit: part of the notes of 1 release."} {
		if !strings.Contains(body, want) {
			t.Errorf("%q is missing", want)
		}
	}
}

func TestText(t *testing.T) {
	want := `1 breaking change, 10 warnings, 4 additions, 1 file to check by hand. Suggested bump: major.
The upstream's version number (1.0.0 → 1.1.0) does not announce these breaking changes.

Breaking changes
- 1 property is no longer a list: Cert.subjects → subject (Sequence[Subjects] → Subject). Pass and read one value instead of a list.

Warnings
- 10 outputs are now optional. Handle None where you read them.
  - region is now optional on 9 outputs
  - Ip.zone

Additions
- 4 new outputs: spf and dkim on Domain and get_domain.

Harmless changes
- 1 input is now optional: Ip.name.

Files to check by hand
They have changes that no finding explains, so read their diffs.
- cloud/util.py +1 -0

2 files, +4 -2: 1 with API changes, 1 with unexplained code changes.
- cloud/cert.py +3 -2
- cloud/util.py +1 -0
The schemas were not compared, so inputs that now force a replacement cannot be seen.
The markdown, html and json formats have every name and file.
`
	if diff := cmp.Diff(want, textOf(t, foldingReport(), false)); diff != "" {
		t.Error(diff)
	}
	if colored := textOf(t, foldingReport(), true); !strings.HasPrefix(colored, "\x1b[1;31m1 breaking") {
		t.Errorf("the verdict is not red: %.40q", colored)
	}
}

func TestTextCannotActOnATerminalOrRunner(t *testing.T) {
	const hostile = "\x1b[2J\u009b\u202e\r\n::error::x ##[error]x"
	change := findingOf(rules.DefaultChanged, hostile, hostile)
	change.Before, change.Detail = hostile, hostile
	r := &Report{OldVersion: "1", NewVersion: hostile, HiddenBreak: true, Changes: []Change{change}, Files: []File{{Path: hostile, Cause: CauseOther}}}
	got := textOf(t, r, false)
	if strings.ContainsAny(got, "\x1b\u009b\u202e\r") || strings.Contains(got, "\n::") || strings.Contains(got, "##[") {
		t.Errorf("got %q", got)
	}
}

func TestAFullPageDropsNoiseFirst(t *testing.T) {
	files := []htmlpage.File{{Cause: "generator", Diff: make([]byte, 6)}, {Cause: "api", Diff: make([]byte, 6)}}
	limitDiffs(files, 10)
	if files[0].Diff != nil || files[0].Remark == "" || files[1].Diff == nil {
		t.Errorf("got %+v", files)
	}
}

func TestMarkdownKeepsOrdinaryPathsExact(t *testing.T) {
	for path, exact := range map[string]bool{
		"pulumi_gh-1.0.dist-info/RECORD": true, "sdk/issues/1.py": true, "sdk/@acme/icon@2x.png": true, "my café/high-5.py": true,
		"@octocat": false, "fixes #1": false, "fixes gh-1": false, "a<!--": false,
	} {
		r := &Report{Files: []File{{Path: path, Added: 1, Cause: CauseOther}}}
		body := markdownOf(t, r, MarkdownOptions{})
		if strings.Contains(body, "\n- "+path+" +1 -0\n") != exact || strings.Contains(body, "`"+path+"`") != exact {
			t.Errorf("%s: got\n%s", path, body)
		}
	}
}
