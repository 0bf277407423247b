package summarize

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/fit"
	"github.com/sdkregen/sdkregen/summarize/internal/markdown"
)

const (
	// unfoldedHits is the most uses of breaking changes that show without a click.
	unfoldedHits = 15
	// placesPerWarning is the most places that one warning links to.
	placesPerWarning = 20
	// firstProgramItems is how many warnings, gaps or projects get room before the SDK's findings do.
	firstProgramItems = 10
)

// WriteProgramMarkdown writes only the section "Your program", for the reports on one or more SDKs
// that were compared against the same program. It writes nothing if none of them has an Impact.
// Of the options, it uses Limit, ProgramURL, Mended and FullReport.
func WriteProgramMarkdown(w io.Writer, reports []*Report, options MarkdownOptions) error {
	merged := mergeImpacts(reports)
	if merged.Impact == nil {
		return nil
	}
	p := newProgramMarkdown(merged, options)
	section, ok := fit.Render(options.Limit, slices.Concat(p.firstSteps(), p.laterSteps()), func() string {
		var out markdown.Blocks
		out.Add(p.render(), leftOutNote(p.leftOut(), options))
		return out.String() + "\n"
	})
	if !ok {
		section = lineWithin(p.verdict, options.Limit)
	}
	_, err := io.WriteString(w, section)
	return err
}

// mergeImpacts returns one report with what those that read the program say about it.
func mergeImpacts(reports []*Report) *Report {
	merged := &Report{}
	impact := Impact{}
	for _, r := range reports {
		if r == nil || r.Impact == nil {
			continue
		}
		merged.Files, merged.Changes, merged.Impact = append(merged.Files, r.Files...), append(merged.Changes, r.Changes...), &impact
		impact.Current, impact.Files = r.Impact.Current, max(impact.Files, r.Impact.Files)
		impact.Gaps, impact.Projects = append(impact.Gaps, r.Impact.Gaps...), append(impact.Projects, r.Impact.Projects...)
	}
	impact.Gaps = mapped(groupBy(impact.Gaps, func(gap Gap) Gap { return gap }), func(same []Gap) Gap { return same[0] })
	slices.Sort(impact.Projects)
	impact.Projects = slices.Compact(impact.Projects)
	return merged
}

// programMarkdown is the parts of the section "Your program", and how much of each is shown.
type programMarkdown struct {
	report               *Report
	options              MarkdownOptions
	verdict, mends       string
	hits, warnings, gaps lineList
	projectsShown        int
}

func newProgramMarkdown(r *Report, options MarkdownOptions) *programMarkdown {
	p := &programMarkdown{report: r, options: options, verdict: markdownStyle.strong(markdown.Text(r.programVerdict()))}
	mender := fixCommand
	if options.Mended {
		mender = "This pull request"
	}
	p.mends = markdownStyle.sentence(r.mendsSentence(mender))
	p.hits.lines = mapped(r.hits(LevelBreaking), p.hitItem)
	p.warnings.lines = mapped(groupBy(r.hits(LevelWarning), func(h hit) *Change { return h.change }), p.warningItem)
	for _, gap := range r.Impact.Gaps {
		p.gaps.lines = append(p.gaps.lines, "- "+p.link(gap.File, gap.Line, gap.Column)+" "+markdown.Text(truncate(gap.Reason)))
	}
	return p
}

func (p *programMarkdown) hitItem(h hit) string {
	s, u := markdownStyle, h.use
	outcome := h.outcome()
	if p.options.Mended && len(u.Fix) > 0 {
		outcome = "mended"
	}
	item := fmt.Sprintf("- %s %s %s", p.link(u.File, u.Line, u.Column), s.strong(outcome+":"), h.change.whatChanged(s))
	if advice := h.advice(s); advice != "" && outcome != "mended" {
		item += " " + advice
	}
	source, suggestion, _ := u.excerpt()
	switch {
	case source == "":
		return item
	case suggestion == "":
		return item + "\n" + markdown.ItemCode("python", source)
	case len(u.Fix) == 0:
		item += " The edit below is only a suggestion."
	}
	return item + "\n" + markdown.ItemCode("diff", "- "+source, "+ "+suggestion)
}

// warningItem gives one warning, and the places that meet it.
func (p *programMarkdown) warningItem(hits []hit) string {
	if len(hits) == 1 || slices.ContainsFunc(hits, func(h hit) bool { return p.options.Mended && len(h.use.Fix) > 0 }) {
		return strings.Join(mapped(hits, p.hitItem), "\n")
	}
	places := make([]string, len(hits))
	for i, h := range hits {
		places[i] = p.link(h.use.File, h.use.Line, h.use.Column)
		if !h.use.Certain {
			places[i] += " (perhaps)"
		}
	}
	change, limit := hits[0].change, placesPerWarning
	if change.isRisky() {
		limit = len(places)
	}
	return fmt.Sprintf("- **warning:** %s %s\n  - At %s", change.whatChanged(markdownStyle), hit{change: change}.advice(markdownStyle), firstOf(places, limit))
}

func (p *programMarkdown) link(file string, line, column int) string {
	label := markdown.Code(truncate(place(file, line, column)))
	if p.options.ProgramURL == "" {
		return label
	}
	address := strings.TrimSuffix(p.options.ProgramURL, "/") + "/" + (&url.URL{Path: "/" + file}).EscapedPath()[1:]
	if line > 0 {
		address += fmt.Sprintf("#L%d", line)
	}
	return markdown.Link(label, address)
}

// firstSteps get room before any of the SDK's findings, and laterSteps after the risky ones.
func (p *programMarkdown) firstSteps() []fit.Step {
	return []fit.Step{
		p.hits.first(unfoldedHits), p.warnings.first(firstProgramItems), p.gaps.first(firstProgramItems),
		{Amount: &p.projectsShown, Most: firstProgramItems},
	}
}

func (p *programMarkdown) laterSteps() []fit.Step {
	return []fit.Step{p.hits.all(), p.warnings.all(), p.gaps.all(), {Amount: &p.projectsShown, Most: len(p.report.Impact.Projects)}}
}

func (p *programMarkdown) render() string {
	var out markdown.Blocks
	out.Section(programTitle, strings.TrimSpace(p.verdict+" "+p.mends))
	p.hits.addTo(&out, unfoldedHits, "more place")
	if p.warnings.shown > 0 {
		out.Add("#### Warnings that apply")
		p.warnings.addTo(&out, firstProgramItems, "more warning")
	}
	if p.gaps.shown > 0 {
		out.Add("#### " + gapsTitle + "\n" + gapsAdvice)
		p.gaps.addTo(&out, firstProgramItems, "more place")
	}
	if p.projectsShown > 0 {
		out.Add(p.report.projectsSentence(markdownStyle, p.projectsShown))
	}
	return out.String()
}

func (p *programMarkdown) leftOut() []string {
	return slices.Concat(
		countIfAny(p.hits.missing(), "place", " where your program meets a breaking change"),
		countIfAny(p.warnings.missing(), "warning", " about your program"),
		countIfAny(p.gaps.missing(), "place", " that could not be followed"),
	)
}
