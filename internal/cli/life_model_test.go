package cli_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/ghfake"
)

var histories = flag.Int("histories", 12, "how many random histories TestRandomHistories plays")

// history is a world with a model of what its pull requests should be.
type history struct {
	*world
	random *rand.Rand
	// published is every release that stands, and next numbers the one to come.
	published []string
	next      int
	// apis says which version's API each release has.
	apis map[string]string
	// written are the files that people committed to our branches, and patched the lines that they
	// added to generated files.
	written, patched []string
	// notes are what people wrote into a pull request's body, title and labels, by its number.
	notes map[int][]string
	// armedAt is the version that a pull request had when a person switched auto-merge on.
	armedAt map[int]string
	// closed are the pull requests that are known to be closed for a good reason.
	closed map[int]bool
}

// TestRandomHistories plays seeded histories of releases, people's edits, merges, crashes and bad replies.
func TestRandomHistories(t *testing.T) {
	for seed := range *histories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{
				world: newWorld(t), random: rand.New(rand.NewPCG(uint64(seed), 0)),
				apis: map[string]string{"1.0.0": "1.0.0"}, notes: map[int][]string{}, armedAt: map[int]string{}, closed: map[int]bool{},
			}
			h.publish()
			events := []func(){
				h.publish, h.publish, h.withdraw, h.push, h.amend, h.patch, h.annotate, h.armAutoMerge,
				h.moveBase, h.updateBranch, h.close, h.merge, h.crash, h.crash, h.badReplies, h.badReplies, h.settle, h.settle,
			}
			h.settle()
			for range 12 {
				events[h.random.IntN(len(events))]()
				h.checkInvariants()
			}
			h.settle()
			h.checkInvariants()
			h.requireSettled()
		})
	}
}

// settle runs undisturbed, and holds the pull requests against the model.
func (h *history) settle() {
	output := h.mustRun()
	h.t.Log("run:", output)
	pinned := semver.MustParse(h.pinAt("main"))
	open := h.openPulls()
	for major := pinned.Major(); major <= 2; major++ {
		branch := botBranch
		if major > pinned.Major() {
			branch += fmt.Sprintf("-v%d", major)
		}
		at := slices.IndexFunc(open, func(pr ghfake.PullRequest) bool { return pr.Head == branch })
		due := h.due(major, pinned)
		switch {
		case at >= 0 && h.awaitsEvidence(open[at], due, pinned):
		case due == "" && at >= 0 && !h.stands(open[at], pinned):
			h.t.Fatalf("%q should not be open", open[at].Title)
		case due != "" && at < 0:
			h.t.Fatalf("no pull request for %s", due)
		case due != "" && !strings.Contains(output, "cannot move to "+due):
			if flaw := h.flaw(open[at], due); flaw != "" {
				h.t.Fatal(flaw)
			}
		}
		if at >= 0 {
			open = slices.Delete(open, at, at+1)
		}
	}
	if len(open) > 0 {
		h.t.Fatalf("%q on %s is left over", open[0].Title, open[0].Head)
	}
}

// due returns the highest release of a major above the pin, unless people turned it down.
func (h *history) due(major uint64, pinned *semver.Version) string {
	for _, text := range slices.Backward(h.published) {
		version := semver.MustParse(text)
		if version.Major() != major || !version.GreaterThan(pinned) {
			continue
		}
		for _, pr := range h.Repo.PullRequests() {
			silencesMajor := major > pinned.Major() && pr.Head != botBranch && !pr.Merged
			if endedByPeople(pr) && (offered(pr) == text || silencesMajor) {
				return ""
			}
		}
		return text
	}
	return ""
}

// stands reports whether an open pull request still offers a release that is above the pin.
func (h *history) stands(pr ghfake.PullRequest, pinned *semver.Version) bool {
	return slices.Contains(h.published, offered(pr)) && semver.MustParse(offered(pr)).GreaterThan(pinned)
}

// awaitsEvidence reports whether a pull request's version is gone from a list that lacks the pin too.
func (h *history) awaitsEvidence(pr ghfake.PullRequest, due string, pinned *semver.Version) bool {
	version := semver.MustParse(offered(pr))
	isPinListed := pinned.String() == "1.0.0" || slices.Contains(h.published, pinned.String())
	return !isPinListed && version.GreaterThan(pinned) && (due == "" || semver.MustParse(due).LessThan(version))
}

func (h *history) checkInvariants() {
	h.checkNoCommitIsLost()
	h.checkPullRequests()
}

func (h *history) checkNoCommitIsLost() {
	var files string
	if len(h.written) > 0 {
		for ref := range strings.Lines(h.Repo.Git("for-each-ref", "--format=%(refname)", "refs/heads", "refs/sdkregen/kept")) {
			files += h.Repo.Git("ls-tree", "--name-only", strings.TrimSpace(ref)) + "\n"
		}
	}
	for _, name := range h.written {
		if !strings.Contains(files, name) {
			h.t.Fatalf("%s is lost", name)
		}
	}
	// Once a patch is merged, the next upgrade drops it from the files, but not from the base's history.
	for _, line := range h.patched {
		if h.Repo.Git("log", "--format=%h", "--branches", "--glob=refs/sdkregen/kept", "-m", "--no-patch", "-S"+line, "--", patchedFile) == "" {
			h.t.Fatalf("%q is lost", line)
		}
	}
}

func (h *history) checkPullRequests() {
	turnedDown := map[string]int{}
	for _, pr := range h.Repo.PullRequests() {
		if earlier := turnedDown[offered(pr)]; earlier != 0 {
			h.t.Fatalf("#%d offers %s again after #%d", pr.Number, offered(pr), earlier)
		}
		if pr.Open || endedByPeople(pr) {
			turnedDown[offered(pr)] = pr.Number
		}
		if flaw := doubledComment(pr); flaw != "" {
			h.t.Fatal(flaw)
		}
		for _, note := range h.notes[pr.Number] {
			if !strings.Contains(pr.Body, note) || !strings.Contains(pr.Title, note) || !slices.Contains(pr.Labels, note) {
				h.t.Fatalf("#%d lost %q from its body, title or labels", pr.Number, note)
			}
		}
		if !pr.Open && !endedByPeople(pr) && !h.closed[pr.Number] {
			h.closed[pr.Number] = true
			pinned := semver.MustParse(h.pinAt("main"))
			movesToMainBranch := pr.Head != botBranch && semver.MustParse(offered(pr)).Major() == pinned.Major()
			if h.stands(pr, pinned) && !movesToMainBranch {
				h.t.Fatalf("#%d was closed although %s stands", pr.Number, offered(pr))
			}
		}
		if pr.AutoMerge != "" {
			// Any two of the sample's APIs differ by a warning or a breaking change.
			from, to := h.pinAt(h.Repo.Git("merge-base", "main", pr.Head)), h.pinAt(pr.Head)
			if to != h.armedAt[pr.Number] && h.apis[from] != h.apis[to] {
				h.t.Fatalf("#%d would merge %s unread", pr.Number, to)
			}
		}
	}
}

func offered(pr ghfake.PullRequest) string { return pr.Title[strings.LastIndex(pr.Title, " ")+1:] }

func endedByPeople(pr ghfake.PullRequest) bool {
	return !pr.Open && !strings.Contains(pr.Body, `"closed":"obsolete"`)
}
