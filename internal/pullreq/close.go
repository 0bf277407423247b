package pullreq

import (
	"context"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// close closes our pull request with the reason, then deletes its branch.
func (j *job) close(ctx context.Context) error {
	ours, err := j.ownPull(ctx)
	if err != nil {
		return err
	}
	tip := j.branches.Tips[j.branch]
	if ours.Merged || (ours.State != ghclient.Open && ours.marker.Closed == "") {
		j.say(None, "#%d was closed during this run.", j.Number)
		return nil
	}
	if tip != "" && (tip != j.Tip || tip != ours.Head.SHA) {
		return git.ErrRefMoved
	}
	kept := ""
	if tip != "" && !ours.marker.isOnlyOurs(tip) {
		if kept, err = j.keep(ctx, tip); err != nil {
			return err
		}
	}
	if ours.State == ghclient.Open {
		if err := j.comment(ctx, j.Number, "closed", j.Reason+keptSentence(kept)); err != nil {
			return err
		}
		_, err := j.edit(ctx, ours, ghclient.Edit{State: ghclient.Closed}, func(b *body) { b.marker.Closed = j.Close })
		if err != nil {
			return err
		}
	}
	j.say(Closed, "Closed #%d. %s", j.Number, j.Reason)
	if tip == "" {
		return nil
	}
	return j.clone.Push(ctx, "refs/heads/"+j.branch, "", tip)
}

// ownPull returns the step's pull request, and refuses one that is not ours.
func (j *job) ownPull(ctx context.Context) (*pull, error) {
	seen, err := j.past(ctx, j.Subject, j.branches.Default)
	if err != nil {
		return nil, err
	}
	for _, ours := range append(seen.ended, seen.open) {
		if ours != nil && ours.Number == j.Number {
			return ours, nil
		}
	}
	return nil, fault.Input("the plan names #%d, which is not sdkregen's pull request for %s", j.Number, j.branch).
		Hint("make the plan again")
}
