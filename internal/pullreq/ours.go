package pullreq

import (
	"context"
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
)

// pull is a pull request of ours.
type pull struct {
	pr     ghclient.PullRequest
	marker marker
	// otherText is what people wrote around our section of the body.
	otherText string
}

// asOwnPull returns the pull request as ours, or nil when it is someone else's.
func asOwnPull(pr ghclient.PullRequest, defaultBranch string) (*pull, error) {
	if !pr.Head.Repo.Equal(pr.Base.Repo) || !strings.HasPrefix(pr.Head.Ref, branchPrefix) {
		return nil, nil
	}
	parsed, err := parseBody(pr.Body)
	if err != nil {
		return nil, fmt.Errorf("pull request #%d: %w", pr.Number, err)
	}
	if parsed == nil {
		return nil, nil
	}
	// A bot that opens a pull request with our marker is us under another token.
	sameAuthor := pr.Author.Bot || strings.EqualFold(pr.Author.Login, parsed.marker.Author)
	// GitHub retargets open pull requests when their base is renamed, so the marker's base may be old.
	parsed.marker.Base = pr.Base.Ref
	if pr.State != ghclient.Open && parsed.marker.Branch(pr.Base.Ref) == pr.Head.Ref {
		// GitHub does not retarget a closed pull request when the default branch is renamed.
		parsed.marker.Base = defaultBranch
	}
	if !sameAuthor || parsed.marker.Branch(defaultBranch) != pr.Head.Ref {
		return nil, nil
	}
	return &pull{pr: pr, marker: parsed.marker, otherText: parsed.before + parsed.after}, nil
}

// history is every pull request that a subject's branch has had.
type history struct {
	open *pull
	// ended are ours that were merged or closed, newest first.
	ended []*pull
	// foreign is the number of an open pull request on the branch that is not ours, or 0.
	foreign int
}

func (j *job) readHistory(ctx context.Context) (history, error) {
	listed, err := j.client.PullRequests(ctx, j.repo, j.branchName)
	if err != nil {
		return history{}, err
	}
	return historyOf(listed, j.step.Subject, j.branches.Default)
}

func historyOf(listed []ghclient.PullRequest, subject Subject, defaultBranch string) (history, error) {
	var found history
	for _, pr := range listed {
		ours, err := asOwnPull(pr, defaultBranch)
		isOurs := ours != nil && ours.marker.Subject == subject
		switch {
		case err != nil:
			return history{}, err
		case isOurs && pr.State == ghclient.Open:
			found.open = ours
		case isOurs:
			found.ended = append(found.ended, ours)
		case pr.State == ghclient.Open:
			found.foreign = pr.Number
		}
	}
	return found, nil
}

// latest returns the open pull request, else the newest ended one, else nil.
func (h history) latest() *pull {
	if h.open == nil && len(h.ended) > 0 {
		return h.ended[0]
	}
	return h.open
}

// SubjectOf returns what a pull request is about, and whether it is one of ours and open.
func (f Forge) SubjectOf(ctx context.Context, number int, defaultBranch string) (subject Subject, ours, open bool, err error) {
	pr, err := f.Client.PullRequest(ctx, f.Repo, number)
	if err != nil {
		return Subject{}, false, false, err
	}
	found, err := asOwnPull(pr, defaultBranch)
	if found == nil {
		return Subject{}, false, false, err
	}
	return found.marker.Subject, true, found.pr.State == ghclient.Open, nil
}
