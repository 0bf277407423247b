package impact

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/summarize"
)

func TestTheHighestReleaseThatBreaksNothing(t *testing.T) {
	// Each letter is a release, highest first: b breaks a line, u may, g has a gap, and . is clean.
	for _, c := range []struct {
		releases, want string
		comparisons    int
	}{
		{".bb", "{0 true false}", 1},
		{"bu..", "{2 true false}", 3},
		{"b.bb.", "{1 true false}", 2},
		{"bg.", "{1 false false}", 2},
		{"bbb", "{current true false}", 3},
		{strings.Repeat(".", 300), "{0 true false}", 1},
		{strings.Repeat("b", 211) + strings.Repeat(".", 89), "{211 true true}", 10},
		{strings.Repeat("b", 300), "{current true true}", 10},
	} {
		var versions []string
		for i := range c.releases {
			versions = append(versions, strconv.Itoa(i))
		}
		comparisons := 0
		safe, err := highestSafe(versions, "current", func(version string) (*summarize.Report, error) {
			comparisons++
			i, err := strconv.Atoi(version)
			impacts := map[byte]*summarize.Impact{'.': {}, 'b': {BrokenLines: 1}, 'u': {UncertainLines: 1}, 'g': {Gaps: make([]summarize.Gap, 1)}}
			return &summarize.Report{Impact: impacts[c.releases[i]]}, err
		})
		if err != nil || fmt.Sprint(*safe) != c.want || comparisons > c.comparisons {
			t.Errorf("%.10s: got %v and %v in %d comparisons, want %s in %d", c.releases, safe, err, comparisons, c.want, c.comparisons)
		}
	}
}

func TestAReleaseThatCannotBeHadGivesNoAnswer(t *testing.T) {
	gone := errors.New("gone")
	safe, err := highestSafe([]string{"2", "1"}, "0", func(string) (*summarize.Report, error) { return nil, gone })
	if safe != nil || !errors.Is(err, gone) {
		t.Errorf("got %v, %v", safe, err)
	}
}
