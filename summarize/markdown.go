package summarize

import (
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
	// Limit is the most bytes to write, or 0 for no limit. Detail is left out to meet it, breaking changes last.
	Limit int
	// Brief keeps to the findings: it leaves out the folded lists of names, the listing,
	// and what is said about versions and schemas.
	Brief bool
	// Intro is Markdown blocks that follow the verdict.
	Intro []string
	// Folder is put before the report's paths.
	Folder string
	// OtherFiles are listed after the report's files, with their paths as they are.
	OtherFiles []File
	// Notes are the upstream's, newest first.
	Notes []ReleaseNotes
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

// WriteMarkdown writes the report as GitHub Markdown: the verdict, the findings, the notes and the listing.
// A limit too small for the verdict and the note on what was left out gets the verdict alone, or nothing.
func (r *Report) WriteMarkdown(w io.Writer, options MarkdownOptions) error {
	_, err := io.WriteString(w, newMarkdownBody(r, options).renderWithinLimit())
	return err
}

// markdownBody is a report's parts, and how much of each is shown.
type markdownBody struct {
	report  *Report
	options MarkdownOptions
	// verdict and totals are always shown.
	verdict, totals string

	intro, footer, unexplained lineList
	summaries, names           map[Level]*lineList
	listing, generatorListing  lineList
	listingTotals              string
	generatorTotals            string
	releasesShown, noteBytes   int
}

// lineList is a list of lines that a size limit may cut short.
type lineList struct {
	lines []string
	shown int
}

func (p *lineList) text() string { return strings.Join(p.lines[:p.shown], "\n") }
func (p *lineList) missing() int { return len(p.lines) - p.shown }

func newMarkdownBody(r *Report, options MarkdownOptions) *markdownBody {
	if options.Brief {
		r = &Report{Files: r.Files, Changes: r.Changes, SchemasCompared: true}
	}
	b := &markdownBody{
		report: r, options: options, verdict: markdownStyle.strong(markdown.Text(r.Verdict())),
		intro: lineList{lines: options.Intro}, summaries: map[Level]*lineList{}, names: map[Level]*lineList{},
	}
	if options.Footer != "" {
		b.footer.lines = []string{options.Footer}
	}
	for _, level := range countedLevels {
		summary, complete := r.outline(level, markdownStyle)
		b.summaries[level], b.names[level] = &lineList{lines: summary}, &lineList{lines: complete}
	}
	b.names[LevelInfo] = &lineList{}
	for _, group := range r.ruleGroups(LevelInfo) {
		b.names[LevelInfo].lines = append(b.names[LevelInfo].lines, group.complete(markdownStyle)...)
	}
	b.addFiles()
	if options.Brief {
		b.listing.lines, b.generatorListing.lines = nil, nil
		for _, names := range b.names {
			names.lines = nil
		}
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
	out.Add(b.verdict)
	out.Add(b.intro.lines[:b.intro.shown]...)
	out.Add(b.totals)
	if b.report.HiddenBreak {
		out.Add("> [!WARNING]\n> " + b.report.hiddenBreakNotice(markdownStyle))
	}
	out.Section(levelTitles[LevelBreaking], b.summaries[LevelBreaking].text())
	out.Fold("Breaking changes, name by name", false, b.names[LevelBreaking].text())
	out.Section(levelTitles[LevelWarning], b.summaries[LevelWarning].text())
	out.Section(levelTitles[LevelAddition], b.summaries[LevelAddition].text())
	b.renderUnexplained(&out)
	if b.report.lacksSchemas() {
		out.Add("_" + noSchemasNotice + "_")
	}
	out.Fold("Warnings, name by name", false, b.names[LevelWarning].text())
	out.Fold("Additions, name by name", false, b.names[LevelAddition].text())
	out.Fold(english.Count(b.report.Count(LevelInfo), levelNouns[LevelInfo]), false, b.names[LevelInfo].text())
	b.renderNotes(&out)
	b.renderListing(&out)
	out.Add(b.leftOut(), b.footer.text())
	return out.String() + "\n"
}

func (b *markdownBody) renderUnexplained(out *markdown.Blocks) {
	if b.unexplained.shown == 0 {
		return
	}
	list := b.unexplained.text()
	if more := len(b.report.filesToRead()) - b.unexplained.shown; more > 0 {
		list += "\n- and " + english.Number(more) + " more"
	}
	out.Section("Files to check by hand", unexplainedAdvice+"\n"+list)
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

func (p *lineList) fenced() string {
	block := markdown.Listing(p.lines[:p.shown])
	if p.missing() > 0 {
		block += "\n\n_And " + english.Count(p.missing(), "more file") + "._"
	}
	return block
}
