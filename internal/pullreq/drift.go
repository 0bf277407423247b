package pullreq

import (
	"context"
	"time"
)

// hasDrifted reports whether a pull request must be regenerated although its marker is current: it
// conflicts with its base, its auto-merge waits for a rebase, or a stale clone was force-pushed over it.
func (f Forge) hasDrifted(ctx context.Context, b branchState) (bool, error) {
	open := b.pulls.open
	baseMoved := open.marker.BaseCommit != b.pkg.Branches.Tips[b.pkg.Subject.Base]
	if b.pkg.Clone != nil && b.tip != "" && (baseMoved || b.tip != open.marker.Generated) {
		// GitHub is asked if git is too old to test a merge. And only GitHub knows whether the base
		// requires branches to be up to date.
		if drifted, err := b.hasDriftedInClone(ctx); err == nil && (drifted || !open.pr.AutoMerge) {
			return drifted, nil
		}
	}
	if !baseMoved {
		return false, nil
	}
	return f.needsRebase(ctx, open.pr.Number)
}

// hasDriftedInClone asks git, which costs no API request and no wait for GitHub's test merge.
func (b branchState) hasDriftedInClone(ctx context.Context) (bool, error) {
	was, base := b.pulls.open.marker, b.pkg.Branches.Tips[b.pkg.Subject.Base]
	ours := joinStamps(was.Stamps)
	if ours != nil && was.isOnlyOurs(b.tip) {
		// The marker says what the branch changes, so no history is needed.
		onto, err := b.pkg.Clone.TreeID(ctx, base)
		if err != nil {
			return false, err
		}
		merged, err := b.pkg.Clone.Apply(ctx, ours.Before, ours.After, onto)
		return len(merged.Conflicts) > 0, err
	}
	if err := b.pkg.Clone.FetchHistory(ctx, base, b.tip); err != nil {
		return false, err
	}
	commits, err := b.pkg.Clone.Log(ctx, b.tip, base)
	if err != nil {
		return false, err
	}
	carried := b.pkg.Subject.stampsOn(commits)
	if len(carried) > 0 && !isLastUpdate(carried, was.Stamps) {
		return true, nil
	}
	merged, err := b.pkg.Clone.Merge(ctx, base, b.tip)
	return len(merged.Conflicts) > 0, err
}

// isLastUpdate reports whether the commits on a branch are those of the last update. An update's
// first commit can be the same as an earlier update's, so it is the last one that tells.
func isLastUpdate(carried, remembered []stamp) bool {
	return indexOfTree(carried, remembered[len(remembered)-1].After) >= 0 ||
		indexOfTree(remembered, carried[len(carried)-1].After) >= 0
}

// needsRebase asks GitHub whether a pull request conflicts with its base, or has auto-merge waiting behind
// it. GitHub starts to work that out when it is first asked, and forgets it when the base moves.
func (f Forge) needsRebase(ctx context.Context, number int) (bool, error) {
	for _, wait := range []time.Duration{0, time.Second, 3 * time.Second} {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return false, ctx.Err()
		}
		pr, err := f.Client.PullRequest(ctx, f.Repo, number)
		if err != nil || pr.Mergeable != nil {
			return err == nil && (!*pr.Mergeable || (pr.AutoMerge && pr.Behind)), err
		}
	}
	return false, nil
}
