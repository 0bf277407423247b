package prbody

import (
	"fmt"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/summarize"
)

// sdkWithUse has many breaking changes, of which the program meets one in the given file.
func sdkWithUse(name string, use summarize.Use) ReviewedSDK {
	report := &summarize.Report{
		Bump: summarize.BumpMajor, SchemasCompared: true,
		Impact: &summarize.Impact{Files: 2, Projects: []string{"app"}, Gaps: []summarize.Gap{{File: use.File, Line: 9, Reason: "It escapes. " + use.Caution}}},
	}
	for i := range 400 {
		report.Changes = append(report.Changes, summarize.Change{Rule: "input-removed", Level: summarize.LevelBreaking, Owner: fmt.Sprint(name, i), Member: fmt.Sprint("m", i)})
	}
	report.Changes[399].Uses = []summarize.Use{use}
	return ReviewedSDK{Title: name, Report: report, Notices: []string{"About " + name + "."}}
}

func TestAReviewOpensWithTheProgram(t *testing.T) {
	review := Review{
		SDKs: []ReviewedSDK{
			sdkWithUse("Kiln", summarize.Use{File: "a.py", Line: 5, Column: 1, Certain: true}),
			sdkWithUse("Oven", summarize.Use{File: "a.py", Line: 2, Column: 1, Certain: true}),
		},
		Notices: []string{"A notice."}, ProgramURL: "https://github.com/me/infra/blob/abc", Footer: "A footer.",
	}
	for _, limit := range []int{0, 6000} {
		body := RenderReview(review, limit)
		if limit > 0 && len(body) > limit {
			t.Errorf("a limit of %d gave %d bytes", limit, len(body))
		}
		rest := body
		for _, want := range []string{
			"### Your program\n**2 lines in 1 file break; 798 other", "1 place could not be followed", "(https://github.com/me/infra/blob/abc/a.py#L2)", "Oven399", "#L5)", "Kiln399",
			"in 1 project", "A notice.", "**In all SDKs: 800 breaking changes. Suggested bump: major.**", "## Kiln\n", "About Kiln.", "## Oven\n", "About Oven.", "\n\nA footer.\n",
		} {
			var found bool
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Fatalf("%q is missing or out of order in\n%.3000s", want, body)
			}
		}
		if strings.Count(body, "Your program") != 1 {
			t.Errorf("the program has several sections:\n%.3000s", body)
		}
	}
}

func TestAProgramsTextStaysText(t *testing.T) {
	const hostile = "``` </details> @octocat Fixes #1 <!-- x --> ](https://example.com) <img src=x>\n```\n# x"
	sdk := sdkWithUse("Kiln", summarize.Use{File: hostile, Line: 1, Column: 1, Source: hostile, Suggestion: "```", Caution: hostile})
	sdk.Report.Impact.Projects = []string{hostile}
	body := Render(Content{Report: sdk.Report, ProgramURL: "https://github.com/me/infra/blob/abc", Footer: "A footer."}, 0)
	if found := active.FindString(body); found != "" {
		t.Errorf("the body has %q", found)
	}
	blocks := 0
	parseAsGitHub(t, body).walk(func(n node) {
		switch name := n.XMLName.Local; {
		case name == "code_block":
			blocks++
		case name == "html_inline", name == "html_block", name == "image", name == "link" && !strings.HasPrefix(n.Destination, "https://github.com/me/infra/blob/abc/"):
			t.Errorf("the body has %s %s%s", name, n.Text, n.Destination)
		}
	})
	if blocks != 1 {
		t.Errorf("want one code block, got %d in\n%.2000s", blocks, body)
	}
}
