package summarize

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

func nested(rule rules.ID, owner, member string, from ...PropertyPath) Change {
	change := findingOf(rule, owner, member)
	change.ReachedFrom = from
	return change
}

// largeReport has a few findings of each kind, and fillers resources that each lost an input of their own.
func largeReport(fillers int) *Report {
	pool := PropertyPath{Module: "k8s", Owner: "Cluster", Path: "pools.node"}
	moved := findingOf(rules.ResourceMoved, "OldDisk", "")
	moved.Before, moved.After, moved.Successor, moved.Guess, moved.MayReplace = "OldDisk", "Disk", "Disk", true, true
	gone := nested(rules.InputRemoved, "ClusterPoolNodeArgs", "enable_gpu", pool)
	gone.Detail = rules.OutputGoneToo
	renamed := findingOf(rules.InputRenamed, "Cluster", "zone")
	renamed.Module, renamed.NewMember, renamed.MayReplace = "k8s", "location", true

	r := &Report{Bump: BumpMajor, SchemasCompared: true, Changes: []Change{findingOf(rules.ResourceRemoved, "Tape", ""), moved, gone}}
	for i := range fillers {
		r.Changes = append(r.Changes, findingOf(rules.InputRemoved, fmt.Sprintf("zoo.Filler%04d", i), fmt.Sprint("old_", i)))
	}
	r.Changes = append(r.Changes,
		renamed,
		findingOf(rules.InputNowRequired, "IamBinding", "role"), findingOf(rules.InputNowRequired, "IamMember", "role"),
		nested(rules.OutputNowOptional, "ClusterPoolNode", "size", pool),
		findingOf(rules.NoLongerSecret, "Vault", "token"),
		nested(rules.InputAdded, "ClusterPoolNodeArgs", "disk", pool), nested(rules.InputAdded, "ClusterPoolNodeArgs", "gpu_enabled", pool),
		nested(rules.InputAdded, "ClusterPoolArgs", "elsewhere", PropertyPath{Module: "k8s", Owner: "Cluster", Path: "pools"}),
	)
	return r
}

func TestALargeReportHasAnOverviewThenRisksThenBlocks(t *testing.T) {
	advice := func(rule rules.ID) string { return rules.Get(rule).Advice }
	want := strings.ReplaceAll(`**36 breaking changes, 2 warnings, 3 additions. Suggested bump: major.**

### Overview
| Level | Findings | What to do |
| --- | --- | --- |
| Breaking | 1 resource was moved or renamed | `+advice(rules.ResourceMoved)+` |
| Breaking | 1 input was renamed | `+advice(rules.InputRenamed)+` |
| Breaking | 1 resource was removed | `+advice(rules.ResourceRemoved)+` |
| Breaking | 31 inputs were removed | Stop passing them. |
| Breaking | 2 inputs are now required | Pass them wherever you leave them out. |
| Warning | 1 property is no longer secret | `+advice(rules.NoLongerSecret)+` |
| Warning | 1 output is now optional | Handle ~None~ where you read it. |
| Addition | 3 new optional inputs |  |

### Replacement and secrecy
- **1 resource was moved or renamed.** `+advice(rules.ResourceMoved)+`
  - ~OldDisk~ → probably ~Disk~
- **1 input was renamed.** `+advice(rules.InputRenamed)+`
  - ~k8s.Cluster.zone~ → ~location~, **which may replace the resource**
- **1 property is no longer secret.** `+advice(rules.NoLongerSecret)+`
  - ~Vault.token~

### Breaking changes
- **1 resource was removed.**
  - ~Tape~
- **~IamBinding~ and ~IamMember~**
  - Input now required: ~role~
- **~k8s.Cluster~**
  - Input and output removed: ~pools.node.enable_gpu~
  - New beside it: ~pools.node.gpu_enabled~, ~pools.node.disk~
  - Input renamed: ~zone~ → ~location~, **which may replace the resource**
  - Output now optional (warning): ~pools.node.size~
- **~zoo.Filler0000~**
  - Input removed: ~old_0~
`, "~", "`")
	body := markdownOf(t, largeReport(30), MarkdownOptions{})
	got, _, _ := strings.Cut(body, "- **`zoo.Filler0001`")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if strings.Contains(body, "Args") {
		t.Errorf("a nested type is named in place of its resource:\n%s", body)
	}
	text := textOf(t, largeReport(30), false)
	for _, line := range []string{"\nOverview\n- Breaking: 1 resource was moved", "\nReplacement and secrecy\n", "\n- k8s.Cluster\n  - Input and output removed: pools.node.enable_gpu\n"} {
		if !strings.Contains(text, line) {
			t.Errorf("%q is not in\n%s", line, text)
		}
	}
}

func TestAReportThatFitsAScreenHasNoOverview(t *testing.T) {
	body := markdownOf(t, largeReport(0), MarkdownOptions{})
	if strings.Contains(body, "Overview") || !strings.Contains(body, "### Warnings\n- **1 property is no longer secret:**") {
		t.Errorf("want no overview, and secrecy first among the warnings:\n%s", body)
	}
}

func TestReplacementAndSecrecyAreNeverCut(t *testing.T) {
	large := largeReport(3000)
	for i := range 200 {
		large.Changes = append(large.Changes, findingOf(rules.InputNowReplaces, fmt.Sprint("Server", i), fmt.Sprint("image_", i%7)))
	}
	small := &Report{}
	for i := range 3000 {
		small.Changes = append(small.Changes, findingOf(rules.InputRemoved, fmt.Sprint("Thing", i), "region"))
	}
	for i := range 8 {
		small.Changes = append(small.Changes, findingOf(rules.NoLongerSecret, fmt.Sprint("Vault", i), "token"))
	}
	for _, r := range []*Report{large, small} {
		body, text := markdownOf(t, r, MarkdownOptions{Limit: 8000}), textOf(t, r, false)
		if len(body) > 8000 || !strings.Contains(body, "Left out to fit") {
			t.Errorf("want a shortened body, got %d bytes", len(body))
		}
		for _, change := range filter(r.Changes, Change.isRisky) {
			if !strings.Contains(body, change.Owner) || !strings.Contains(text, change.Owner) {
				t.Fatalf("%s was cut", change.Name())
			}
		}
	}
}

func TestBlocksThatDoNotFitAreStillNamed(t *testing.T) {
	body := markdownOf(t, largeReport(1000), MarkdownOptions{Limit: 30_000})
	if strings.Contains(body, "`old_999`") || !strings.Contains(body, "`old_0`") || !strings.Contains(body, "`zoo.Filler0999`") {
		t.Errorf("want the first blocks, and the names of the rest:\n%s", body)
	}
}

func TestATypeWithManyUsersGetsItsOwnBlock(t *testing.T) {
	r := largeReport(30)
	shared := findingOf(rules.InputRemoved, "TagArgs", "key")
	for i := range 20 {
		shared.ReachedFrom = append(shared.ReachedFrom, PropertyPath{Owner: fmt.Sprint("R", i), Path: "tags"})
	}
	r.Changes = append([]Change{shared}, r.Changes...)
	want := "- TagArgs\n  - Used in: R0.tags, R1.tags, R2.tags, R3.tags and 16 more\n  - Input removed: key\n"
	if got := textOf(t, r, false); !strings.Contains(got, want) {
		t.Errorf("%q is not in\n%s", want, got)
	}
}

func TestTheVerdictNamesImportFailuresAndAcceptedChanges(t *testing.T) {
	accepted := findingOf(rules.InputRemoved, "A", "b")
	accepted.Accepted, accepted.Level = true, LevelInfo
	for want, change := range map[string]Change{
		"Python cannot import the new SDK. 1 breaking change.":             findingOf(rules.ImportFails, "a.py", ""),
		"Python cannot import either SDK. No breaking changes, 1 warning.": findingOf(rules.ImportStillFails, "a.py", ""),
		"1 accepted change.": accepted,
	} {
		r := &Report{Changes: []Change{change}}
		if got := r.Verdict(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if body := markdownOf(t, r, MarkdownOptions{}); strings.Contains(body, "harmless") || !strings.Contains(body, change.Name()) {
			t.Errorf("want %s named, and not as harmless:\n%s", change.Name(), body)
		}
	}
}

func TestEveryFormatSaysWhenTheSchemasMarkNoReplacement(t *testing.T) {
	r := programReport()
	r.ReplacementsUnmarked, r.Files = true, []File{{Path: "a.py", Cause: CauseAPI}}
	sdk := *r
	sdk.Impact = nil
	for _, got := range []string{textOf(t, r, false), textOf(t, &sdk, false), markdownOf(t, r, MarkdownOptions{}), strings.Join(r.pageRemarks(), "")} {
		if !strings.Contains(got, "do not say which inputs force a replacement") {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestALongListOfPathsGoesBelowItsLabel(t *testing.T) {
	r := largeReport(30)
	path := strings.Repeat("deep.", 12) + "block"
	for _, member := range []string{"c", "b", "a"} {
		r.Changes = append([]Change{nested(rules.InputNowRequired, "BlockArgs", member, PropertyPath{Owner: "App", Path: path})}, r.Changes...)
	}
	want := fmt.Sprintf("- App\n  - Input now required\n    - %[1]s.a, %[1]s.b\n    - %[1]s.c\n", path)
	if got := textOf(t, r, false); !strings.Contains(got, want) {
		t.Errorf("%q is not in\n%s", want, got)
	}
}
