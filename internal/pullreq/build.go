package pullreq

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// branchWork is what the branch should become. Nothing is pushed when tip equals old.
type branchWork struct {
	old, tip string
	// base is the commit that the branch starts from, and generated the last of our commits.
	base, generated string
	stamps          []stamp
	// untouched is whether generated and the commits below it hold nothing by people.
	untouched bool
	// replayed counts people's commits on top of ours.
	replayed int
	// kept is the ref that holds commits which were set aside, or "". whyKept is a comment on that.
	kept, whyKept string
}

// build makes our commits, and puts people's on top of them.
func (j *job) build(ctx context.Context, stamps []stamp, seen past) (branchWork, error) {
	work := branchWork{old: j.branches.Tips[j.branch], base: j.Propose.BaseCommit, stamps: stamps, untouched: true}
	var found content
	var err error
	if !j.Propose.Recreate || seen.open == nil {
		if found, err = j.inspect(ctx, work.old, seen); err != nil {
			return work, err
		}
		if same, err := j.sameChange(ctx, found, stamps, seen.open); same || err != nil {
			return branchWork{
				old: work.old, tip: work.old, base: found.start, generated: found.generated,
				stamps: found.stamps, untouched: len(found.edits) == 0,
			}, err
		}
	}
	if work.old != j.Tip {
		return work, git.ErrRefMoved
	}
	if work.generated, err = j.commit(ctx, stamps); err != nil {
		return work, err
	}
	work.tip = work.generated
	if j.Propose.Recreate && seen.open != nil {
		if work.old != "" && !seen.open.marker.isOnlyOurs(work.old) {
			work.kept, err = j.keep(ctx, work.old)
		}
		return work, err
	}
	err = j.carryOver(ctx, &work, found, seen.open != nil)
	return work, err
}

// sameChange reports whether the branch already makes the planned change, so that a push would
// only restart CI.
func (j *job) sameChange(ctx context.Context, found content, planned []stamp, open *pull) (bool, error) {
	if slices.Equal(found.stamps, planned) && (!j.Propose.Rebase || found.start == j.Propose.BaseCommit) {
		return true, nil
	}
	have, want := joined(found.stamps), joined(planned)
	if open == nil || j.Propose.Rebase || open.marker.Version != j.To || have == nil || len(found.stamps) != len(planned) {
		return false, nil
	}
	carried, err := j.clone.Apply(ctx, have.Before, have.After, want.Before)
	return err == nil && len(carried.Conflicts) == 0 && carried.Tree == want.After, err
}

// commit writes our commits and returns the last.
func (j *job) commit(ctx context.Context, stamps []stamp) (string, error) {
	me, parent := j.person(), j.Propose.BaseCommit
	var commits []git.Commit
	for i, planned := range j.Propose.Commits {
		message := withoutStamp(planned.Message) + "\n\n" + j.trailer(stamps[i]) + "\n"
		if j.Propose.SignOff {
			message += fmt.Sprintf("Signed-off-by: %s <%s>\n", me.Name, me.Email)
		}
		commit := git.Commit{Tree: planned.Tree, Parents: []string{parent}, Author: me, Committer: me, Message: message}
		var err error
		if parent, err = j.clone.WriteCommit(ctx, commit); err != nil {
			return "", err
		}
		commits = append(commits, commit)
	}
	if j.Propose.SignCommits {
		return j.sign(ctx, commits, parent)
	}
	return parent, nil
}

// sign has GitHub make the same commits, which it signs for a bot. Their files go up in one push
// to a side ref, so the API needs one request a commit.
func (j *job) sign(ctx context.Context, commits []git.Commit, unsigned string) (string, error) {
	side := "refs/sdkregen/staging/" + strings.TrimPrefix(j.branch, branchPrefix)
	leftover, err := j.clone.RemoteTip(ctx, side)
	if err != nil {
		return "", err
	}
	if err := j.clone.Push(ctx, side, unsigned, leftover); err != nil {
		return "", err
	}
	parent := j.Propose.BaseCommit
	for _, commit := range commits {
		signed, err := j.Client.CreateCommit(ctx, j.Repo, commit.Message, commit.Tree, parent)
		if err != nil {
			return "", errors.Join(err, j.clone.Push(ctx, side, "", unsigned))
		}
		parent = signed.SHA
	}
	return parent, errors.Join(j.clone.FetchHistory(ctx, parent), j.clone.Push(ctx, side, "", unsigned))
}

// keep puts a commit under a ref of its own, which is no branch and so starts no workflow.
func (j *job) keep(ctx context.Context, commit string) (string, error) {
	ref := fmt.Sprintf("refs/sdkregen/kept/%s-%.10s", strings.TrimPrefix(j.branch, branchPrefix), commit)
	return ref, j.clone.Push(ctx, ref, commit, "")
}

func keptSentence(ref string) string {
	if ref == "" {
		return ""
	}
	return fmt.Sprintf(" The branch's earlier commits are kept: `git fetch origin %s`.", ref)
}

func replayedSentence(count int) string {
	switch count {
	case 0:
		return ""
	case 1:
		return " One commit of yours is on top."
	}
	return fmt.Sprintf(" %d commits of yours are on top.", count)
}
