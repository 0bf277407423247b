package pullreq

import (
	"context"
	"slices"
	"strings"
)

func (j *job) hasOptions() bool {
	p := j.step.Propose
	return len(p.Labels)+len(p.Reviewers)+len(p.TeamReviewers)+len(p.Assignees) > 0 || j.wantsAutoMerge()
}

// applyOptions makes only the changes that are new since the old marker, so that a label someone
// took off stays off. It records them in next.
func (j *job) applyOptions(ctx context.Context, open *pull, next *marker) error {
	if err := j.setLabels(ctx, open, next); err != nil {
		return err
	}
	if err := j.setDraft(ctx, open, next); err != nil {
		return err
	}
	if open.marker.Pending == pendingCreate {
		if err := j.requestReviews(ctx, open); err != nil {
			return err
		}
	}
	return j.setAutoMerge(ctx, open, next)
}

func (j *job) setLabels(ctx context.Context, open *pull, next *marker) error {
	wanted, set := j.step.Propose.Labels, open.marker.Labels
	next.Labels = wanted
	for _, label := range set {
		if !slices.Contains(wanted, label) {
			if err := j.warnIfRefused(j.client.RemoveLabel(ctx, j.repo, open.pr.Number, label), "remove the label "+label); err != nil {
				return err
			}
		}
	}
	missing := slices.DeleteFunc(slices.Clone(wanted), func(label string) bool { return slices.Contains(set, label) })
	if len(missing) == 0 {
		return nil
	}
	return j.warnIfRefused(j.client.AddLabels(ctx, j.repo, open.pr.Number, missing...), "add labels")
}

func (j *job) setDraft(ctx context.Context, open *pull, next *marker) error {
	next.Draft = j.step.Propose.Draft
	switch {
	case next.Draft == open.marker.Draft || next.Draft == open.pr.Draft:
		return nil
	case next.Draft:
		return j.warnIfRefused(j.client.ConvertToDraft(ctx, open.pr.NodeID), "make it a draft")
	}
	return j.warnIfRefused(j.client.MarkReady(ctx, open.pr.NodeID), "mark it ready for review")
}

// requestReviews asks for one reviewer at a time, because GitHub drops the whole list over one bad name.
func (j *job) requestReviews(ctx context.Context, open *pull) error {
	for _, user := range j.step.Propose.Reviewers {
		if strings.EqualFold(user, open.pr.Author.Login) {
			continue
		}
		if err := j.warnIfRefused(j.client.RequestReviewers(ctx, j.repo, open.pr.Number, []string{user}, nil), "ask "+user+" for a review"); err != nil {
			return err
		}
	}
	for _, team := range j.step.Propose.TeamReviewers {
		if err := j.warnIfRefused(j.client.RequestReviewers(ctx, j.repo, open.pr.Number, nil, []string{team}), "ask the team "+team+" for a review"); err != nil {
			return err
		}
	}
	if len(j.step.Propose.Assignees) == 0 {
		return nil
	}
	return j.warnIfRefused(j.client.AddAssignees(ctx, j.repo, open.pr.Number, j.step.Propose.Assignees...), "set the assignees")
}

func (j *job) wantsAutoMerge() bool {
	return j.step.Propose.AutoMerge != nil && *j.step.Propose.AutoMerge && !j.step.Propose.Draft
}

func (j *job) allowsAutoMerge() bool { return j.wantsAutoMerge() && j.mayAutoMerge }

func (j *job) setAutoMerge(ctx context.Context, open *pull, next *marker) error {
	if !j.allowsAutoMerge() {
		if j.wantsAutoMerge() {
			j.log.Warnf("%s: auto-merge stays off: the plan asks for it, but the config that `publish` sees does not", j.step.ID())
		}
		next.AutoMerge = false
		return j.withdrawAutoMerge(ctx, open)
	}
	if open.pr.AutoMerge || open.marker.AutoMerge {
		next.AutoMerge = true
		return nil
	}
	err := j.client.EnableAutoMerge(ctx, open.pr.NodeID, j.step.Propose.MergeMethod)
	next.AutoMerge = err == nil
	return j.warnIfRefused(err, "switch on auto-merge")
}

// withdrawAutoMerge switches auto-merge off where the change does not meet the policy. With no
// policy, it undoes only our own doing.
func (j *job) withdrawAutoMerge(ctx context.Context, open *pull) error {
	if !open.pr.AutoMerge || j.allowsAutoMerge() || (j.step.Propose.AutoMerge == nil && !open.marker.AutoMerge) {
		return nil
	}
	if err := j.client.DisableAutoMerge(ctx, open.pr.NodeID); err != nil {
		return err
	}
	open.pr.AutoMerge = false
	j.log.Infof("%s: auto-merge of #%d is withdrawn, as %s does not meet the policy", j.step.ID(), open.pr.Number, j.step.To)
	return nil
}

// warnIfRefused turns GitHub's refusal of something optional into a warning. A fault stays an
// error, so that the next run tries again.
func (j *job) warnIfRefused(err error, what string) error {
	if !isRefusal(err) {
		return err
	}
	j.log.Warnf("%s: could not %s: %v", j.step.ID(), what, err)
	return nil
}
