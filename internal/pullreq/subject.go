// Package pullreq is the life of the bot's pull requests: which ones are its own, what should
// happen to them, and carrying that out. Its state is the repository and a marker in each body.
package pullreq

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

const branchPrefix = "sdkregen/"

// Subject is the package, pin, base and major version that pull requests are for. Each subject has one branch.
type Subject struct {
	Package string `json:"package"`
	// Dir is the project's folder, "." for the top.
	Dir  string `json:"dir"`
	Base string `json:"base"`
	// Major is the new major version that has a branch of its own, or 0 for the current major.
	Major uint64 `json:"major,omitempty"`
	// Pin is "" for the provider's own version.
	Pin string `json:"pin,omitempty"`
}

// ID is the name for --package: [PATH:]NAME[@PIN].
func (s Subject) ID() string {
	id := s.Package
	if s.Dir != "." {
		id = s.Dir + ":" + id
	}
	if s.Pin != "" {
		id += "@" + s.Pin
	}
	return id
}

// Branch returns sdkregen/NAME[-vN][--PIN][--in-DIR][--on-BASE]. It has no further slash, because git
// cannot hold both a branch a/b and a branch a/b/c.
func (s Subject) Branch(defaultBranch string) string {
	name := branchPrefix + slug(s.Package)
	if s.Major > 0 {
		name += fmt.Sprintf("-v%d", s.Major)
	}
	if s.Pin != "" {
		name += "--" + slug(s.Pin)
	}
	if s.Dir != "." {
		name += "--in-" + slug(s.Dir)
	}
	if s.Base != defaultBranch {
		name += "--on-" + slug(s.Base)
	}
	return name
}

// checkBranchName refuses a repository with a branch that git cannot hold beside the subject's.
func (s Subject) checkBranchName(branches git.Branches) error {
	ours := s.Branch(branches.Default)
	for other := range branches.Tips {
		if strings.HasPrefix(ours, other+"/") || strings.HasPrefix(other, ours+"/") {
			return fault.Input("the branch %q is in the way: git cannot hold both it and sdkregen's branch %q", other, ours).
				Hint("rename or delete %q", other)
		}
	}
	return nil
}

// majorOf returns the major version that branch is this subject's branch for.
func (s Subject) majorOf(branch, defaultBranch string) (uint64, bool) {
	rest, _ := strings.CutPrefix(branch, branchPrefix+slug(s.Package)+"-v")
	digits, _, _ := strings.Cut(rest, "-")
	s.Major, _ = strconv.ParseUint(digits, 10, 64)
	return s.Major, s.Branch(defaultBranch) == branch
}

var (
	plainName        = regexp.MustCompile(`^[A-Za-z0-9_]+([.-][A-Za-z0-9_]+)*$`)
	pinName          = regexp.MustCompile(`^[a-z]*$`)
	unsafeCharacters = regexp.MustCompile(`[^A-Za-z0-9_]+`)
)

// slug makes text safe in a branch name. A hash keeps apart the texts that it would merge.
func slug(text string) string {
	const longest = 60
	if plainName.MatchString(text) && len(text) <= longest && !strings.HasSuffix(text, ".lock") {
		return text
	}
	plain := unsafeCharacters.ReplaceAllString(text, "-")
	sum := sha256.Sum256([]byte(text))
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", strings.Trim(plain[:min(len(plain), longest)], "-"), sum[:3]), "-")
}
