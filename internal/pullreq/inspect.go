package pullreq

import (
	"context"
	"fmt"
	"slices"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// content is a branch taken apart into our work and people's.
type content struct {
	// start is the commit of the base that the branch left, and generated is our last one.
	start, generated string
	stamps           []stamp
	edits            []edit
	// whole is all of our work on the branch as one change, or nil where that is not known.
	whole *stamp
}

// edit is a person's change: from the tree before to the tree of commit. A commit with no parent,
// or with more than two, has no tree before.
type edit struct {
	before string
	commit git.Commit
}

// inspect reads the branch at tip.
func (j *job) inspect(ctx context.Context, tip string, seen past) (content, error) {
	last := seen.latest()
	var remembered []stamp
	switch {
	case tip == "" || (last != nil && last.Merged && last.Head.SHA == tip):
		return content{}, nil
	case last == nil || last.Merged:
	case last.marker.isOnlyOurs(tip):
		return content{start: last.marker.BaseCommit, generated: tip, stamps: last.marker.Stamps}, nil
	default:
		remembered = last.marker.Stamps
	}
	commits, err := j.ownCommits(ctx, tip, last)
	if err != nil {
		return content{}, err
	}
	var found content
	lost := j.unstamped(remembered, commits)
	for _, commit := range commits {
		if found.start == "" && len(commit.Parents) > 0 && !hasCommit(commits, commit.Parents[0]) {
			found.start = commit.Parents[0]
		}
		if err := j.sort(ctx, &found, commit, lost); err != nil {
			return content{}, fault.Failed("cannot read commit %s of %s: %w", short(commit), j.branch, err).
				Hint("if this lasts, comment `/sdkregen recreate` to set the branch's commits aside")
		}
	}
	continuesLast := last != nil && (last.Merged || last == seen.open || hasCommit(commits, last.Head.SHA))
	if len(found.stamps) == 0 && !continuesLast {
		return content{}, fault.Failed("the branch %s exists, and sdkregen did not make it", j.branch).
			Hint("rename or delete that branch")
	}
	found.whole = joined(found.stamps)
	if len(found.stamps) > 0 && (len(lost) > 0 || found.holdsEndOf(remembered)) {
		found.whole = joined(remembered)
	}
	return found, nil
}

// ownCommits returns the commits that the branch has and its base never had.
func (j *job) ownCommits(ctx context.Context, tip string, last *pull) ([]git.Commit, error) {
	others := []string{j.branches.Tips[j.Base]}
	if last != nil && last.Merged {
		// A squash leaves the merged commits off the base, yet they are done with.
		others = append(others, last.Head.SHA)
	}
	if err := j.clone.FetchHistory(ctx, append(others, tip)...); err != nil {
		return nil, err
	}
	commits, err := j.clone.Log(ctx, tip, others...)
	if err == nil && last != nil && hasCommit(commits, last.marker.BaseCommit) {
		// The base was rewritten, and what it dropped must not come back.
		return j.clone.Log(ctx, tip, append(others, last.marker.BaseCommit)...)
	}
	return commits, err
}

func hasCommit(commits []git.Commit, id string) bool {
	return slices.ContainsFunc(commits, func(commit git.Commit) bool { return commit.ID == id })
}

// sort adds one commit to what was found. lost are our commits whose stamp the branch no longer has.
func (j *job) sort(ctx context.Context, found *content, commit git.Commit, lost []stamp) error {
	if len(commit.Parents) == 0 || len(commit.Parents) > 2 {
		found.edits = append(found.edits, edit{commit: commit})
		return nil
	}
	if len(commit.Parents) == 2 {
		// A merge of the base matters only for what the person changed while making it.
		plain, err := j.clone.Merge(ctx, commit.Parents[0], commit.Parents[1])
		if err != nil {
			return err
		}
		return j.addPart(ctx, found, plain, commit, "Keep the changes made in")
	}
	parent, err := j.clone.TreeID(ctx, commit.Parents[0])
	if err != nil {
		return err
	}
	ours, isOurs := j.stampOf(commit.Message)
	if missing := joined(lost); !isOurs && missing != nil && !found.holdsEndOf(lost) {
		ours = *missing
		if isOurs, err = j.isReworded(ctx, ours, stamp{Before: parent, After: commit.Tree}); err != nil {
			return err
		}
	}
	if !isOurs {
		found.edits = append(found.edits, edit{before: parent, commit: commit})
		return nil
	}
	found.stamps, found.generated = append(found.stamps, ours), commit.ID
	pristine, err := j.clone.Apply(ctx, ours.Before, ours.After, parent)
	if err != nil {
		return err
	}
	return j.addPart(ctx, found, pristine, commit, "Keep the changes amended into")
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

func (c *content) holdsEndOf(stamps []stamp) bool {
	return len(stamps) > 0 && indexOfTree(c.stamps, stamps[len(stamps)-1].After) >= 0
}

// addPart records what a commit holds beyond what git would have made without a person's hand.
func (j *job) addPart(ctx context.Context, found *content, plain git.Merged, commit git.Commit, subject string) error {
	expected, err := j.clone.SettleLike(ctx, plain, commit.Tree)
	if err != nil || expected == commit.Tree {
		return err
	}
	commit.Author = commit.Committer
	commit.Message = fmt.Sprintf("%s %s\n\n%s\n", subject, short(commit), withoutStamp(commit.Message))
	found.edits = append(found.edits, edit{before: expected, commit: commit})
	return nil
}

// unstamped returns the remembered stamps that no commit carries. It returns none when the commits
// carry others, which a run pushed that did not get to write the marker.
func (s Subject) unstamped(remembered []stamp, commits []git.Commit) []stamp {
	for _, carried := range s.stampsOn(commits) {
		at := indexOfTree(remembered, carried.After)
		if at < 0 {
			return nil
		}
		remembered = remembered[at+1:]
	}
	return remembered
}
