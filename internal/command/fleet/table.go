package fleet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

// resultTable is the outcome of a run. The rows of one repository stand together.
type resultTable []tableRow

// byUrgency orders the states by how much they need a person's attention.
var byUrgency = []rowState{stateFailed, stateHeld, stateDue, stateCreated, stateUpdated, stateClosed, stateUnchanged, stateSkipped}

// Text returns the table for a terminal, with its totals.
func (t resultTable) Text() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "REPOSITORY\tPACKAGE\tVERSION\tSTATE\tDETAIL")
	for _, row := range t {
		detail := strings.TrimSpace(row.detail() + " " + row.URL)
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", row.Repository, cmp.Or(row.Package, "-"), cmp.Or(row.versions(), "-"), row.State, detail)
	}
	_ = table.Flush()
	return text.String() + "\n" + t.totals() + "\n"
}

// Markdown returns the table in at most limit bytes. What needs attention comes first.
func (t resultTable) Markdown(limit int) string {
	const roomForLastLine = 100
	var text strings.Builder
	text.WriteString("## sdkregen fleet\n\n" + t.totals() + "\n\n| Repository | Package | Version | State | Detail |\n|---|---|---|---|---|\n")
	rows := slices.SortedStableFunc(slices.Values(t), func(a, b tableRow) int { return slices.Index(byUrgency, a.State) - slices.Index(byUrgency, b.State) })
	for i, row := range rows {
		row.Message = cmp.Or(row.summary, row.Message)
		cells := []string{row.Repository, row.Package, row.versions(), string(row.State), row.detail()}
		for j := range cells {
			cells[j] = summarize.MarkdownText(cells[j])
		}
		cells[3] = summarize.MarkdownLink(cells[3], row.URL)
		line := "| " + strings.Join(cells, " | ") + " |\n"
		if text.Len()+len(line)+roomForLastLine > limit {
			fmt.Fprintf(&text, "\nThe other %d rows are in the log.\n", len(rows)-i)
			break
		}
		text.WriteString(line)
	}
	return text.String()
}

// Repositories returns the names of those that have a row in the given state.
func (t resultTable) Repositories(state rowState) []string {
	var names []string
	for _, row := range t {
		if row.State == state {
			names = append(names, row.Repository)
		}
	}
	return slices.Compact(names)
}

// Err sums up the failures, or is nil. Even a bad config is a failed run here, because it is not
// the operator's input.
func (t resultTable) Err() error {
	const mostNamed = 10
	failed := t.Repositories(stateFailed)
	if len(failed) == 0 {
		return nil
	}
	if len(failed) > mostNamed {
		failed = append(failed[:mostNamed], fmt.Sprintf("and %d more", len(failed)-mostNamed))
	}
	return fault.Failed("the run failed for %s", strings.Join(failed, ", ")).Hint("each cause is in a warning above")
}

// totals counts each repository once, under the most urgent state of its rows.
func (t resultTable) totals() string {
	counted := map[string]bool{}
	var parts []string
	for _, state := range byUrgency {
		before := len(counted)
		for _, name := range t.Repositories(state) {
			counted[name] = true
		}
		if count := len(counted) - before; count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, state))
		}
	}
	switch len(counted) {
	case 0:
		return "No repositories."
	case 1:
		return "1 repository: " + parts[0] + "."
	}
	return fmt.Sprintf("%d repositories: %s.", len(counted), strings.Join(parts, ", "))
}

func (r tableRow) versions() string {
	if r.NewVersion == "" || r.OldVersion == "" {
		return r.OldVersion + r.NewVersion
	}
	return r.OldVersion + " -> " + r.NewVersion
}

// detail is the message's first line. The log has the whole of a failure.
func (r tableRow) detail() string {
	line, _, _ := strings.Cut(r.Message, "\n")
	line = fmt.Sprintf("%.200s", strings.Join(strings.Fields(line), " "))
	if r.Breaking > 0 {
		line += fmt.Sprintf(" Breaking changes: %d.", r.Breaking)
	}
	if r.BrokenLines > 0 {
		line += fmt.Sprintf(" Broken lines: %d.", r.BrokenLines)
	}
	return line
}
