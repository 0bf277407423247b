package review

import (
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/summarize"
)

// Result is what a review found.
type Result struct {
	// Head is the commit that was reviewed.
	Head string
	// SDKs are those that were compared.
	SDKs []prbody.ReviewedSDK
	// Unseen is what moves but could not be checked. With any, no gate passes.
	Unseen []Unseen
	// Summaries are sentences of safe Markdown on SDKs that need no comparison, such as a new dependency.
	Summaries []string

	// programURL is the web address of the head's top folder.
	programURL string
}

// Unseen is an SDK, or a file that may hide one, and why it was not checked. Both are plain text.
type Unseen struct{ Name, Reason string }

func (r *Result) isEmpty() bool { return len(r.SDKs)+len(r.Unseen)+len(r.Summaries) == 0 }

// Markdown returns the report in at most limit bytes, which should be thousands, or all of it for a
// limit of 0. fullReport is a sentence that says where to find what was left out.
func (r *Result) Markdown(limit int, fullReport string) string {
	footer := "_Reviewed by sdkregen at commit " + summarize.MarkdownText(r.Head[:min(len(r.Head), 12)]) + "._\n"
	if r.isEmpty() {
		return "**This pull request changes no Python SDK.**\n\n" + footer
	}
	// What was not checked comes before all else, or a good verdict below would be taken for the whole.
	var unseen []string
	for _, entry := range r.Unseen {
		unseen = append(unseen, summarize.MarkdownCode(entry.Name)+": "+summarize.MarkdownText(entry.Reason))
	}
	opening := ""
	if len(unseen) > 0 {
		opening = "**Not checked, so this pull request may break more than is shown:**\n\n" + list(unseen, limit/4) + "\n"
	}
	review := prbody.Review{SDKs: r.SDKs, ProgramURL: r.programURL, FullReport: fullReport, Footer: footer}
	if len(r.Summaries) > 0 {
		review.Notices = []string{list(r.Summaries, limit/8)}
	}
	if limit > 0 {
		limit -= len(opening)
	}
	return opening + prbody.RenderReview(review, limit)
}

// list returns as many items as fit in limit bytes and a count of the rest, or all for a limit of 0.
func list(items []string, limit int) string {
	var out strings.Builder
	for i, item := range items {
		if limit > 0 && out.Len()+len(item) > limit {
			fmt.Fprintf(&out, "- %d more\n", len(items)-i)
			break
		}
		out.WriteString("- " + item + "\n")
	}
	return out.String()
}
