package ghfake

import (
	"net/http"
	"slices"
	"strings"
)

func listPulls(c *call) error {
	// GitHub ignores a head that does not name its owner.
	owner, branch, byHead := strings.Cut(c.query("head"), ":")
	found := filter(c.repo.pulls(), func(it *item) bool {
		p := it.pull.state
		return c.wantsState(it) && (!byHead || strings.EqualFold(owner, p.HeadRepo.owner()) && branch == p.Head)
	})
	return c.json(http.StatusOK, page(c, newestFirst(found), c.repo.wirePullSummary))
}

func createPull(c *call) error {
	login := c.grant.user.login
	if login == ActionsLogin && c.repo.settings.ActionsCannotOpenPullRequests {
		return refuse(http.StatusForbidden, "GitHub Actions is not permitted to create or approve pull requests.")
	}
	var in NewPullRequest
	if err := c.decode(&in); err != nil {
		return err
	}
	if in.Base == "" {
		return invalidField("PullRequest", "base", "missing_field")
	}
	it, err := c.repo.openPull(login, in)
	if err != nil {
		return err
	}
	return c.json(http.StatusCreated, c.repo.wirePull(it))
}

func getPull(c *call) error {
	it, err := c.repo.pull(c.number("pull_number"))
	if err != nil {
		return err
	}
	beforeTestMerge := c.repo.wirePull(it)
	if !it.issue.Open {
		return c.json(http.StatusOK, beforeTestMerge)
	}
	// Where git is too old to try the merge, mergeability stays unknown.
	if _, err := c.repo.mergedTree(it.pull); err != nil || c.repo.settings.SlowMergeability {
		return c.json(http.StatusOK, beforeTestMerge)
	}
	return c.json(http.StatusOK, c.repo.wirePull(it))
}

func editPull(c *call) error {
	it, err := c.repo.pull(c.number("pull_number"))
	if err != nil {
		return err
	}
	if err := c.applyChange(it); err != nil {
		return err
	}
	return c.json(http.StatusOK, c.repo.wirePull(it))
}

func requestReviewers(c *call) error {
	it, err := c.repo.pull(c.number("pull_number"))
	if err != nil {
		return err
	}
	var in struct {
		Reviewers []string
		Teams     []string `json:"team_reviewers"`
	}
	if err := c.decode(&in); err != nil {
		return err
	}
	if slices.ContainsFunc(in.Reviewers, sameName(it.issue.Author)) {
		return refuse(http.StatusUnprocessableEntity, "Review cannot be requested from pull request author.")
	}
	if slices.ContainsFunc(in.Reviewers, func(login string) bool { return c.repo.role(login) == None }) ||
		slices.ContainsFunc(in.Teams, func(slug string) bool { return !slices.ContainsFunc(c.repo.settings.Teams, sameName(slug)) }) {
		return refuse(http.StatusUnprocessableEntity, "Reviews may only be requested from collaborators. "+
			"One or more of the users or teams you specified is not a collaborator of the %s repository.", c.repo.FullName())
	}
	p := it.pull
	p.state.Reviewers, p.state.Teams = addNames(p.state.Reviewers, in.Reviewers...), addNames(p.state.Teams, in.Teams...)
	return c.json(http.StatusCreated, c.repo.wirePullSummary(it))
}
