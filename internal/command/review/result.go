package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize"
)

// Result is what a review found.
type Result struct {
	// Head is the commit that was reviewed.
	Head string
	// SDKs are those that the pull request changes.
	SDKs []SDK
	// CommentURL is "" where the pull request has no comment with this result.
	CommentURL string
}

// SDK is the report on one folder.
type SDK struct {
	Folder string
	Report *summarize.Report
}

var bumps = []summarize.Bump{summarize.BumpNone, summarize.BumpPatch, summarize.BumpMinor, summarize.BumpMajor}

// Total returns the findings and files of all SDKs as one report, with the largest bump.
func (r *Result) Total() *summarize.Report {
	total := &summarize.Report{Bump: summarize.BumpNone}
	for _, sdk := range r.SDKs {
		total.Files = append(total.Files, sdk.Report.Files...)
		total.Changes = append(total.Changes, sdk.Report.Changes...)
		if slices.Index(bumps, sdk.Report.Bump) > slices.Index(bumps, total.Bump) {
			total.Bump = sdk.Report.Bump
		}
	}
	return total
}

// Markdown returns the report in at most limit bytes, which should be thousands, or all of it for a
// limit of 0. fullReport is a sentence that says where to find what was left out.
func (r *Result) Markdown(limit int, fullReport string) string {
	footer := "_Reviewed by sdkregen at commit " + summarize.MarkdownText(r.Head[:min(len(r.Head), 12)]) + "._\n"
	if len(r.SDKs) == 0 {
		return "**This pull request changes no Python SDK.**\n\n" + footer
	}
	header := ""
	if len(r.SDKs) > 1 {
		header = "**In all SDKs: " + summarize.MarkdownText(r.Total().Verdict()) + "**\n\n"
	}
	sections := make([]string, len(r.SDKs))
	for i, sdk := range r.SDKs {
		sections[i] = sdk.section(0, "")
	}
	if limit > 0 {
		r.shorten(sections, limit-len(header)-len(footer), fullReport)
	}
	return header + strings.Join(sections, "") + footer
}

// shorten gives each section an equal share of the room, and what a short one leaves to the longer ones.
func (r *Result) shorten(sections []string, room int, fullReport string) {
	order := make([]int, len(sections))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(sections[a]), len(sections[b])) })
	for done, i := range order {
		if share := room / (len(order) - done); len(sections[i]) > share {
			sections[i] = r.SDKs[i].section(max(share, 1), fullReport)
		}
		room -= len(sections[i])
	}
}

func (s SDK) section(limit int, fullReport string) string {
	var out strings.Builder
	out.WriteString("## Changes to " + summarize.MarkdownCode(s.Folder) + "\n")
	if limit > 0 {
		if limit -= out.Len() + len("\n"); limit <= 0 {
			return ""
		}
	}
	// A strings.Builder cannot fail.
	_ = s.Report.WriteMarkdown(&out, summarize.MarkdownOptions{Limit: limit, Folder: s.Folder, FullReport: fullReport})
	return out.String() + "\n"
}
