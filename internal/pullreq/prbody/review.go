package prbody

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize"
)

// Review is what the comment on another's pull request tells.
type Review struct {
	SDKs []ReviewedSDK
	// Notices are safe Markdown blocks about the whole review.
	Notices []string
	// ProgramURL, FullReport and Footer are as in Content.
	ProgramURL, FullReport, Footer string
}

// ReviewedSDK is one SDK that a pull request changes.
type ReviewedSDK struct {
	// Name is the SDK's folder, or its name on an index, as plain text.
	Name string
	// Title is safe Markdown for the section's heading.
	Title string
	// Folder is put before the report's paths.
	Folder  string
	Report  *summarize.Report
	Notices []string
}

// RenderReview returns the comment in at most limit bytes, which should be thousands, or all of it
// for a limit of 0. What the SDKs mean for the program comes first, and then a section for each.
func RenderReview(review Review, limit int) string {
	var reports []*summarize.Report
	for _, sdk := range review.SDKs {
		reports = append(reports, sdk.Report)
	}
	overview := slices.Clone(review.Notices)
	if len(reports) > 1 {
		overview = append(overview, "**In all SDKs: "+summarize.MarkdownText(Total(review.SDKs).SDKVerdict())+"**")
	}
	middle, footer := "", strings.TrimSuffix(review.Footer, "\n")+"\n"
	for _, block := range overview {
		middle += strings.TrimSuffix(block, "\n") + "\n\n"
	}
	room := 0
	if limit > 0 {
		room = max(limit-len(middle)-len(footer), 2)
	}

	// The program may take half of the room.
	var program strings.Builder
	options := summarize.MarkdownOptions{Limit: room / 2, ProgramURL: review.ProgramURL, FullReport: review.FullReport}
	_ = summarize.WriteProgramMarkdown(&program, reports, options) // a strings.Builder cannot fail
	if program.Len() > 0 {
		program.WriteString("\n")
	}
	sections := make([]string, len(review.SDKs))
	for i, sdk := range review.SDKs {
		sections[i] = sdk.section(0, "")
	}
	if limit > 0 {
		review.shorten(sections, room-program.Len())
	}
	return program.String() + middle + strings.Join(sections, "") + footer
}

var bumps = []summarize.Bump{summarize.BumpNone, summarize.BumpPatch, summarize.BumpMinor, summarize.BumpMajor}

// Total returns the findings, the files and the broken lines of all SDKs as one report, with the largest bump.
func Total(sdks []ReviewedSDK) *summarize.Report {
	sum := &summarize.Report{Bump: summarize.BumpNone, Impact: &summarize.Impact{}}
	for _, sdk := range sdks {
		report := sdk.Report
		if report.Impact != nil {
			sum.Impact.BrokenLines += report.Impact.BrokenLines
			sum.Impact.UncertainLines += report.Impact.UncertainLines
		}
		sum.Files, sum.Changes = append(sum.Files, report.Files...), append(sum.Changes, report.Changes...)
		sum.Languages = append(sum.Languages, report.Languages...)
		if slices.Index(bumps, report.Bump) > slices.Index(bumps, sum.Bump) {
			sum.Bump = report.Bump
		}
	}
	return sum
}

// shorten gives each section an equal share of the room, and what a short one leaves to the longer ones.
func (r Review) shorten(sections []string, room int) {
	order := make([]int, len(sections))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(sections[a]), len(sections[b])) })
	for done, i := range order {
		if share := room / (len(order) - done); len(sections[i]) > share {
			sections[i] = r.SDKs[i].section(max(share, 1), r.FullReport)
		}
		room -= len(sections[i])
	}
}

func (s ReviewedSDK) section(limit int, fullReport string) string {
	heading := "## " + s.Title + "\n"
	if limit > 0 {
		limit -= len(heading + "\n")
		if limit <= 0 {
			return ""
		}
	}
	withoutProgram := *s.Report
	withoutProgram.Impact = nil
	return heading + write(&withoutProgram, summarize.MarkdownOptions{Limit: limit, Intro: s.Notices, Folder: s.Folder, FullReport: fullReport}) + "\n"
}
