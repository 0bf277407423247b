package summarize

import (
	"fmt"
	"io"
	"slices"
	"strings"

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
