package summarize

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/gitpatch"
)

// WriteListing writes one line for each file: "- PATH +ADDED -REMOVED".
func (r *Report) WriteListing(w io.Writer) error {
	_, err := io.WriteString(w, strings.Join(append(listingLines(r.Files), ""), "\n"))
	return err
}

func listingLines(files []File) []string {
	lines := make([]string, len(files))
	for i, f := range files {
		lines[i] = fmt.Sprintf("- %s +%d -%d", f.displayPath(), f.Added, f.Removed)
		if f.Binary {
			lines[i] += " (binary)"
		}
	}
	return lines
}

// displayPath is the path as the listing shows it: free of control characters, and for a rename
// with the part that differs in braces, as in "pkg/{old → new}/name.py".
func (f File) displayPath() string {
	to := gitpatch.Quote(f.Path)
	if f.Status != StatusRenamed {
		return to
	}
	from := gitpatch.Quote(f.OldPath)
	if from != f.OldPath || to != f.Path {
		return from + " → " + to
	}

	old, current := strings.Split(from, "/"), strings.Split(to, "/")
	shorter := min(len(old), len(current))
	head, tail := 0, 0
	for head < shorter-1 && old[head] == current[head] {
		head++
	}
	for tail < shorter-max(head, 1) && old[len(old)-1-tail] == current[len(current)-1-tail] {
		tail++
	}
	middle := strings.Join(old[head:len(old)-tail], "/") + " → " + strings.Join(current[head:len(current)-tail], "/")
	if head+tail == 0 {
		return middle
	}
	return strings.Join(slices.Replace(old, head, len(old)-tail, "{"+middle+"}"), "/")
}

// needsReading reports whether some of the file's changed code has no finding.
func (f File) needsReading() bool { return f.Cause == CauseOther || f.AlsoOther }

func (r *Report) filesToRead() []File { return filter(r.Files, File.needsReading) }

func (r *Report) filesWith(cause Cause) []File {
	return filter(r.Files, func(f File) bool { return f.Cause == cause })
}

// fileTotals returns "3 files, +1,200 -40".
func fileTotals(files []File) string {
	totals := (&Report{Files: files}).Totals()
	return fmt.Sprintf("%s, +%s -%s", english.Count(totals.Files, "file"), english.Number(totals.Added), english.Number(totals.Removed))
}

// causeTotals returns a phrase for each cause that has files, such as "258 only respelled by the generator".
func (r *Report) causeTotals() []string {
	var totals []string
	for _, cause := range causeWords {
		if count := len(r.filesWith(cause.cause)); count > 0 {
			totals = append(totals, english.Number(count)+" "+cause.words)
		}
	}
	return totals
}

// causeWords complete "12 files ...", the most important cause first.
var causeWords = []struct {
	cause Cause
	words string
}{
	{CauseAPI, "with API changes"},
	{CauseOther, "with unexplained code changes"},
	{CauseDocs, "with changed docs"},
	{CauseMetadata, "with changed metadata"},
	{CauseGenerator, "only respelled by the generator"},
}
