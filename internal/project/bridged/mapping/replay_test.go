package mapping

import (
	"flag"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var clones = flag.String("clones", "", "clones of bridged providers to replay, with commas between them")

// TestReplay measures how often the token that Add chooses is the one that the maintainer chose.
// It takes each commit that changes both the pin and provider/resources.go, and each name that it maps.
func TestReplay(t *testing.T) {
	if *clones == "" {
		t.Skip("a measurement: pass -clones")
	}
	var total tally
	for clone := range strings.SplitSeq(*clones, ",") {
		git := func(args ...string) []byte {
			out, _ := exec.Command("git", append([]string{"-C", clone}, args...)...).Output()
			return out
		}
		commitsOf := func(paths ...string) []string {
			return strings.Fields(string(git(append([]string{"rev-list", "--no-merges", "--since=2021-01-01", "HEAD", "--"}, paths...)...)))
		}
		var own tally
		movePin := commitsOf("provider/go.mod", "provider/shim/go.mod", "upstream")
		for _, commit := range commitsOf("provider/resources.go") {
			if !slices.Contains(movePin, commit) {
				continue
			}
			before, errBefore := Parse("", git("show", commit+"^:provider/resources.go"))
			after, errAfter := Parse("", git("show", commit+":provider/resources.go"))
			if errBefore == nil && errAfter == nil {
				own.replay(before, after)
			}
		}
		t.Logf("%s: %+v", clone, own)
		total = tally{total.mappings + own.mappings, total.equal + own.equal, total.different + own.different,
			total.leftToAPerson + own.leftToAPerson, total.commits + own.commits, total.commitsAllEqual + own.commitsAllEqual}
	}
	t.Logf("in all: %+v", total)
	if total.mappings == 0 {
		t.Error("no commit adds a mapping")
	}
}

type tally struct{ mappings, equal, different, leftToAPerson, commits, commitsAllEqual int }

// replay sees only the file before the commit, so none of the maintainer's new entries helps with another.
func (s *tally) replay(before, after *File) {
	start := *s
	for _, added := range after.entries {
		if added.token == nil || slices.ContainsFunc(before.entries, func(e entry) bool { return e.kind == added.kind && e.name == added.name }) {
			continue
		}
		s.mappings++
		change, err := Add([]*File{before}, added.kind, added.name)
		switch {
		case err != nil:
			s.leftToAPerson++
		case change.Token == added.token.String():
			s.equal++
		default:
			s.different++
		}
	}
	if s.mappings > start.mappings {
		s.commits++
		if s.equal-start.equal == s.mappings-start.mappings {
			s.commitsAllEqual++
		}
	}
}
