package pullreq

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// lane is one subject with its branch and its pull requests.
type lane struct {
	PackageState
	past
	tip    string
	chosen *upstream.Release
}

// decide holds the rules of a pull request's life. drifted can cost requests, so it is asked last.
func (l lane) decide(drifted func() (bool, error)) ([]Decision, error) {
	if l.foreign != 0 {
		return l.leave("Pull request #%d on its branch is not sdkregen's, so the branch is left alone.", l.foreign), nil
	}
	if l.CommentCommand != nil && l.CommentCommand.Close != "" && l.open != nil {
		return []Decision{l.ignore()}, nil
	}
	target, heldUntil := l.target()
	if l.open == nil {
		return l.withoutPull(target, heldUntil), nil
	}
	if target == nil && l.Forced != nil && !l.offers(l.Forced.Version) {
		// Closing it would last only until the next run.
		return l.leave("%s already has %s, so #%d stays as it is. Close it to skip %s.",
			prbody.Code(l.Subject.Base), l.Pinned, l.open.Number, l.open.marker.version()), nil
	}
	if target == nil {
		return []Decision{l.close(ClosedObsolete, l.whyObsolete())}, nil
	}
	if l.Forced == nil && target.Version.LessThan(l.open.marker.version()) {
		closing := l.close(ClosedObsolete, l.whyObsolete())
		l.open, l.ended, l.tip = nil, append([]*pull{l.open}, l.ended...), ""
		return []Decision{closing, l.propose(target, heldUntil)}, nil
	}
	return l.refresh(l.propose(target, heldUntil), drifted)
}

// target returns the release that the branch should bring, or nil for none.
func (l lane) target() (release *upstream.Release, heldUntil string) {
	newest := l.newest()
	if l.Forced != nil {
		if l.isPinned(l.Forced.Version) {
			return nil, ""
		}
		if newest != nil && newest.Version.GreaterThan(l.Forced.Version) {
			return l.Forced, newest.Version.String()
		}
		return l.Forced, l.Forced.Version.String()
	}
	if held := l.held(newest); held != nil {
		return held, l.open.marker.HeldUntil
	}
	if newest != nil && (l.turnedDown(newest.Version) == nil || l.offers(newest.Version)) {
		return newest, ""
	}
	if l.open != nil && l.laneOf(l.open.marker.version()) == l.Subject.Major {
		return find(l.Eligible, l.open.marker.version()), ""
	}
	return nil, ""
}

func (l lane) newest() *upstream.Release {
	for _, release := range l.Eligible {
		if l.laneOf(release.Version) == l.Subject.Major {
			return &release
		}
	}
	return nil
}

// held returns the release that a person chose for the open pull request, while that choice stands.
func (l lane) held(newest *upstream.Release) *upstream.Release {
	if l.chosen == nil {
		return nil
	}
	chosen := l.chosen.Version
	until, err := semver.NewVersion(l.open.marker.HeldUntil)
	overtaken := l.Pinned != nil && l.Pinned.String() != l.open.marker.From && !chosen.GreaterThan(l.Pinned)
	if err != nil || overtaken || l.laneOf(chosen) != l.Subject.Major || (newest != nil && newest.Version.GreaterThan(until)) {
		return nil
	}
	return l.chosen
}

// turnedDown returns the ended pull request that rules a version out, or nil. A merged one counts:
// if the base lacks its version, someone reverted it.
func (l lane) turnedDown(version *semver.Version) *pull {
	for _, ended := range l.ended {
		offered, why := ended.marker.version(), ended.marker.Closed
		wholeMajor := why == ClosedIgnoredMajor || (why == "" && l.Subject.Major > 0 && !ended.Merged)
		// Opening a pull request for the major again, by hand, lifts the silence.
		if wholeMajor && l.open == nil && offered.Major() == version.Major() {
			return ended
		}
		if why != ClosedObsolete && offered.Equal(version) {
			return ended
		}
	}
	return nil
}

func (l lane) withoutPull(target *upstream.Release, heldUntil string) []Decision {
	if target != nil {
		return []Decision{l.propose(target, heldUntil)}
	}
	if last := l.latest(); last != nil && last.marker.Closed != "" && !last.Merged && last.Head.SHA == l.tip {
		// An earlier run closed it, and did not get to delete the branch.
		unfinished := l.close(last.marker.Closed, "It was closed before.")
		unfinished.Step.Number = last.Number
		return []Decision{unfinished}
	}
	if newest := l.newest(); newest != nil && l.Forced == nil {
		return l.leave("%s was turned down in #%d.", newest.Version, l.turnedDown(newest.Version).Number)
	}
	return nil
}

// refresh returns the update when the open pull request needs it.
func (l lane) refresh(update Decision, drifted func() (bool, error)) ([]Decision, error) {
	was := l.open.marker
	if l.CommentCommand != nil {
		update.Rebase, update.Recreate = true, l.CommentCommand.Recreate
		return []Decision{update}, nil
	}
	if was.Blocked == blockKey(update.Step.To, l.Inputs, l.tip) {
		return l.leave("#%d cannot move to %s until the commits on its branch apply; see the comment there.", l.open.Number, update.Step.To), nil
	}
	stale := was.Version != update.Step.To || was.From != update.Step.From || was.HeldUntil != update.HeldUntil ||
		was.Inputs != l.Inputs || was.Pending != "" || was.Closed != ""
	if !stale {
		var err error
		if stale, err = drifted(); err != nil {
			return nil, err
		}
		update.Rebase = true
	}
	if !stale {
		return l.leave("#%d is up to date at %s.", l.open.Number, was.Version), nil
	}
	return []Decision{update}, nil
}

func (l lane) whyObsolete() string {
	offered, base := l.open.marker.version(), prbody.Code(l.Subject.Base)
	switch {
	case l.Pinned != nil && (!offered.GreaterThan(l.Pinned) || l.laneOf(offered) != l.Subject.Major):
		return fmt.Sprintf("%s already has %s.", base, l.Pinned)
	case find(l.Published, offered) == nil:
		return fmt.Sprintf("The upstream has withdrawn %s.", offered)
	}
	return fmt.Sprintf("The config on %s no longer accepts %s.", base, offered)
}

func (l lane) ignore() Decision {
	offered := l.open.marker.version()
	if l.CommentCommand.Close == ClosedIgnoredMajor {
		return l.close(ClosedIgnoredMajor, fmt.Sprintf("No %d.x release will be offered.", offered.Major()))
	}
	return l.close(ClosedIgnoredVersion, fmt.Sprintf("%s will not be offered again. The next version gets a new pull request.", offered))
}

func (l lane) step() Step {
	step := Step{Subject: l.Subject, Tip: l.tip}
	if last := l.latest(); last != nil {
		step.Last = last.Number
	}
	if l.Pinned != nil {
		step.From = l.Pinned.String()
	}
	if l.open != nil {
		step.Number, step.URL, step.To = l.open.Number, l.open.URL, l.open.marker.Version
	}
	return step
}

func (l lane) propose(target *upstream.Release, heldUntil string) Decision {
	decision := Decision{Step: l.step(), Target: target, HeldUntil: heldUntil}
	decision.Step.To = target.Version.String()
	if l.open != nil {
		decision.Previous = &Previous{Version: l.open.marker.Version, Commit: l.open.marker.Generated}
		decision.theirText = l.open.before + l.open.after
	}
	return decision
}

func (l lane) close(why Closing, reason string) Decision {
	step := l.step()
	step.Close, step.Reason = why, reason
	return Decision{Step: step}
}

func (l lane) leave(format string, args ...any) []Decision {
	step := l.step()
	step.Reason = fmt.Sprintf(format, args...)
	if l.open != nil {
		step.Breaking, step.Bump = l.open.marker.Breaking, l.open.marker.Bump
	}
	return []Decision{{Step: step}}
}

func (l lane) isPinned(version *semver.Version) bool {
	return l.Pinned != nil && l.Pinned.Equal(version)
}

func (l lane) offers(version *semver.Version) bool {
	return l.open != nil && l.open.marker.version().Equal(version)
}

func find(releases []upstream.Release, version *semver.Version) *upstream.Release {
	if i := slices.IndexFunc(releases, func(r upstream.Release) bool { return r.Version.Equal(version) }); i >= 0 {
		return &releases[i]
	}
	return nil
}

// blockKey changes whenever another try at a blocked update could come out differently.
func blockKey(version, inputs, tip string) string {
	sum := sha256.Sum256([]byte(version + "\n" + inputs + "\n" + tip))
	return fmt.Sprintf("%x", sum[:8])
}
