package pullreq

import (
	"context"
	"errors"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// propose opens the pull request or updates it. The marker is written last, so that a run which
// ends anywhere before leaves the next one the same work.
func (j *job) propose(ctx context.Context) error {
	stamps, err := j.admit(ctx)
	if errors.Is(err, errWorkflowsMoved) {
		j.say(None, "The workflows on %s changed during this run. The next run goes on from them.", prbody.Code(j.Base))
		return nil
	}
	if err != nil {
		return err
	}
	if err := j.proposeOnce(ctx, stamps); !errors.Is(err, git.ErrRefMoved) {
		return err
	}
	// If another run has pushed the same commits, the pull request can still be finished.
	if j.branches.Tips[j.branch], err = j.clone.RemoteTip(ctx, "refs/heads/"+j.branch); err != nil {
		return err
	}
	return j.proposeOnce(ctx, stamps)
}

func (j *job) proposeOnce(ctx context.Context, stamps []stamp) error {
	seen, err := j.past(ctx, j.Subject, j.branches.Default)
	if err != nil {
		return err
	}
	if j.overtaken(seen) {
		return nil
	}
	built, err := j.build(ctx, stamps, seen)
	if blocked, ok := errors.AsType[*replayConflict](err); ok {
		return j.block(ctx, seen.open, blocked)
	}
	if err != nil {
		return err
	}
	if seen.open == nil {
		return j.create(ctx, built)
	}
	return j.update(ctx, seen.open, built)
}

// overtaken reports whether the pull requests have changed since the plan, so that it no longer holds.
func (j *job) overtaken(seen past) bool {
	switch {
	case seen.foreign != 0:
		j.say(None, "Pull request #%d on its branch is not sdkregen's, so the branch is left alone.", seen.foreign)
	case j.Number != 0 && (seen.open == nil || seen.open.Number != j.Number):
		j.say(None, "#%d was closed during this run.", j.Number)
	case seen.open == nil && seen.latest() != nil && seen.latest().Number > j.Last:
		j.say(None, "#%d was opened and ended after this plan was made.", seen.latest().Number)
	case j.Number == 0 && seen.open != nil && seen.open.marker.Pending == "":
		j.result.Number, j.result.URL = seen.open.Number, seen.open.URL
		j.say(None, "Another run has opened #%d.", seen.open.Number)
	default:
		return false
	}
	return true
}

func (j *job) create(ctx context.Context, built branchWork) error {
	if err := j.push(ctx, built); err != nil {
		return err
	}
	fresh := &body{section: j.section(built), marker: j.marker(marker{Author: j.me.Login, Draft: j.Propose.Draft}, built)}
	if j.hasOptions() || built.kept != "" {
		fresh.marker.Pending = pendingCreate
	}
	request := ghclient.NewPullRequest{Title: j.Propose.Title, Body: fresh.fitted(), Head: j.branch, Base: j.Base, Draft: j.Propose.Draft}
	pr, err := j.Client.CreatePullRequest(ctx, j.Repo, request)
	if refused(err) && strings.Contains(err.Error(), "Draft pull requests are not supported") {
		j.Log.Warnf("%s: the pull request is no draft, as this repository cannot have any", j.ID())
		request.Draft = false
		pr, err = j.Client.CreatePullRequest(ctx, j.Repo, request)
	}
	switch {
	case errors.Is(err, ghclient.ErrAlreadyExists):
		j.say(None, "Another run has opened the pull request.")
		return nil
	case refused(err) && built.tip != built.old:
		// A missing permission shows only now. A branch without its pull request would be litter.
		return errors.Join(err, j.clone.Push(ctx, "refs/heads/"+j.branch, built.old, built.tip))
	case err != nil:
		return err
	}
	j.result.Number, j.result.URL = pr.Number, pr.URL
	j.say(Created, "Opened #%d for %s.%s", pr.Number, j.To, keptSentence(built.kept))
	if fresh.marker.Pending == "" && strings.EqualFold(pr.Author.Login, j.me.Login) {
		return nil
	}
	return j.finish(ctx, &pull{PullRequest: pr, body: fresh}, built)
}

func (j *job) update(ctx context.Context, open *pull, built branchWork) error {
	j.result.Number, j.result.URL = open.Number, open.URL
	was := open.marker
	if built.tip != built.old {
		// Before the push, or GitHub could merge what the policy forbids.
		if err := j.withdrawAutoMerge(ctx, open); err != nil {
			return err
		}
		still, err := j.edit(ctx, open, ghclient.Edit{}, func(b *body) {
			if b.marker.Pending == "" {
				b.marker.Pending = pendingUpdate
			}
		})
		if err != nil {
			return err
		}
		// After a force push, a closed pull request can never be opened again.
		if still.State != ghclient.Open {
			j.say(None, "#%d was closed during this run.", open.Number)
			return nil
		}
		if err := j.push(ctx, built); err != nil {
			return err
		}
	}
	changed := built.tip != built.old || was.Pending != "" || was.Version != j.To
	if changed && j.Propose.Comment != "" {
		if err := j.comment(ctx, open.Number, "update-"+j.Propose.Since, j.Propose.Comment); err != nil {
			return err
		}
	}
	switch {
	case was.Pending == pendingCreate:
		j.say(Created, "Opened #%d for %s.", open.Number, j.To)
	case changed:
		j.say(Updated, "Updated #%d to %s.%s%s", open.Number, j.To, replayedSentence(built.replayed), keptSentence(built.kept))
	default:
		j.say(None, "#%d is up to date at %s: regenerating gave the same change.", open.Number, j.To)
	}
	return j.finish(ctx, open, built)
}

// finish sets the options, then writes the title, our section and the marker.
func (j *job) finish(ctx context.Context, open *pull, built branchWork) error {
	if built.whyKept != "" {
		if err := j.comment(ctx, open.Number, "kept-"+built.old, built.whyKept+keptSentence(built.kept)); err != nil {
			return err
		}
	}
	next := j.marker(open.marker, built)
	next.Author = open.Author.Login
	if err := j.applyOptions(ctx, open, &next); err != nil {
		return err
	}
	_, err := j.edit(ctx, open, ghclient.Edit{Title: j.Propose.Title}, func(b *body) {
		b.section, b.marker = j.section(built), next
	})
	return err
}

func (j *job) push(ctx context.Context, built branchWork) error {
	if built.tip == built.old {
		return nil
	}
	work := j.Log.Start("Pushing " + j.branch)
	defer work.Finish()
	return j.clone.Push(ctx, "refs/heads/"+j.branch, built.tip, built.old)
}

// marker returns the marker for what was built, with the options as they were.
func (j *job) marker(was marker, built branchWork) marker {
	return marker{
		Format: markerFormat, Subject: j.Subject, Author: was.Author,
		From: j.From, Version: j.To, HeldUntil: j.Propose.HeldUntil, Breaking: j.Propose.Breaking, Bump: j.Propose.Bump,
		BaseCommit: built.base, Inputs: j.Propose.Inputs, Generated: built.generated, Stamps: built.stamps,
		Untouched: built.untouched,
		Labels:    was.Labels, Draft: was.Draft, AutoMerge: was.AutoMerge,
	}
}

func (j *job) section(built branchWork) string {
	last := j.Propose.Commits[len(j.Propose.Commits)-1]
	return strings.TrimSpace(strings.ReplaceAll(j.Propose.Body, last.Tree, built.generated))
}

// edit changes our part of the body as it stands this moment, so that what people typed during
// the run stays. It leaves a closed pull request as it is.
func (j *job) edit(ctx context.Context, known *pull, edit ghclient.Edit, change func(*body)) (ghclient.PullRequest, error) {
	pr, err := j.Client.PullRequest(ctx, j.Repo, known.Number)
	if errors.Is(err, ghclient.ErrNotFound) {
		// GitHub can take a moment to find a new one. If it is really gone, the write says so.
		pr, err = known.PullRequest, nil
	}
	if err != nil || pr.State != ghclient.Open {
		return pr, err
	}
	current, err := parseBody(pr.Body)
	if err != nil {
		return pr, err
	}
	if current == nil {
		current = &body{before: pr.Body + "\n\n", marker: known.marker}
	}
	change(current)
	if edit.Body = current.fitted(); edit.Body == pr.Body && edit.State == "" && (edit.Title == "" || edit.Title == pr.Title) {
		return pr, nil
	}
	return j.Client.EditPullRequest(ctx, j.Repo, known.Number, edit)
}

// block leaves the branch as it is, says why in one comment, and notes not to try the same again.
func (j *job) block(ctx context.Context, open *pull, conflict *replayConflict) error {
	j.say(None, "#%d cannot move to %s: %s does not apply on top of it.", open.Number, j.To, short(conflict.commit))
	j.result.NewVersion, j.result.Breaking, j.result.Bump = open.marker.Version, open.marker.Breaking, open.marker.Bump
	j.Log.Warnf("%s: %s", j.ID(), j.result.Message)
	// It needs a person now, and what we let merge by itself is no longer what is wanted.
	withdraw := open.AutoMerge && open.marker.AutoMerge
	if withdraw {
		if err := j.Client.DisableAutoMerge(ctx, open.NodeID); err != nil {
			return err
		}
	}
	if err := j.comment(ctx, open.Number, "blocked-"+open.marker.Generated, conflict.explain(j.To)); err != nil {
		return err
	}
	_, err := j.edit(ctx, open, ghclient.Edit{}, func(b *body) {
		b.marker.Blocked = blockKey(j.To, j.Propose.Inputs, j.branches.Tips[j.branch])
		// Where a person switched it off, it stays off.
		b.marker.AutoMerge = b.marker.AutoMerge && !withdraw
	})
	return err
}

func short(commit git.Commit) string { return commit.ID[:10] }
