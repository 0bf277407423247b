package pullreq

import (
	"context"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// closePull closes our pull request with the reason, then deletes its branch.
func (j *job) closePull(ctx context.Context) error {
	ours, err := j.ownPull(ctx)
	if err != nil {
		return err
	}
	tip := j.branches.Tips[j.branchName]
	if ours.pr.Merged || (ours.pr.State != ghclient.Open && ours.marker.Closed == "") {
		j.setResult(None, "#%d was closed during this run.", j.step.Number)
		return nil
	}
	if tip != "" && (tip != j.step.Tip || tip != ours.pr.Head.SHA) {
		return git.ErrRefMoved
	}
	if err := j.stopIfQueued(ctx, ours); err != nil {
		return err
	}
	kept := ""
	if tip != "" && !ours.marker.isOnlyOurs(tip) {
		if kept, err = j.saveUnderRef(ctx, tip); err != nil {
			return err
		}
	}
	if ours.pr.State == ghclient.Open {
		if err := j.comment(ctx, j.step.Number, "closed", j.step.Reason+keptSentence(kept)); err != nil {
			return err
		}
		_, err := j.editPull(ctx, ours, ghclient.Edit{State: ghclient.Closed}, func(b *body) { b.marker.Closed = j.step.Close })
		if err != nil {
			return err
		}
	}
	j.setResult(Closed, "Closed #%d. %s", j.step.Number, j.step.Reason)
	if tip == "" {
		return nil
	}
	return j.clone.Push(ctx, "refs/heads/"+j.branchName, "", tip)
}

// ownPull returns the step's pull request, and refuses one that is not ours.
func (j *job) ownPull(ctx context.Context) (*pull, error) {
	pulls, err := j.readHistory(ctx)
	if err != nil {
		return nil, err
	}
	for _, ours := range append(pulls.ended, pulls.open) {
		if ours != nil && ours.pr.Number == j.step.Number {
			return ours, nil
		}
	}
	return nil, fault.Input("the plan names #%d, which is not sdkregen's pull request for %s", j.step.Number, j.branchName).
		Hint(planAgain)
}
