package pullreq

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/summarize"
)

// branchState is what is known about one of a package's branches. Deciding from it needs no request.
type branchState struct {
	pkg   PackageState
	pulls history
	// tip is "" when the branch does not exist.
	tip string
	// chosen is the release that a person picked for the open pull request, or nil.
	chosen *upstream.Release
}

// decide holds the rules of a pull request's life. drifted can cost requests, so it is asked last.
func (b branchState) decide(drifted func() (bool, error)) ([]Decision, error) {
	if b.pulls.foreign != 0 {
		return b.leave("Pull request #%d on its branch is not sdkregen's, so the branch is left alone.", b.pulls.foreign), nil
	}
	if b.pkg.CommentCommand != nil && b.pkg.CommentCommand.Close != "" && b.pulls.open != nil {
		return []Decision{b.closeAsIgnored()}, nil
	}
	target, heldUntil := b.target()
	if b.pulls.open == nil {
		return b.withoutPull(target, heldUntil), nil
	}
	if target == nil && b.pkg.Forced != nil && !b.offers(b.pkg.Forced.Version) {
		// The next run would only open the pull request again, so closing it helps nobody.
		return b.leave("%s already has %s, so #%d stays as it is. Close it to skip %s.",
			summarize.MarkdownCode(b.pkg.Subject.Base), b.pkg.Pinned, b.pulls.open.pr.Number, b.pulls.open.marker.version()), nil
	}
	if target == nil || (b.pkg.Forced == nil && isAbove(b.pulls.open.marker.version(), target.Version)) {
		return b.closeAsObsolete(target, heldUntil), nil
	}
	return b.updateIfStale(b.propose(target, heldUntil), drifted)
}

// target returns the release that the branch should bring, or nil for none.
func (b branchState) target() (release *upstream.Release, heldUntil string) {
	newest := b.newest()
	if b.pkg.Forced != nil {
		if b.isPinned(b.pkg.Forced.Version) {
			return nil, ""
		}
		if newest != nil && isAbove(newest.Version, b.pkg.Forced.Version) {
			return b.pkg.Forced, newest.Version.String()
		}
		return b.pkg.Forced, b.pkg.Forced.Version.String()
	}
	if held := b.heldRelease(newest); held != nil {
		return held, b.pulls.open.marker.HeldUntil
	}
	if newest != nil && (b.turnedDownBy(newest.Version) == nil || b.offers(newest.Version)) {
		return newest, ""
	}
	if b.pulls.open != nil && b.pkg.branchMajor(b.pulls.open.marker.version()) == b.pkg.Subject.Major {
		return findRelease(b.pkg.Eligible, b.pulls.open.marker.version()), ""
	}
	return nil, ""
}

func (b branchState) newest() *upstream.Release {
	for _, release := range b.pkg.Eligible {
		if b.pkg.branchMajor(release.Version) == b.pkg.Subject.Major {
			return &release
		}
	}
	return nil
}

// heldRelease returns the release that a person chose for the open pull request. The choice ends
// when a newer release arrives, or the base moves past it.
func (b branchState) heldRelease(newest *upstream.Release) *upstream.Release {
	if b.chosen == nil {
		return nil
	}
	chosen := b.chosen.Version
	until, err := semver.NewVersion(b.pulls.open.marker.HeldUntil)
	overtaken := b.pkg.Pinned != nil && b.pkg.Pinned.String() != b.pulls.open.marker.From && !isAbove(chosen, b.pkg.Pinned)
	if err != nil || overtaken || b.pkg.branchMajor(chosen) != b.pkg.Subject.Major || (newest != nil && isAbove(newest.Version, until)) {
		return nil
	}
	return b.chosen
}

// turnedDownBy returns the ended pull request that rules a version out, or nil. A merged one counts:
// if the base lacks its version, someone reverted it.
func (b branchState) turnedDownBy(version *semver.Version) *pull {
	for _, ended := range b.pulls.ended {
		offered, why := ended.marker.version(), ended.marker.Closed
		wholeMajor := why == ClosedIgnoredMajor || (why == "" && b.pkg.Subject.Major > 0 && !ended.pr.Merged)
		// A pull request that a person opened again for this major ends the ban on it.
		if wholeMajor && b.pulls.open == nil && offered.Major() == version.Major() {
			return ended
		}
		if why != ClosedObsolete && offered.Equal(version) {
			return ended
		}
	}
	return nil
}

func (b branchState) withoutPull(target *upstream.Release, heldUntil string) []Decision {
	if target != nil {
		return []Decision{b.propose(target, heldUntil)}
	}
	last := b.pulls.latest()
	if last != nil && last.marker.Closed != "" && !last.pr.Merged && last.pr.Head.SHA == b.tip {
		// An earlier run closed it, and did not get to delete the branch.
		unfinished := b.close(last.marker.Closed, "It was closed before.")
		unfinished.Step.Number = last.pr.Number
		return []Decision{unfinished}
	}
	newest := b.newest()
	if newest != nil && b.pkg.Forced == nil {
		return b.leave("%s was turned down in #%d.", newest.Version, b.turnedDownBy(newest.Version).pr.Number)
	}
	return nil
}

// updateIfStale returns the update when the open pull request needs it.
func (b branchState) updateIfStale(update Decision, drifted func() (bool, error)) ([]Decision, error) {
	was := b.pulls.open.marker
	if b.pkg.CommentCommand != nil {
		update.Rebase, update.Recreate = true, b.pkg.CommentCommand.Recreate
		return []Decision{update}, nil
	}
	if was.Blocked == blockKey(update.Step.To, b.pkg.Inputs, b.tip) {
		return b.leave("#%d cannot move to %s until the commits on its branch apply; see the comment there.", b.pulls.open.pr.Number, update.Step.To), nil
	}
	// An older sdkregen switched auto-merge on without a complete comparison, so that is judged again.
	mergesUnjudged := b.pulls.open.pr.AutoMerge && was.AutoMerge && !was.Safe
	pushedTo := b.pkg.HasSources && b.tip != "" && b.tip != cmp.Or(was.Seen, was.Generated)
	if was.Version != update.Step.To || was.From != update.Step.From || was.HeldUntil != update.HeldUntil ||
		was.Inputs != b.pkg.Inputs || was.Pending != "" || was.Closed != "" || mergesUnjudged || pushedTo || was.Failing {
		return []Decision{update}, nil
	}
	var err error
	if update.Rebase, err = drifted(); err != nil || update.Rebase {
		return []Decision{update}, err
	}
	current := b.leave("#%d is up to date at %s.", b.pulls.open.pr.Number, was.Version)
	current[0].Step.Retry = len(was.RefusedLabels) > 0 || was.RefusedAutoMerge
	return current, nil
}

// closeAsObsolete closes a pull request whose version is no longer due, and proposes next in its
// place unless that is nil.
func (b branchState) closeAsObsolete(next *upstream.Release, heldUntil string) []Decision {
	offered, base, pinned := b.pulls.open.marker.version(), summarize.MarkdownCode(b.pkg.Subject.Base), b.pkg.Pinned
	var reason string
	switch {
	case pinned != nil && (!isAbove(offered, pinned) || b.pkg.branchMajor(offered) != b.pkg.Subject.Major):
		reason = fmt.Sprintf("%s already has %s.", base, pinned)
	case findRelease(b.pkg.Published, offered) != nil:
		reason = fmt.Sprintf("The config on %s no longer accepts %s.", base, offered)
	case len(b.pkg.Published) == 0 || (pinned != nil && findRelease(b.pkg.Published, pinned) == nil):
		return b.leave("The upstream lists neither %s nor the pinned version, so its list may be incomplete, and #%d stays as it is.",
			offered, b.pulls.open.pr.Number)
	default:
		reason = fmt.Sprintf("The upstream has withdrawn %s.", offered)
	}
	closing := b.close(ClosedObsolete, reason)
	if next == nil {
		return []Decision{closing}
	}
	b.pulls.open, b.pulls.ended, b.tip = nil, append([]*pull{b.pulls.open}, b.pulls.ended...), ""
	return []Decision{closing, b.propose(next, heldUntil)}
}

func (b branchState) closeAsIgnored() Decision {
	offered := b.pulls.open.marker.version()
	if b.pkg.CommentCommand.Close == ClosedIgnoredMajor {
		return b.close(ClosedIgnoredMajor, fmt.Sprintf("No %d.x release will be offered.", offered.Major()))
	}
	return b.close(ClosedIgnoredVersion, fmt.Sprintf("%s will not be offered again. The next version gets a new pull request.", offered))
}

func (b branchState) step() Step {
	step := Step{Subject: b.pkg.Subject, Tip: b.tip}
	if last := b.pulls.latest(); last != nil {
		step.Last = last.pr.Number
	}
	if b.pkg.Pinned != nil {
		step.From = b.pkg.Pinned.String()
	}
	if b.pulls.open != nil {
		step.Number, step.URL, step.To = b.pulls.open.pr.Number, b.pulls.open.pr.URL, b.pulls.open.marker.Version
	}
	return step
}

func (b branchState) propose(target *upstream.Release, heldUntil string) Decision {
	decision := Decision{Step: b.step(), Target: target, HeldUntil: heldUntil, pulls: b.pulls}
	decision.Step.To = target.Version.String()
	if b.pulls.open != nil {
		decision.Previous = &Previous{Version: b.pulls.open.marker.Version, Commit: b.pulls.open.marker.Generated}
		decision.otherText = b.pulls.open.otherText
	}
	return decision
}

func (b branchState) close(why Closing, reason string) Decision {
	step := b.step()
	step.Close, step.Reason = why, reason
	return Decision{Step: step}
}

func (b branchState) leave(format string, args ...any) []Decision {
	step := b.step()
	step.Reason = fmt.Sprintf(format, args...)
	if b.pulls.open != nil {
		was := b.pulls.open.marker
		step.Breaking, step.Bump, step.BrokenLines = was.Breaking, was.Bump, was.BrokenLines
	}
	return []Decision{{Step: step}}
}

func (b branchState) isPinned(version *semver.Version) bool {
	return b.pkg.Pinned != nil && b.pkg.Pinned.Equal(version)
}

func (b branchState) offers(version *semver.Version) bool {
	return b.pulls.open != nil && b.pulls.open.marker.version().Equal(version)
}

func isAbove(a, b *semver.Version) bool { return upstream.CompareVersions(a, b) > 0 }

func findRelease(releases []upstream.Release, version *semver.Version) *upstream.Release {
	if i := slices.IndexFunc(releases, func(r upstream.Release) bool { return r.Version.Equal(version) }); i >= 0 {
		return &releases[i]
	}
	return nil
}

// blockKey identifies a blocked update. It changes whenever another attempt could succeed.
func blockKey(version, inputs, tip string) string {
	return shortHash(version + "\n" + inputs + "\n" + tip)
}
