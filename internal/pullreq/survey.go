package pullreq

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// PackageState is what is known about one package before looking at its pull requests.
type PackageState struct {
	// Subject's Major is 0 here: Survey sets it for each branch.
	Subject  Subject
	Branches git.Branches
	// Inputs is a fingerprint of what the SDK is made from, at the base's tip.
	Inputs string
	// HasSources is whether a commit on the branch can change what the SDK is made from.
	HasSources bool
	// Pinned is nil when the base has no pin yet.
	Pinned *semver.Version
	// Published are all of the upstream's releases, and Eligible those above the pin that the
	// config accepts. Both have the highest first.
	Published, Eligible []upstream.Release
	// Forced is a release that a person asked for.
	Forced *upstream.Release
	// CommentCommand is a person's command for one pull request.
	CommentCommand *CommentCommand
	// Unlisted returns a version that is not among Published, such as a tag without a release, or nil.
	Unlisted func(*semver.Version) (*upstream.Release, error)
	// Clone has the base's tip. It is nil where nothing should be fetched before there is work.
	Clone *git.Scratch
}

// CommentCommand is a command for the open pull request of one major and pin.
type CommentCommand struct {
	Major uint64
	Pin   string
	// Close is set for the ignore commands. Without it the pull request is made afresh.
	Close    Closing
	Recreate bool
}

// Decision is a step to take. When Target is set, the step still needs its Proposal.
type Decision struct {
	Step      Step
	Target    *upstream.Release
	HeldUntil string
	Rebase    bool
	Recreate  bool
	// Previous is the open pull request that the proposal updates, or nil.
	Previous *Previous
	// otherText is what people have written around our section of the body.
	otherText string
	pulls     history
}

// Room returns how many bytes our section of the body may have, beside the proposal's marker.
func (d Decision) Room(proposal *Proposal) int {
	// The marker has three ids for each commit.
	const perCommit = 160
	state, _ := json.Marshal(marker{Subject: d.Step.Subject, Labels: proposal.Labels})
	return max(1, bodyLimit-markerReserve-len(state)-perCommit*len(proposal.Commits)-utf8.RuneCountInString(d.otherText))
}

// Previous is what was last pushed to a pull request.
type Previous struct{ Version, Commit string }

// Survey decides what should happen to a package's pull requests. It only reads, and it asks
// GitHub nothing when there is neither a new release nor a branch.
func (f Forge) Survey(ctx context.Context, s PackageState) ([]Decision, error) {
	states, err := f.readBranches(ctx, s)
	if err != nil {
		return nil, err
	}
	var decisions []Decision
	for _, b := range states {
		decided, err := f.surveyBranch(ctx, b)
		if err != nil {
			return nil, err
		}
		decisions = append(decisions, decided...)
	}
	return decisions, nil
}

// surveyBranch decides for one branch. It rules out work that could not be pushed, before a build is spent on it.
func (f Forge) surveyBranch(ctx context.Context, b branchState) (_ []Decision, err error) {
	if b.chosen, err = b.findChosen(); err != nil {
		return nil, err
	}
	decisions, err := b.decide(func() (bool, error) { return f.hasDrifted(ctx, b) })
	if err != nil || !slices.ContainsFunc(decisions, func(d Decision) bool { return d.Target != nil || d.Step.Writes() }) {
		return decisions, err
	}
	if b.pulls.open == nil {
		return decisions, b.pkg.Subject.checkBranchName(b.pkg.Branches)
	}
	queued, err := isQueued(ctx, f.Client, b.pulls.open)
	if queued {
		return b.leave(queuedReason, b.pulls.open.pr.Number), nil
	}
	return decisions, err
}

// readBranches reads the pull requests of all the package's branches at once.
func (f Forge) readBranches(ctx context.Context, s PackageState) ([]branchState, error) {
	var states []branchState
	var branches []string
	for _, major := range s.majors() {
		b := branchState{pkg: s}
		b.pkg.Subject.Major = major
		states, branches = append(states, b), append(branches, b.pkg.Subject.Branch(s.Branches.Default))
	}
	listed, err := f.Client.PullRequestsByBranch(ctx, f.Repo, branches)
	if err != nil {
		return nil, err
	}
	for i, branch := range branches {
		states[i].tip = s.Branches.Tips[branch]
		if states[i].pulls, err = historyOf(listed[branch], states[i].pkg.Subject, s.Branches.Default); err != nil {
			return nil, err
		}
	}
	return states, nil
}

// findChosen returns the release that a person chose for the open pull request, or nil.
func (b branchState) findChosen() (*upstream.Release, error) {
	if b.pulls.open == nil || b.pulls.open.marker.HeldUntil == "" {
		return nil, nil
	}
	if listed := findRelease(b.pkg.Published, b.pulls.open.marker.version()); listed != nil {
		return listed, nil
	}
	return b.pkg.Unlisted(b.pulls.open.marker.version())
}

// majors lists the branches to look at: those with a release to offer, and those that exist.
func (s PackageState) majors() []uint64 {
	switch {
	case s.Forced != nil:
		return []uint64{s.branchMajor(s.Forced.Version)}
	case s.CommentCommand != nil:
		return []uint64{s.CommentCommand.Major}
	}
	majors := map[uint64]bool{}
	for i, release := range s.Eligible {
		major := s.branchMajor(release.Version)
		if i == 0 || major == 0 {
			majors[major] = true
		}
	}
	for branch := range s.Branches.Tips {
		if major, ok := s.Subject.majorOf(branch, s.Branches.Default); ok {
			majors[major] = true
		}
	}
	return slices.Sorted(maps.Keys(majors))
}

// branchMajor returns the Subject.Major of the pull request that would bring a version.
func (s PackageState) branchMajor(version *semver.Version) uint64 {
	if s.Pinned != nil && version.Major() > s.Pinned.Major() {
		return version.Major()
	}
	return 0
}
