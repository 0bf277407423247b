// Package prbody writes what people read on a pull request: its body and our comments.
package prbody

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/summarize"
)

// Content is what a body tells.
type Content struct {
	Name string
	// OldVersion is "" where it is not known.
	OldVersion, NewVersion string
	// Upstream is the upstream's name, as plain text.
	Upstream string
	// Report is of the Python SDK, with paths relative to the folder SDK. Where the SDKs could
	// not be compared it is nil, and a notice says why.
	Report *summarize.Report
	SDK    string
	// OtherFiles were committed outside the SDK and OtherSDKs. Their paths start at the repository's top.
	OtherFiles []summarize.File
	OtherSDKs  []SDKTotals
	History    upstream.History
	// Notices are blocks of safe Markdown, shown above the SDK's findings.
	Notices []string
	// ReviewCommitURL is the second commit, where the generator's noise is in a first.
	ReviewCommitURL string
	// ProgramURL is the web address of the program's top folder, at the commit that Report's uses were found in.
	ProgramURL string
	// Mended is set if the pull request applies the mends in Report.
	Mended bool
	// FullReport is a sentence of safe Markdown that says where the full report is.
	FullReport string
	// Footer is safe Markdown, shown last.
	Footer string
}

// SDKTotals are the changes to an SDK in another language.
type SDKTotals struct {
	Path                  string
	Files, Added, Removed int
}

// Render returns the body in at most limit bytes, or all of it for a limit of 0.
// The notices and the footer get their room before anything else.
func Render(c Content, limit int) string {
	notes, guides := releaseNotes(c.History)
	report, verdict := c.Report, ""
	switch {
	case report == nil:
		report, verdict = &summarize.Report{}, "No verdict on the Python SDK."
	case report.Count(summarize.LevelBreaking)+report.Count(summarize.LevelWarning) == 0:
		guides = nil // some upstreams name their last major version's guide in every release
	}
	return write(report, summarize.MarkdownOptions{
		Limit:      limit,
		Verdict:    verdict,
		Intro:      c.intro(guides),
		ProgramURL: c.ProgramURL,
		Mended:     c.Mended,
		Folder:     c.SDK,
		OtherFiles: c.OtherFiles,
		Notes:      notes,
		FullReport: c.FullReport,
		Footer:     c.Footer,
	})
}

// commentLimit keeps an update's comment short: the body has everything.
const commentLimit = 3000

// UpdateComment says what is new since the last push, given the report between the two pushed SDKs.
func UpdateComment(oldVersion, newVersion string, since *summarize.Report) string {
	lead := fmt.Sprintf("Updated from %s to %s.", summarize.MarkdownText(oldVersion), summarize.MarkdownText(newVersion))
	if oldVersion == "" || oldVersion == newVersion {
		lead = fmt.Sprintf("Regenerated for %s.", summarize.MarkdownText(newVersion))
	}
	return lead + " Since the last push:\n\n" + write(since, summarize.MarkdownOptions{
		Limit:  commentLimit,
		Brief:  true,
		Footer: "The description has everything since the base branch.",
	})
}

// Bullets returns a list of the first limit items and a count of the rest, to follow a sentence.
func Bullets(items []string, limit int) string {
	text := "\n\n- " + strings.Join(items[:min(len(items), limit)], "\n- ")
	if len(items) > limit {
		text += fmt.Sprintf("\n- and %d more", len(items)-limit)
	}
	return text
}

// AsCode returns each of the names as inline code.
func AsCode(names []string) []string {
	spans := make([]string, len(names))
	for i, name := range names {
		spans[i] = summarize.MarkdownCode(name)
	}
	return spans
}

func write(report *summarize.Report, options summarize.MarkdownOptions) string {
	var body strings.Builder
	_ = report.WriteMarkdown(&body, options) // a strings.Builder cannot fail
	return body.String()
}

func (c Content) intro(guides []guide) []string {
	intro := append([]string{strings.TrimSpace(c.versions() + " " + guidesSentence(guides))}, c.Notices...)
	if c.ReviewCommitURL != "" {
		intro = append(intro, "The first commit only respells the old version with the new generator. "+
			summarize.MarkdownLink("Review the second commit", c.ReviewCommitURL)+" to see what the release changes.")
	}
	var others []string
	for _, sdk := range c.OtherSDKs {
		files := "files"
		if sdk.Files == 1 {
			files = "file"
		}
		others = append(others, fmt.Sprintf("%s (%d %s, +%d -%d)", summarize.MarkdownCode(sdk.Path), sdk.Files, files, sdk.Added, sdk.Removed))
	}
	if len(others) > 0 {
		intro = append(intro, "Also regenerated, and not counted below: "+strings.Join(others, ", ")+".")
	}
	return intro
}

func (c Content) versions() string {
	name := summarize.MarkdownCode(c.Name)
	line := fmt.Sprintf("Updates %s from %s to %s", name, summarize.MarkdownText(c.OldVersion), summarize.MarkdownText(c.NewVersion))
	switch c.OldVersion {
	case "":
		line = fmt.Sprintf("Updates %s to %s", name, summarize.MarkdownText(c.NewVersion))
	case c.NewVersion:
		line = fmt.Sprintf("Regenerates %s at %s", name, summarize.MarkdownText(c.NewVersion))
	}
	var links []string
	if c.Upstream != "" {
		links = append(links, summarize.MarkdownLink(summarize.MarkdownText(c.Upstream), c.History.RepositoryURL))
	}
	if c.History.CompareURL != "" {
		links = append(links, summarize.MarkdownLink("compare", c.History.CompareURL))
	}
	if len(links) > 0 {
		line += " (" + strings.Join(links, ", ") + ")"
	}
	return line + "."
}

func releaseNotes(history upstream.History) (all []summarize.ReleaseNotes, guides []guide) {
	for _, release := range history.Releases {
		title := release.Tag
		if title == "" && release.Version != nil {
			title = release.Version.String()
		}
		links := newLinker(history.RepositoryURL, release.Tag)
		lines := quoteNotes(release.Notes, links)
		for _, address := range slices.Backward(links.guides) {
			guides = append(guides, guide{release: title, address: address})
		}
		if !release.Published.IsZero() {
			title += " (" + release.Published.UTC().Format(time.DateOnly) + ")"
		}
		all = append(all, summarize.ReleaseNotes{Title: title, URL: release.URL, Lines: lines})
	}
	return all, guides
}
