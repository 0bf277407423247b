package pullreq

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// wantsAutoMerge reports whether the plan asks for auto-merge.
func (j *job) wantsAutoMerge() bool {
	return j.step.Propose.AutoMerge != nil && *j.step.Propose.AutoMerge && !j.step.Propose.Draft
}

// whyNoAutoMerge says why sdkregen may not switch auto-merge on, or returns "".
func (j *job) whyNoAutoMerge() string {
	switch {
	case !j.step.Propose.Safe:
		// A plan from an older sdkregen has neither field.
		return fmt.Sprintf("%s is not safe to merge unread: %s", j.step.To, cmp.Or(j.step.Propose.WhyNotSafe, "the plan does not say that it is"))
	case !j.wantsAutoMerge():
		return "the config does not ask for it"
	case !j.mayAutoMerge:
		return "the plan asks for it, but the config that `publish` sees does not"
	}
	return ""
}

// guardedPush pushes so that auto-merge never takes a change that is neither safe nor read. unread is
// whether the change differs from what people have seen in the pull request.
func (j *job) guardedPush(ctx context.Context, open *pull, built builtBranch, unread bool) (err error) {
	isRisky := unread && !j.step.Propose.Safe
	// A person's auto-merge stays on for a safe change, and for a rebase of the one that they read.
	if isRisky || open.marker.AutoMerge {
		if err := j.withdrawAutoMerge(ctx, open); err != nil {
			return err
		}
	}
	if err := j.push(ctx, built); err != nil || !isRisky {
		return err
	}
	// Someone may have switched it on during the push, going by the old body.
	if open.pr, err = j.reread(ctx, open); err != nil {
		return err
	}
	return j.withdrawAutoMerge(ctx, open)
}

// withdrawAutoMerge switches auto-merge off if there is a reason to, and gives that in a comment.
func (j *job) withdrawAutoMerge(ctx context.Context, open *pull) error {
	why := j.whyNoAutoMerge()
	if !open.pr.AutoMerge || why == "" {
		return nil
	}
	j.log.Infof("%s: switching off auto-merge of #%d, because %s", j.step.ID(), open.pr.Number, why)
	open.pr.AutoMerge = false
	// The comment goes first: once auto-merge is off, the next run would not know that one is due.
	commits := j.step.Propose.Commits
	err := j.comment(ctx, open.pr.Number, "auto-merge-"+commits[len(commits)-1].Tree,
		"Switching auto-merge off, because "+why+". You can switch it on again once you have read the description.")
	return errors.Join(err, j.client.DisableAutoMerge(ctx, open.pr.NodeID))
}

// setAutoMerge switches auto-merge on where the policy says so, but only once: if a person
// switches it off, it stays off.
func (j *job) setAutoMerge(ctx context.Context, open *pull, tip string, next *marker) error {
	if why := j.whyNoAutoMerge(); why != "" {
		if j.wantsAutoMerge() {
			j.log.Warnf("%s: auto-merge stays off: %s", j.step.ID(), why)
		}
		next.AutoMerge = false
		return nil
	}
	if open.marker.AutoMerge {
		return nil
	}
	return j.enableAutoMerge(ctx, open, tip, j.step.Propose.MergeMethod, next)
}

// enableAutoMerge switches it on while the branch is at tip, and records in next whether GitHub agreed.
// With no method it takes the first that the repository allows.
func (j *job) enableAutoMerge(ctx context.Context, open *pull, tip, method string, next *marker) error {
	next.AutoMerge, next.RefusedAutoMerge, next.MergeMethod = true, false, method
	if open.pr.AutoMerge {
		return nil
	}
	if method == "" {
		allowed, err := j.client.MergeMethods(ctx, j.repo)
		if err != nil && !isRefusal(err) {
			return err
		}
		method = cmp.Or(allowed...)
	}
	// Another run may have pushed a later version, which nothing here has judged.
	if current, err := j.clone.RemoteTip(ctx, "refs/heads/"+j.branchName); err != nil || current != tip {
		return cmp.Or(err, git.ErrRefMoved)
	}
	if err := j.client.EnableAutoMerge(ctx, open.pr.NodeID, method); err != nil {
		next.AutoMerge, next.RefusedAutoMerge = false, true
		return j.warnIfRefused(err, "switch on auto-merge, which the next run tries again")
	}
	j.log.Infof("%s: auto-merge of #%d is on", j.step.ID(), open.pr.Number)
	if j.me.Login == actionsLogin {
		j.log.Warnf("%s: a merge that GITHUB_TOKEN switched on starts no push workflow; for a release to follow, use a GitHub App", j.step.ID())
	}
	return nil
}
