package prbody

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/summarize"
)

func sampleContent() Content {
	return Content{
		Name: "cloud", OldVersion: "1.0.0", NewVersion: "1.2.0", Upstream: "acme/cloud", SDK: "sdk/python",
		Report: &summarize.Report{
			Bump: summarize.BumpMinor, SchemasCompared: true,
			Files: []summarize.File{
				{Path: "cloud/__init__.py", Status: summarize.StatusModified, Added: 1, Removed: 1, Cause: summarize.CauseGenerator},
				{Path: "cloud/disk.py", Status: summarize.StatusAdded, Added: 1200, Cause: summarize.CauseAPI},
			},
			Changes: []summarize.Change{{Rule: "resource-added", Level: summarize.LevelAddition, Owner: "Disk"}},
		},
		OtherFiles: []summarize.File{{Path: ".sdkregen.yml", Status: summarize.StatusModified, Added: 1, Removed: 1}},
		OtherSDKs:  []SDKTotals{{Path: "sdk/go", Files: 2, Added: 30, Removed: 4}},
		History: upstream.History{
			RepositoryURL: "https://github.com/acme/cloud",
			CompareURL:    "https://github.com/acme/cloud/compare/v1.0.0...v1.2.0",
			Releases: []upstream.Release{
				{Tag: "v1.2.0", Published: time.Date(2025, 3, 4, 5, 0, 0, 0, time.UTC), Notes: "* Add disks", URL: "https://github.com/acme/cloud/releases/tag/v1.2.0"},
				{Version: semver.MustParse("1.1.0")},
			},
		},
		Notices:         []string{"> [!IMPORTANT]\n> A notice."},
		ReviewCommitURL: "https://github.com/me/infra/commit/abc",
		FullReport:      "The step summary has it all.",
		Footer:          "A footer.",
	}
}

func TestRender(t *testing.T) {
	want := strings.ReplaceAll(`**No breaking changes, 1 addition. Suggested bump: minor.**

Updates 'cloud' from 1.0.0 to 1.2.0 ([acme/cloud](https://github.com/acme/cloud), [compare](https://github.com/acme/cloud/compare/v1.0.0...v1.2.0)).

> [!IMPORTANT]
> A notice.

The first commit only respells the old version with the new generator. [Review the second commit](https://github.com/me/infra/commit/abc) to see what the release changes.

Also regenerated, and not counted below: 'sdk/go' (2 files, +30 -4).

3 files, +1,202 -2: 1 with API changes, 1 only respelled by the generator, 1 outside the SDK.

### Additions
- **1 new resource:** 'Disk'.

### Release notes
<details><summary>v1.2.0 (2025-03-04)</summary>

> - Add disks

[Release page](https://github.com/acme/cloud/releases/tag/v1.2.0)

</details>

<details><summary>1.1.0</summary>

_The upstream has no notes for this release._

</details>

### Files
<details open><summary>2 files, +1,201 -1</summary>

'''
- sdk/python/cloud/disk.py +1200 -0
- .sdkregen.yml +1 -1
'''

</details>

<details><summary>1 file, +1 -1, only respelled by the generator</summary>

'''
- sdk/python/cloud/__init__.py +1 -1
'''

</details>

A footer.
`, "'", "`")
	if diff := cmp.Diff(want, Render(sampleContent(), 0)); diff != "" {
		t.Error(diff)
	}
}

func TestVersionsLine(t *testing.T) {
	for old, want := range map[string]string{"": "Updates `a` to 2.0.0.", "2.0.0": "Regenerates `a` at 2.0.0."} {
		if got := (Content{Name: "a", OldVersion: old, NewVersion: "2.0.0"}).versions(); got != want {
			t.Errorf("from %q: got %q, want %q", old, got, want)
		}
	}
}

// largeContent has too much of everything, and hostile text wherever an upstream can put some.
func largeContent() Content {
	const hostile = "` </details> @octocat Fixes #1 <!-- x -->\n```"
	c := sampleContent()
	c.NewVersion += hostile
	for i := range 1500 {
		c.Report.Files = append(c.Report.Files, summarize.File{
			Path: fmt.Sprintf("cloud/f%d%s.py", i, hostile), Added: i,
			Cause: []summarize.Cause{summarize.CauseAPI, summarize.CauseGenerator, summarize.CauseOther}[i%3],
		})
	}
	for _, rule := range summarize.Rules() {
		for i := range 30 {
			c.Report.Changes = append(c.Report.Changes, summarize.Change{
				Rule: rule.ID, Level: rule.Level, Owner: fmt.Sprint("Thing", i), Member: fmt.Sprint("größe", i%4, hostile), After: hostile, Detail: hostile,
			})
		}
	}
	for i := range 40 {
		c.History.Releases = append(c.History.Releases, upstream.Release{
			Tag: fmt.Sprint("v0.", i, hostile), Notes: strings.Repeat("- fixes #3\n  ```\n  </details>\n  ```\n", 40),
		})
	}
	return c
}

func TestBodyFitsAndStaysValid(t *testing.T) {
	content := largeContent()
	for _, limit := range []int{2000, 9000, 30_000, 65_536, 150_000, 300_000} {
		body := Render(content, limit)
		if len(body) > limit || len(body) < limit*7/10 {
			t.Errorf("a limit of %d gave %d bytes", limit, len(body))
		}
		for _, kept := range []string{"A notice.", "Left out to fit the size limit", content.FullReport} {
			if !strings.Contains(body, kept) {
				t.Errorf("limit %d: %q is missing", limit, kept)
			}
		}
		if found := active.FindString(body); found != "" {
			t.Errorf("limit %d: the body has %q", limit, found)
		}

		document, open := parseAsGitHub(t, body), 0
		document.walk(func(n node) {
			if n.XMLName.Local == "html_block" || n.XMLName.Local == "html_inline" {
				open += strings.Count(n.Text, "<details") - strings.Count(n.Text, "</details>")
			}
			if open < 0 || open > 1 {
				t.Fatalf("limit %d: %d folds are open at %q", limit, open, n.Text)
			}
		})
		last := document.Children[len(document.Children)-1]
		if open != 0 || last.XMLName.Local != "paragraph" || last.Children[0].Text != content.Footer {
			t.Errorf("limit %d: the footer does not stand alone at the end", limit)
		}
	}
}

func TestUpdateComment(t *testing.T) {
	since := sampleContent().Report
	since.HiddenBreak, since.SchemasCompared = true, false
	got := UpdateComment("1.1.0", "1.2.0", since)
	want := "Updated from 1.1.0 to 1.2.0. Since the last push:\n\n" +
		"**No breaking changes, 1 addition.**\n\n" +
		"2 files, +1,201 -1: 1 with API changes, 1 only respelled by the generator.\n\n" +
		"### Additions\n- **1 new resource:** `Disk`.\n\n" +
		"The description has everything since the base branch.\n"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if got := UpdateComment("1.1.0", "1.2.0", largeContent().Report); len(got) > commentLimit+100 {
		t.Errorf("a large update's comment has %d bytes", len(got))
	}
}

func TestABodyWithNoReportGivesNoVerdict(t *testing.T) {
	content := sampleContent()
	content.Report = nil
	if got := Render(content, 0); !strings.HasPrefix(got, "**No verdict on the Python SDK.**") || !strings.Contains(got, "A notice.") {
		t.Errorf("got\n%s", got)
	}
}
