package pullreq

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
)

// newMarker returns the marker for what was built, with the options as they were.
func (j *job) newMarker(was marker, built builtBranch) marker {
	proposal := j.step.Propose
	next := marker{
		Format: markerFormat, Subject: j.step.Subject, Author: was.Author,
		From: j.step.From, Version: j.step.To, Title: shortHash(proposal.Title), HeldUntil: proposal.HeldUntil,
		Breaking: proposal.Breaking, Bump: proposal.Bump, BrokenLines: proposal.BrokenLines, Safe: proposal.Safe,
		BaseCommit: built.base, Inputs: proposal.Inputs, Generated: built.generated, Stamps: built.stamps, Untouched: built.untouched,
		Labels: was.Labels, Draft: was.Draft, AutoMerge: was.AutoMerge, Failing: proposal.Failing,
	}
	// A push that came after the plan has not been seen, even if there was nothing for us to push.
	seen := built.tip
	if built.tip == built.oldTip {
		seen = j.step.Tip
	}
	if seen != built.generated && built.tip != built.generated {
		next.Seen = seen
	}
	if len(built.ours) > 1 {
		next.Commits = built.ours
	}
	return next
}

// title returns the planned title. One that a person wrote stays, with its versions brought up to date.
func (j *job) title(open *pull) string {
	was := open.marker
	if was.Title == "" || was.Title == shortHash(open.pr.Title) {
		return j.step.Propose.Title
	}
	current := map[string]string{was.From: j.step.From, was.Version: j.step.To}
	theirs := versionInText.ReplaceAllStringFunc(open.pr.Title, func(version string) string { return cmp.Or(current[version], version) })
	return fmt.Sprintf("%.*s", titleLimit, theirs)
}

var versionInText = regexp.MustCompile(`\d+\.\d+\.\d+([-+][\w.+-]*\w)?`)

// bodySection returns the planned body, with each commit's id in place of its tree's.
func (j *job) bodySection(built builtBranch) string {
	section := j.step.Propose.Body
	for i, planned := range j.step.Propose.Commits {
		id := built.generated
		if len(built.ours) == len(j.step.Propose.Commits) {
			id = built.ours[i]
		}
		section = strings.ReplaceAll(section, planned.Tree, id)
	}
	if sources := j.step.Propose.Sources; sources != nil {
		section = strings.ReplaceAll(section, sources.Tree, cmp.Or(built.start, built.tip))
	}
	return strings.TrimSpace(section)
}

// reread returns a pull request as it stands this moment.
func (j *job) reread(ctx context.Context, known *pull) (ghclient.PullRequest, error) {
	pr, err := j.client.PullRequest(ctx, j.repo, known.pr.Number)
	if errors.Is(err, ghclient.ErrNotFound) {
		// GitHub can take a moment to find a new one. If it is really gone, the next write says so.
		return known.pr, nil
	}
	return pr, err
}

// editPull changes our part of the body as it stands this moment, so that what people typed during
// the run stays. It leaves a closed pull request as it is.
func (j *job) editPull(ctx context.Context, known *pull, edit ghclient.Edit, change func(*body)) (ghclient.PullRequest, error) {
	pr, err := j.reread(ctx, known)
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
	edit.Body = current.withinLimit()
	if edit.Body == pr.Body && edit.State == "" && (edit.Title == "" || edit.Title == pr.Title) {
		return pr, nil
	}
	return j.client.EditPullRequest(ctx, j.repo, known.pr.Number, edit)
}
