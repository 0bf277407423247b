package pullreq

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// branchCommits is a branch, split into our commits and people's edits.
type branchCommits struct {
	// start is the commit of the base that the branch left, and generated is our last one.
	start, generated string
	// ours are the ids of our commits, and stamps what each changed.
	ours   []string
	stamps []stamp
	edits  []manualEdit
	// editsAndMends has our mends of the repository's source among the edits, in the branch's order.
	editsAndMends []manualEdit
	// addsAPI is whether a mend on the branch chose a public name.
	addsAPI bool
	// ourChange is all of our work on the branch as one change, or nil where that is not known.
	ourChange *stamp
}

// manualEdit is a person's change: from the tree before to the tree of commit. A commit with no parent,
// or with more than two, has no tree before.
type manualEdit struct {
	before string
	commit git.Commit
	// isOurs is set for a mend that the last update made. Once it lies below a person's commit, it is kept like theirs.
	isOurs bool
	// isRegenerated is set for what a person's own run of the generator wrote, which a fresh SDK may replace.
	isRegenerated bool
}

func (c *branchCommits) addEdit(edit manualEdit) {
	c.edits, c.editsAndMends = append(c.edits, edit), append(c.editsAndMends, edit)
}

// inspectBranch reads the branch at tip.
func (j *job) inspectBranch(ctx context.Context, tip string, pulls history) (branchCommits, error) {
	last := pulls.latest()
	var remembered []stamp
	switch {
	case tip == "" || (last != nil && last.pr.Merged && last.pr.Head.SHA == tip):
		return branchCommits{}, nil
	case last == nil || last.pr.Merged:
	case last.marker.isOnlyOurs(tip):
		return branchCommits{start: last.marker.BaseCommit, generated: tip, ours: last.marker.Commits, stamps: last.marker.Stamps}, nil
	default:
		remembered = last.marker.Stamps
	}
	commits, err := j.ownCommits(ctx, tip, last)
	if err != nil {
		return branchCommits{}, err
	}
	var found branchCommits
	lost := j.step.missingStamps(remembered, commits)
	for _, commit := range commits {
		if found.start == "" && len(commit.Parents) > 0 && !hasCommit(commits, commit.Parents[0]) {
			found.start = commit.Parents[0]
		}
		found.addsAPI = found.addsAPI || strings.Contains(commit.Message, addsAPITrailer)
		if err := j.classifyCommit(ctx, &found, commit, lost); err != nil {
			return branchCommits{}, fault.Failed("cannot read commit %s of %s: %w", shortID(commit), j.branchName, err).
				Hint("if this lasts, comment `/sdkregen recreate` to set the branch's commits aside")
		}
	}
	continuesLast := last != nil && (last.pr.Merged || last == pulls.open || hasCommit(commits, last.pr.Head.SHA))
	if len(found.stamps) == 0 && !continuesLast {
		return branchCommits{}, fault.Failed("the branch %s exists, and sdkregen did not make it", j.branchName).
			Hint("rename or delete that branch")
	}
	found.ourChange = joinStamps(found.stamps)
	if len(found.stamps) > 0 && (len(lost) > 0 || found.containsLastOf(remembered)) {
		found.ourChange = joinStamps(remembered)
	}
	return found, nil
}

// ownCommits returns the commits that the branch has and its base never had.
func (j *job) ownCommits(ctx context.Context, tip string, last *pull) ([]git.Commit, error) {
	others := []string{j.branches.Tips[j.step.Base]}
	if last != nil && last.pr.Merged {
		// After a squash merge the old commits are not on the base, but they must not be replayed.
		others = append(others, last.pr.Head.SHA)
	}
	if err := j.clone.FetchHistory(ctx, append(others, tip)...); err != nil {
		return nil, err
	}
	commits, err := j.clone.Log(ctx, tip, others...)
	if err == nil && last != nil && hasCommit(commits, last.marker.BaseCommit) {
		// The base was force-pushed. The commits that it removed must not be replayed.
		return j.clone.Log(ctx, tip, append(others, last.marker.BaseCommit)...)
	}
	return commits, err
}

func hasCommit(commits []git.Commit, id string) bool {
	return slices.ContainsFunc(commits, func(commit git.Commit) bool { return commit.ID == id })
}

// classifyCommit records a commit as ours, a person's, or both. lost are the marker's stamps that no
// commit carries any more, as after a person reworded ours.
func (j *job) classifyCommit(ctx context.Context, found *branchCommits, commit git.Commit, lost []stamp) error {
	if len(commit.Parents) == 0 || len(commit.Parents) > 2 {
		found.addEdit(manualEdit{commit: commit})
		return nil
	}
	if len(commit.Parents) == 2 {
		// A merge of the base matters only for what the person changed while making it.
		plain, err := j.clone.Merge(ctx, commit.Parents[0], commit.Parents[1])
		if err != nil {
			return err
		}
		return j.addManualChanges(ctx, found, plain, commit, "Keep the changes made in")
	}
	parent, err := j.clone.TreeID(ctx, commit.Parents[0])
	if err != nil {
		return err
	}
	ours, isOurs := j.step.stampOf(commit.Message)
	missing := joinStamps(lost)
	if !isOurs && missing != nil && !found.containsLastOf(lost) {
		ours = *missing
		if isOurs, err = j.isReworded(ctx, ours, stamp{Before: parent, After: commit.Tree}); err != nil {
			return err
		}
	}
	if !isOurs {
		found.addEdit(manualEdit{before: parent, commit: commit})
		return nil
	}
	found.stamps, found.ours, found.generated = append(found.stamps, ours), append(found.ours, commit.ID), commit.ID
	if isMend(commit.Message) {
		mend := git.Commit{ID: commit.ID, Tree: ours.After, Author: commit.Author, Message: withoutStamp(commit.Message) + "\n"}
		found.editsAndMends = append(found.editsAndMends, manualEdit{before: ours.Before, commit: mend, isOurs: true})
	}
	oursAlone, err := j.clone.Apply(ctx, ours.Before, ours.After, parent)
	if err != nil {
		return err
	}
	return j.addManualChanges(ctx, found, oursAlone, commit, "Keep the changes amended into")
}

// isReworded reports whether a commit without a stamp is ours with a new message, which shows in
// its changing most of the same files.
func (j *job) isReworded(ctx context.Context, ours, theirs stamp) (bool, error) {
	ourPaths, err := j.clone.ChangedPaths(ctx, ours.Before, ours.After)
	if err != nil {
		return false, err
	}
	theirPaths, err := j.clone.ChangedPaths(ctx, theirs.Before, theirs.After)
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(ourPaths, theirPaths))))
	shared := len(ourPaths) + len(theirPaths) - len(all)
	return 2*shared > len(ourPaths), err
}

func (c *branchCommits) containsLastOf(stamps []stamp) bool {
	return len(stamps) > 0 && indexOfTree(c.stamps, stamps[len(stamps)-1].After) >= 0
}

// addManualChanges records as a person's edit how a commit differs from what git alone would have made.
func (j *job) addManualChanges(ctx context.Context, found *branchCommits, plain git.Merged, commit git.Commit, subject string) error {
	expected, err := j.clone.SettleLike(ctx, plain, commit.Tree)
	if err != nil || expected == commit.Tree {
		return err
	}
	commit.Author = commit.Committer
	commit.Message = fmt.Sprintf("%s %s\n\n%s\n", subject, shortID(commit), withoutStamp(mendTrailer.ReplaceAllString(commit.Message, "")))
	found.addEdit(manualEdit{before: expected, commit: commit})
	return nil
}

// missingStamps returns the remembered stamps that no commit carries. It returns none when the commits
// carry unknown stamps: a run pushed those, and stopped before it wrote the marker.
func (s Subject) missingStamps(remembered []stamp, commits []git.Commit) []stamp {
	for _, carried := range s.stampsOn(commits) {
		at := indexOfTree(remembered, carried.After)
		if at < 0 {
			return nil
		}
		remembered = remembered[at+1:]
	}
	return remembered
}
