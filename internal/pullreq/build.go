package pullreq

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// builtBranch is what the branch should become. Nothing is pushed when tip equals oldTip.
type builtBranch struct {
	oldTip, tip string
	// base is the commit that the branch starts from, and generated the last of our commits.
	base, generated string
	// start is the parent of our first commit, or "" where the branch stays as it is.
	start string
	// ours are the ids of our commits, and stamps what each changes.
	ours   []string
	stamps []stamp
	// sameChange is whether they make the change that the branch already made, so that a push is only a rebase.
	sameChange bool
	// untouched is whether generated and the commits below it hold nothing by people.
	untouched bool
	// sources counts people's commits below ours, and replayed those on top.
	sources, replayed int
	// replaced are people's commits whose generated files gave way to the fresh SDK.
	replaced []string
	// keptRef is the ref that holds commits which were set aside, or "". whyKept explains it in a comment.
	keptRef, whyKept string
}

// buildBranch makes our commits, with people's source commits below them and their other commits on top.
func (j *job) buildBranch(ctx context.Context, stamps []stamp, pulls history) (builtBranch, error) {
	proposal := j.step.Propose
	built := builtBranch{oldTip: j.branches.Tips[j.branchName], base: proposal.BaseCommit, stamps: stamps}
	recreate := proposal.Recreate && pulls.open != nil
	var found branchCommits
	var err error
	if !recreate {
		if found, err = j.inspectBranch(ctx, built.oldTip, pulls); err != nil {
			return built, err
		}
		if built.sameChange, err = j.makesSameChange(ctx, found, stamps, pulls.open); err != nil {
			return built, err
		}
		isOnBase := found.start == proposal.BaseCommit && slices.Equal(found.stamps, stamps)
		if built.sameChange && (isOnBase || !proposal.Rebase) {
			return built.keeping(found), nil
		}
	}
	if built.oldTip != j.step.Tip {
		return built, git.ErrRefMoved
	}
	below, err := j.verifiedSources(ctx, built.oldTip, found)
	if err != nil {
		return built, err
	}
	if proposal.Sources != nil && !proposal.Rebase && len(found.stamps) > 0 && pulls.open != nil && pulls.open.marker.Version == j.step.To {
		if holds, err := j.holdsTheResult(ctx, built.oldTip, below); err != nil || holds {
			return built.keeping(found), err
		}
	}
	if built.ours, err = j.writeCommits(ctx, below.commit, stamps); err != nil {
		return built, err
	}
	built.start, built.sources, built.untouched = below.commit, below.people, below.commit == proposal.BaseCommit
	built.generated = built.ours[len(built.ours)-1]
	built.tip = built.generated
	if !recreate {
		err = j.reapplyEdits(ctx, &built, found, below, pulls.open != nil)
	} else if built.oldTip != "" && !pulls.open.marker.isOnlyOurs(built.oldTip) {
		built.keptRef, err = j.saveUnderRef(ctx, built.oldTip)
	}
	return built, err
}

// keeping leaves the branch as it is, where a push would only restart CI.
func (b builtBranch) keeping(found branchCommits) builtBranch {
	b.tip, b.base, b.generated, b.ours = b.oldTip, found.start, found.generated, found.ours
	b.stamps, b.untouched = found.stamps, len(found.edits) == 0
	return b
}

// makesSameChange reports whether the branch already makes the planned change, perhaps on an older base.
func (j *job) makesSameChange(ctx context.Context, found branchCommits, planned []stamp, open *pull) (bool, error) {
	if slices.Equal(found.stamps, planned) {
		return true, nil
	}
	have, want := joinStamps(found.stamps), joinStamps(planned)
	if open == nil || open.marker.Version != j.step.To || have == nil || len(found.stamps) != len(planned) {
		return false, nil
	}
	carried, err := j.clone.Apply(ctx, have.Before, have.After, want.Before)
	return err == nil && len(carried.Conflicts) == 0 && carried.Tree == want.After, err
}

// writeCommits writes our commits on top of parent, and returns their ids.
func (j *job) writeCommits(ctx context.Context, parent string, stamps []stamp) (ids []string, err error) {
	me := j.committer()
	var commits []git.Commit
	for i, planned := range j.step.Propose.Commits {
		message := withoutStamp(planned.Message) + "\n\n" + j.step.trailer(stamps[i]) + "\n"
		if j.step.Propose.SignOff {
			message += fmt.Sprintf("Signed-off-by: %s <%s>\n", me.Name, me.Email)
		}
		commit := git.Commit{Tree: planned.Tree, Parents: []string{parent}, Author: me, Committer: me, Message: message}
		if parent, err = j.clone.WriteCommit(ctx, commit); err != nil {
			return nil, err
		}
		commits, ids = append(commits, commit), append(ids, parent)
	}
	if j.step.Propose.SignCommits {
		return j.signCommits(ctx, commits, parent)
	}
	return ids, nil
}

// signCommits has GitHub make the same commits, which it signs for a bot. Their files go up in one
// push to a side ref, so the API needs one request a commit.
func (j *job) signCommits(ctx context.Context, commits []git.Commit, unsigned string) (ids []string, _ error) {
	side := "refs/sdkregen/staging/" + strings.TrimPrefix(j.branchName, branchPrefix)
	leftover, err := j.clone.RemoteTip(ctx, side)
	if err != nil {
		return nil, err
	}
	if err := j.clone.Push(ctx, side, unsigned, leftover); err != nil {
		return nil, err
	}
	parent := commits[0].Parents[0]
	for _, commit := range commits {
		signed, err := j.client.CreateCommit(ctx, j.repo, commit.Message, commit.Tree, parent)
		if err != nil {
			return nil, errors.Join(err, j.clone.Push(ctx, side, "", unsigned))
		}
		parent, ids = signed.SHA, append(ids, signed.SHA)
	}
	return ids, errors.Join(j.clone.FetchHistory(ctx, parent), j.clone.Push(ctx, side, "", unsigned))
}

// saveUnderRef keeps a commit reachable. The ref is not a branch, so it starts no workflow.
func (j *job) saveUnderRef(ctx context.Context, commit string) (string, error) {
	ref := fmt.Sprintf("refs/sdkregen/kept/%s-%.10s", strings.TrimPrefix(j.branchName, branchPrefix), commit)
	return ref, j.clone.Push(ctx, ref, commit, "")
}

func keptSentence(ref string) string {
	if ref == "" {
		return ""
	}
	return fmt.Sprintf(" The branch's earlier commits are kept: `git fetch origin %s`.", ref)
}

// yourCommitsSentence says where people's commits are on the branch, if it has any there.
func yourCommitsSentence(count int, where string) string {
	switch count {
	case 0:
		return ""
	case 1:
		return " One commit of yours is " + where + "."
	}
	return fmt.Sprintf(" %d commits of yours are %s.", count, where)
}
