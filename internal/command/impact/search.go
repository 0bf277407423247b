package impact

import (
	"fmt"

	"github.com/sdkregen/sdkregen/summarize"
)

// maxOneByOne is the most releases that are all compared. Each costs a download or a generation.
const maxOneByOne = 20

// safeRelease is the highest release in which no line of the program was found to break.
type safeRelease struct {
	// Version is the current one where every newer release breaks a line.
	Version string `json:"version"`
	// Certain is false where some of the program or of the SDK's changes could not be followed.
	Certain bool `json:"certain"`
	// Bisected is set where releases were skipped, so that a higher one may have undone a break.
	Bisected bool `json:"bisected,omitempty"`
}

// highestSafe searches versions, which has the highest first. A later release can undo a break, so
// it goes down one by one. Only a long list is bisected.
func highestSafe(versions []string, current string, compareWith func(version string) (*summarize.Report, error)) (*safeRelease, error) {
	safe := &safeRelease{Version: current, Certain: true}
	bisect := len(versions) > maxOneByOne
	// The versions before first break the program or were skipped, and the one at end breaks nothing.
	for first, end := 0, len(versions); first < end; {
		next := first
		if bisect && first > 0 {
			next, safe.Bisected = (first+end)/2, true
		}
		report, err := compareWith(versions[next])
		if err != nil {
			return nil, fmt.Errorf("looking for the highest release that breaks nothing: %s: %w", versions[next], err)
		}
		if report.Impact.BrokenLines+report.Impact.UncertainLines+len(report.ImportErrors()) > 0 {
			first = next + 1
			continue
		}
		end, safe.Version = next, versions[next]
		safe.Certain = len(report.Impact.Gaps) == 0 && report.FullyExplained()
	}
	return safe, nil
}

func (s *safeRelease) sentence(current string) string {
	text := "The highest release that breaks nothing here is " + s.Version
	if s.Version == current {
		text += ", the current one"
	}
	if !s.Certain {
		text += ", as far as the program and the SDK could be followed"
	}
	if s.Bisected {
		return text + ". It was found by bisection, so a higher one may have undone the break."
	}
	return text + "."
}
