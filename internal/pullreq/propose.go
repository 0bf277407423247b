package pullreq

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/summarize"
)

// openOrUpdate opens the pull request or updates it. The marker is written last, so that a run which
// ends anywhere before leaves the next one the same work.
func (j *job) openOrUpdate(ctx context.Context) error {
	stamps, err := j.importCommits(ctx)
	if errors.Is(err, errWorkflowsMoved) {
		j.setResult(None, "The workflows on %s changed during this run. The next run goes on from them.", summarize.MarkdownCode(j.step.Base))
		return nil
	}
	if err != nil {
		return err
	}
	if err := j.tryOpenOrUpdate(ctx, stamps); !errors.Is(err, git.ErrRefMoved) {
		return err
	}
	// If another run has pushed the same commits, the pull request can still be finished.
	if j.branches.Tips[j.branchName], err = j.clone.RemoteTip(ctx, "refs/heads/"+j.branchName); err != nil {
		return err
	}
	return j.tryOpenOrUpdate(ctx, stamps)
}

func (j *job) tryOpenOrUpdate(ctx context.Context, stamps []stamp) error {
	pulls, err := j.readHistory(ctx)
	if err != nil {
		return err
	}
	if j.isOutdated(pulls) {
		return nil
	}
	if err := j.stopIfQueued(ctx, pulls.open); err != nil {
		return err
	}
	built, err := j.buildBranch(ctx, stamps, pulls)
	if blocked, ok := errors.AsType[*replayConflict](err); ok {
		return j.markBlocked(ctx, pulls.open, blocked)
	}
	if err != nil {
		return err
	}
	if len(built.replaced) > 0 && j.step.Propose.Safe {
		// An edit by hand may have been among them, and its author must see that before the merge.
		j.step.Propose.Safe, j.step.Propose.WhyNotSafe = false, "it replaces generated files that people had committed"
	}
	if pulls.open == nil {
		return j.create(ctx, built)
	}
	return j.update(ctx, pulls.open, built)
}

// isOutdated reports whether the pull requests have changed since the plan, so that it no longer holds.
func (j *job) isOutdated(pulls history) bool {
	switch {
	case pulls.foreign != 0:
		j.setResult(None, "Pull request #%d on its branch is not sdkregen's, so the branch is left alone.", pulls.foreign)
	case j.step.Number != 0 && (pulls.open == nil || pulls.open.pr.Number != j.step.Number):
		j.setResult(None, "#%d was closed during this run.", j.step.Number)
	case pulls.open == nil && pulls.latest() != nil && pulls.latest().pr.Number > j.step.Last:
		j.setResult(None, "#%d was opened and ended after this plan was made.", pulls.latest().pr.Number)
	case j.step.Number == 0 && pulls.open != nil && pulls.open.marker.Pending == "":
		j.result.Number, j.result.URL = pulls.open.pr.Number, pulls.open.pr.URL
		j.setResult(None, "Another run has opened #%d.", pulls.open.pr.Number)
	default:
		return false
	}
	return true
}

func (j *job) create(ctx context.Context, built builtBranch) error {
	if err := j.push(ctx, built); err != nil {
		return err
	}
	fresh := &body{section: j.bodySection(built), marker: j.newMarker(marker{Author: j.me.Login, Draft: j.step.Propose.Draft}, built)}
	if j.hasOptions() || built.keptRef != "" {
		fresh.marker.Pending = pendingCreate
	}
	request := ghclient.NewPullRequest{Title: j.step.Propose.Title, Body: fresh.withinLimit(), Head: j.branchName, Base: j.step.Base, Draft: j.step.Propose.Draft}
	pr, err := j.client.CreatePullRequest(ctx, j.repo, request)
	if isRefusal(err) && strings.Contains(err.Error(), "Draft pull requests are not supported") {
		j.log.Warnf("%s: the pull request is no draft, as this repository cannot have any", j.step.ID())
		request.Draft = false
		pr, err = j.client.CreatePullRequest(ctx, j.repo, request)
	}
	switch {
	case errors.Is(err, ghclient.ErrAlreadyExists):
		j.setResult(None, "Another run has opened the pull request.")
		return nil
	case isRefusal(err) && built.tip != built.oldTip:
		// A missing permission shows only after the push, so the push is undone.
		return errors.Join(err, j.clone.Push(ctx, "refs/heads/"+j.branchName, built.oldTip, built.tip))
	case err != nil:
		return err
	}
	j.result.Number, j.result.URL = pr.Number, pr.URL
	j.setResult(Created, "Opened #%d for %s.%s%s", pr.Number, j.step.To, j.failingSentence(), keptSentence(built.keptRef))
	if fresh.marker.Pending == "" && strings.EqualFold(pr.Author.Login, j.me.Login) {
		return nil
	}
	return j.writeOptionsAndBody(ctx, &pull{pr: pr, marker: fresh.marker}, built)
}

func (j *job) update(ctx context.Context, open *pull, built builtBranch) error {
	j.result.Number, j.result.URL = open.pr.Number, open.pr.URL
	was := open.marker
	pushes := built.tip != built.oldTip
	// unread is whether the branch gets, or an interrupted run gave it, a change that the body does not describe.
	unread := (pushes && !built.sameChange) || was.Pending == pendingUpdate || was.Version != j.step.To
	if pushes {
		var err error
		open.pr, err = j.editPull(ctx, open, ghclient.Edit{}, func(b *body) {
			b.marker.Pending = cmp.Or(b.marker.Pending, pendingUpdate)
		})
		if err != nil {
			return err
		}
		// After a force push, a closed pull request can never be opened again.
		if open.pr.State != ghclient.Open {
			j.setResult(None, "#%d was closed during this run.", open.pr.Number)
			return nil
		}
	}
	if err := j.guardedPush(ctx, open, built, unread); err != nil {
		return err
	}
	changed := pushes || was.Pending != "" || was.Version != j.step.To
	if changed && j.step.Propose.Comment != "" {
		if err := j.comment(ctx, open.pr.Number, "update-"+j.step.Propose.Since, j.step.Propose.Comment); err != nil {
			return err
		}
	}
	switch {
	case was.Pending == pendingCreate:
		j.setResult(Created, "Opened #%d for %s.", open.pr.Number, j.step.To)
	case changed:
		yours := yourCommitsSentence(built.sources, "below the upgrade") + yourCommitsSentence(built.replayed, "on top")
		j.setResult(Updated, "Updated #%d to %s.%s", open.pr.Number, j.step.To, j.failingSentence()+yours+keptSentence(built.keptRef))
	case j.step.Propose.Failing:
		j.setResult(None, "#%d stays at %s.%s", open.pr.Number, j.step.To, j.failingSentence())
	default:
		j.setResult(None, "#%d is up to date at %s: regenerating gave the same change.", open.pr.Number, j.step.To)
	}
	return j.writeOptionsAndBody(ctx, open, built)
}

func (j *job) failingSentence() string {
	if j.step.Propose.Failing {
		return " Its build fails, and the description says what to do."
	}
	return ""
}

// writeOptionsAndBody sets the options, then writes the title, our section and the marker.
func (j *job) writeOptionsAndBody(ctx context.Context, open *pull, built builtBranch) error {
	if built.whyKept != "" {
		if err := j.comment(ctx, open.pr.Number, "kept-"+built.oldTip, built.whyKept+keptSentence(built.keptRef)); err != nil {
			return err
		}
	}
	next := j.newMarker(open.marker, built)
	next.Author = open.pr.Author.Login
	if err := j.applyOptions(ctx, open, built.tip, &next); err != nil {
		return err
	}
	_, err := j.editPull(ctx, open, ghclient.Edit{Title: j.title(open)}, func(b *body) {
		b.section, b.marker = j.bodySection(built), next
	})
	return err
}

func (j *job) push(ctx context.Context, built builtBranch) error {
	if built.tip == built.oldTip {
		return nil
	}
	defer j.log.Start("Pushing " + j.branchName).Finish()
	return j.clone.Push(ctx, "refs/heads/"+j.branchName, built.tip, built.oldTip)
}

// markBlocked leaves the branch as it is, says why in one comment, and notes not to try the same again.
func (j *job) markBlocked(ctx context.Context, open *pull, conflict *replayConflict) error {
	j.setResult(None, "#%d cannot move to %s: %s does not apply on top of it.", open.pr.Number, j.step.To, shortID(conflict.commit))
	j.reportUnchanged(open)
	j.log.Warnf("%s: %s", j.step.ID(), j.result.Message)
	// The branch keeps an outdated version, which must not merge by itself.
	withdraw := open.pr.AutoMerge && open.marker.AutoMerge
	if withdraw {
		if err := j.client.DisableAutoMerge(ctx, open.pr.NodeID); err != nil {
			return err
		}
	}
	if err := j.comment(ctx, open.pr.Number, "blocked-"+open.marker.Generated, conflict.explain(j.step.To)); err != nil {
		return err
	}
	_, err := j.editPull(ctx, open, ghclient.Edit{}, func(b *body) {
		// A build that failed may work next time, and people's commits may apply to what it writes.
		if !j.step.Propose.Failing {
			b.marker.Blocked = blockKey(j.step.To, j.step.Propose.Inputs, j.branches.Tips[j.branchName])
		}
		// The marker keeps auto_merge if a person switched it off, so that it is not switched on again.
		b.marker.AutoMerge = b.marker.AutoMerge && !withdraw
	})
	return err
}

// reportUnchanged makes the result describe the pull request as it is, not as it was planned.
func (j *job) reportUnchanged(open *pull) {
	j.result.NewVersion, j.result.Breaking, j.result.Bump = open.marker.Version, open.marker.Breaking, open.marker.Bump
	j.result.BrokenLines = open.marker.BrokenLines
}

func shortID(commit git.Commit) string { return commit.ID[:10] }
