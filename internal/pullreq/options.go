package pullreq

import (
	"context"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
)

func (j *job) hasOptions() bool {
	p := j.step.Propose
	return len(p.Labels)+len(p.Reviewers)+len(p.TeamReviewers)+len(p.Assignees) > 0 || j.wantsAutoMerge()
}

// applyOptions makes only the changes that are new since the old marker, so that a label someone
// took off stays off. It records them in next.
func (j *job) applyOptions(ctx context.Context, open *pull, tip string, next *marker) error {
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
	return j.setAutoMerge(ctx, open, tip, next)
}

func (j *job) setLabels(ctx context.Context, open *pull, next *marker) error {
	wanted, set := j.step.Propose.Labels, open.marker.Labels
	next.Labels = nil
	for _, label := range set {
		if !slices.Contains(wanted, label) {
			err := j.client.RemoveLabel(ctx, j.repo, open.pr.Number, label)
			if err == nil {
				continue
			}
			if err := j.warnIfRefused(err, "remove the label "+label); err != nil {
				return err
			}
		}
		next.Labels = append(next.Labels, label)
	}
	missing := slices.DeleteFunc(slices.Clone(wanted), func(label string) bool { return slices.Contains(set, label) })
	return j.addLabels(ctx, open, missing, next)
}

// addLabels records each label in next as set or as refused. GitHub refuses a whole list over one
// bad label, so such a list is sent again label by label.
func (j *job) addLabels(ctx context.Context, open *pull, labels []string, next *marker) error {
	err := j.client.AddLabels(ctx, j.repo, open.pr.Number, labels...)
	switch {
	case err == nil:
		next.Labels = slices.Concat(next.Labels, labels)
		return nil
	case !isRefusal(err):
		return err
	case len(labels) == 1:
		next.RefusedLabels = append(next.RefusedLabels, labels[0])
		return j.warnIfRefused(err, "add the label "+labels[0])
	}
	for _, label := range labels {
		if err := j.addLabels(ctx, open, []string{label}, next); err != nil {
			return err
		}
	}
	return nil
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

// retryRefused sets the labels and the auto-merge that GitHub refused before. It generates nothing.
func (j *job) retryRefused(ctx context.Context) error {
	open, err := j.ownPull(ctx)
	if err != nil || open.pr.State != ghclient.Open || open.marker.Pending != "" {
		return err
	}
	next := open.marker
	next.RefusedLabels = nil
	if err := j.addLabels(ctx, open, open.marker.RefusedLabels, &next); err != nil {
		return err
	}
	if next.RefusedAutoMerge && next.Safe && j.mayAutoMerge {
		if err := j.enableAutoMerge(ctx, open, j.step.Tip, next.MergeMethod, &next); err != nil {
			return err
		}
	}
	_, err = j.editPull(ctx, open, ghclient.Edit{}, func(b *body) {
		b.marker.Labels, b.marker.RefusedLabels = next.Labels, next.RefusedLabels
		b.marker.AutoMerge, b.marker.RefusedAutoMerge = next.AutoMerge, next.RefusedAutoMerge
	})
	return err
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
