package pullreq

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
)

// issueTag marks the one issue that a package has for a failing upgrade, whatever its major.
func issueTag(subject Subject) string {
	subject.Major = 0
	identity, _ := json.Marshal(subject)
	return markerPrefix + "failure " + string(identity) + " -->"
}

// OpenIssues returns the repository's open issues, or none where the token cannot see them.
func (f Forge) OpenIssues(ctx context.Context) ([]ghclient.Issue, error) {
	issues, err := f.Client.OpenIssues(ctx, f.Repo, "")
	if isRefusal(err) || errors.Is(err, ghclient.ErrTooLarge) {
		return nil, nil
	}
	return issues, err
}

// IsFailureIssue reports whether an issue says that it is about this subject's failing upgrade.
func (s Subject) IsFailureIssue(issue ghclient.Issue) bool {
	return strings.HasPrefix(issue.Body, issueTag(s))
}

// syncIssue opens, updates or closes the package's issue.
func (j *job) syncIssue(ctx context.Context) error {
	text := issueTag(j.step.Subject) + "\n" + strings.TrimSpace(j.step.Issue.Body)
	issue, err := j.ownIssue(ctx)
	if err != nil {
		return err
	}
	if j.step.Issue.Title == "" {
		if issue == nil {
			return nil
		}
		return j.closeIssue(ctx, issue.Number)
	}
	if issue == nil {
		made, err := j.client.CreateIssue(ctx, j.repo, j.step.Issue.Title, text)
		if err != nil {
			return err
		}
		// Another run may have done the same just now.
		if issue, err = j.ownIssue(ctx); err != nil {
			return err
		}
		issue = cmp.Or(issue, &made)
	}
	j.setResult(None, "The failure is described in %s", issue.URL)
	if issue.Title != j.step.Issue.Title || issue.Body != text {
		_, err = j.client.EditIssue(ctx, j.repo, issue.Number, ghclient.Edit{Title: j.step.Issue.Title, Body: text})
	}
	return err
}

// ownIssue returns the package's open issue, or nil. Of several it keeps the oldest and closes the rest.
func (j *job) ownIssue(ctx context.Context) (*ghclient.Issue, error) {
	issues, err := j.client.OpenIssues(ctx, j.repo, "")
	issues = slices.DeleteFunc(issues, func(issue ghclient.Issue) bool { return !j.isOurs(issue.Author) || !j.step.IsFailureIssue(issue) })
	if err != nil || len(issues) == 0 {
		return nil, err
	}
	oldest := issues[len(issues)-1]
	for _, duplicate := range issues[:len(issues)-1] {
		closing := ghclient.Edit{State: ghclient.Closed, Body: fmt.Sprintf("Duplicate of #%d.", oldest.Number)}
		if _, err := j.client.EditIssue(ctx, j.repo, duplicate.Number, closing); err != nil {
			return nil, err
		}
	}
	return &oldest, nil
}

func (j *job) closeIssue(ctx context.Context, number int) error {
	if err := j.comment(ctx, number, "resolved", "The upgrade no longer fails."); err != nil {
		return err
	}
	j.setResult(None, "Closed issue #%d, as the upgrade no longer fails.", number)
	_, err := j.client.EditIssue(ctx, j.repo, number, ghclient.Edit{State: ghclient.Closed})
	return err
}
