package pullreq

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// stamp records what one of our commits changed, as two tree ids. It is a trailer of the commit,
// so that an amended or rebased commit can be split into our part and the person's.
type stamp struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

var stampTrailer = regexp.MustCompile(`(?m)^Sdkregen-Trees: ([0-9a-f]{40})\.\.([0-9a-f]{40}) (\S+)[ \t\r]*$`)

// trailer names the package too, so that another package's commit, merged in by a person, counts as theirs.
func (s Subject) trailer(made stamp) string {
	return fmt.Sprintf("Sdkregen-Trees: %s..%s %s", made.Before, made.After, slug(s.ID()))
}

// stampOf reads a commit's stamp. A squash of several of ours has them all, oldest first.
func (s Subject) stampOf(message string) (stamp, bool) {
	matches := slices.DeleteFunc(stampTrailer.FindAllStringSubmatch(message, -1), func(match []string) bool {
		return match[3] != slug(s.ID())
	})
	if len(matches) == 0 {
		return stamp{}, false
	}
	return stamp{Before: matches[0][1], After: matches[len(matches)-1][2]}, true
}

func (s Subject) stampsOn(commits []git.Commit) []stamp {
	var stamps []stamp
	for _, commit := range commits {
		if carried, ok := s.stampOf(commit.Message); ok {
			stamps = append(stamps, carried)
		}
	}
	return stamps
}

func withoutStamp(message string) string {
	return strings.TrimSpace(stampTrailer.ReplaceAllString(message, ""))
}

// joinStamps returns the stamps as one, or nil unless each starts where the one before it ends.
func joinStamps(stamps []stamp) *stamp {
	if len(stamps) == 0 {
		return nil
	}
	whole := stamps[0]
	for _, next := range stamps[1:] {
		if next.Before != whole.After {
			return nil
		}
		whole.After = next.After
	}
	return &whole
}

// indexOfTree finds the stamp that ends in a tree.
func indexOfTree(stamps []stamp, tree string) int {
	return slices.IndexFunc(stamps, func(s stamp) bool { return s.After == tree })
}

// A mend's commit says so in a trailer, because a later update must keep it below the commits that build on it.
const (
	addsAPITrailer   = "Sdkregen-Mend: new-name"
	plainMendTrailer = "Sdkregen-Mend: plain"
)

var mendTrailer = regexp.MustCompile(`(?m)^Sdkregen-Mend: .*$`)

// MendMessage marks a commit's message as that of a mend of the repository's source.
func MendMessage(message string, addsAPI bool) string {
	trailer := plainMendTrailer
	if addsAPI {
		trailer = addsAPITrailer
	}
	return strings.TrimSpace(message) + "\n\n" + trailer
}

// isMend is false for a squash of a mend with other commits of ours, which has several stamps.
func isMend(message string) bool {
	return mendTrailer.MatchString(message) && len(stampTrailer.FindAllString(message, 2)) < 2
}
