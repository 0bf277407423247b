package summarize

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/markdown"
)

// MarkdownOptions fit a report into a larger message, such as a pull request's body. The zero value
// gives the whole report alone. Fields that hold Markdown are copied as they are: see
// [MarkdownText] for making text safe.
type MarkdownOptions struct {
	// Limit is the most bytes to write, or 0 for no limit. Detail is left out to meet it. The
	// program's first lines, replacement and secrecy, and then breaking changes are kept longest.
	Limit int
	// Brief keeps to the findings: it leaves out the program, the folded lists of names, the listing,
	// and what is said about versions and schemas.
	Brief bool
	// Verdict is plain text that stands in place of the report's own verdict on the SDK.
	Verdict string
	// Intro is Markdown blocks that follow the verdict.
	Intro []string
	// Folder is put before the report's paths.
	Folder string
	// OtherFiles are listed after the report's files, with their paths as they are.
	OtherFiles []File
	// Notes are the upstream's, newest first.
	Notes []ReleaseNotes
	// ProgramURL is the web address of the program's top folder, at the commit that was read.
	// With it, each place in the program is a link to its line.
	ProgramURL string
	// Mended says that the pull request which the message describes has applied every Use.Fix.
	Mended bool
	// FullReport is a Markdown sentence that says where to find what was left out.
	FullReport string
	// Footer is Markdown that comes last.
	Footer string
}

// ReleaseNotes are what an upstream says about one release.
type ReleaseNotes struct {
	// Title is plain text.
	Title string
	// URL is where the notes are published, or "".
	URL string
	// Lines are Markdown that stays valid when it is cut after any of them.
	Lines []string
}

// shortListing is the most files that are listed without a click.
const shortListing = 20

var markdownStyle = style{
	text:   markdown.Text,
	code:   markdown.Code,
	strong: func(text string) string { return "**" + text + "**" },
}

// WriteMarkdown writes the report as GitHub Markdown: what it means for the program if one was read,
// then the verdict, the findings, the notes and the listing.
// A limit too small for the verdict and the note on what was left out gets the verdict alone, or nothing.
func (r *Report) WriteMarkdown(w io.Writer, options MarkdownOptions) error {
	if r.Impact != nil && r.Impact.Current {
		return WriteProgramMarkdown(w, []*Report{r}, options)
	}
	_, err := io.WriteString(w, newMarkdownBody(r, options).renderWithinLimit())
	return err
}

// markdownBody is a report's parts, and how much of each is shown.
type markdownBody struct {
	report  *Report
	options MarkdownOptions
	// verdict and totals are always shown.
	verdict, totals string
	// program is nil unless the report has an Impact.
	program  *programMarkdown
	findings *findingsMarkdown

	intro, footer, unexplained lineList
	languages, languageNames   lineList
	listing, generatorListing  lineList
	listingTotals              string
	generatorTotals            string
	releasesShown, noteBytes   int
}

func newMarkdownBody(r *Report, options MarkdownOptions) *markdownBody {
	if options.Brief {
		r = &Report{Files: r.Files, Changes: r.Changes, SchemasCompared: true}
	}
	b := &markdownBody{
		report: r, options: options, verdict: markdownStyle.strong(markdown.Text(cmp.Or(options.Verdict, r.SDKVerdict()))),
		intro: lineList{lines: options.Intro}, findings: newFindingsMarkdown(r, options.Brief),
	}
	if r.Impact != nil {
		b.program = newProgramMarkdown(r, options)
	}
	if options.Footer != "" {
		b.footer.lines = []string{options.Footer}
	}
	b.languages.lines, b.languageNames.lines = r.languageLines(markdownStyle)
	b.addFiles()
	if options.Brief {
		b.listing.lines, b.generatorListing.lines = nil, nil
	}
	return b
}

func (b *markdownBody) addFiles() {
	var listed, respelled []File
	for _, file := range b.report.Files {
		file.Path = path.Join(b.options.Folder, file.Path)
		if file.OldPath != "" {
			file.OldPath = path.Join(b.options.Folder, file.OldPath)
		}
		if file.needsReading() {
			b.unexplained.lines = append(b.unexplained.lines, "- "+markdown.Path(file.Path))
		}
		if file.Cause == CauseGenerator {
			respelled = append(respelled, file)
		} else {
			listed = append(listed, file)
		}
	}
	b.unexplained.lines = b.unexplained.lines[:min(len(b.unexplained.lines), shortListing)]
	listed = append(listed, b.options.OtherFiles...)
	b.listing.lines, b.listingTotals = listingLines(listed), fileTotals(listed)
	b.generatorListing.lines, b.generatorTotals = listingLines(respelled), fileTotals(respelled)

	causes := b.report.causeTotals()
	if len(b.options.OtherFiles) > 0 {
		causes = append(causes, english.Number(len(b.options.OtherFiles))+" outside the SDK")
	}
	if all := slices.Concat(listed, respelled); len(all) > 0 {
		b.totals = strings.TrimSuffix(fileTotals(all)+": "+strings.Join(causes, ", "), ": ") + "."
	}
}

func (b *markdownBody) render() string {
	var out markdown.Blocks
	if b.program == nil {
		out.Add(b.verdict)
	} else {
		out.Add(b.program.render())
		out.Section("The SDK", b.verdict)
	}
	out.Add(b.intro.visible()...)
	out.Add(b.totals)
	if b.report.HiddenBreak {
		out.Add("> [!WARNING]\n> " + b.report.hiddenBreakNotice(markdownStyle))
	}
	// After hundreds of blocks, nobody would see what could not be compared.
	if b.findings.large {
		b.findings.renderOverview(&out)
		b.renderUnseen(&out)
		b.findings.renderSections(&out)
	} else {
		b.findings.renderSections(&out)
		b.renderUnseen(&out)
	}
	b.findings.renderFolds(&out)
	b.renderNotes(&out)
	b.renderListing(&out)
	out.Add(leftOutNote(b.leftOut(), b.options), b.footer.text())
	return out.String() + "\n"
}

// renderUnseen says what Python's findings do not cover.
func (b *markdownBody) renderUnseen(out *markdown.Blocks) {
	out.Section(languagesTitle, b.languages.text())
	out.Fold("Other languages, name by name", false, b.languageNames.text())
	if b.unexplained.shown > 0 {
		list := b.unexplained.text()
		if more := len(b.report.filesToRead()) - b.unexplained.shown; more > 0 {
			list += "\n- and " + english.Number(more) + " more"
		}
		out.Section(unexplainedTitle, unexplainedAdvice+"\n"+list)
	}
	if notice := b.report.replacementNotice(); notice != "" {
		out.Add("_" + notice + "_")
	}
}

func (b *markdownBody) renderNotes(out *markdown.Blocks) {
	var releases markdown.Blocks
	for _, notes := range b.options.Notes[:b.releasesShown] {
		var content markdown.Blocks
		shown := b.linesShown(notes)
		content.Add(strings.Join(notes.Lines[:shown], "\n"))
		switch {
		case shown < len(notes.Lines):
			content.Add("_Shortened. " + markdown.Link("The rest is on the release page", notes.URL) + "._")
		case notes.URL != "":
			content.Add(markdown.Link("Release page", notes.URL))
		case shown == 0:
			content.Add("_The upstream has no notes for this release._")
		}
		releases.Fold(markdown.HTML(notes.Title), false, content.String())
	}
	out.Section("Release notes", releases.String())
}

func (b *markdownBody) renderListing(out *markdown.Blocks) {
	var folds markdown.Blocks
	if b.listing.shown > 0 {
		folds.Fold(b.listingTotals, len(b.listing.lines) <= shortListing, b.listing.fenced())
	}
	if b.generatorListing.shown > 0 {
		folds.Fold(b.generatorTotals+", only respelled by the generator", false, b.generatorListing.fenced())
	}
	out.Section("Files", folds.String())
}
