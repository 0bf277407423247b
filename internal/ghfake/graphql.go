package ghfake

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// The server knows a few operations by their first field, and takes their arguments from the
// variables by name. The conformance check holds the whole query against GitHub's schema.
var firstField = regexp.MustCompile(`\{\s*(\w+)`)

// mutations return GitHub's reason for refusing, or "".
var mutations = map[string]func(c *call, p *pull, method string) string{
	"enablePullRequestAutoMerge": func(c *call, p *pull, method string) string {
		return c.repo.enableAutoMerge(p, c.grant.user.login, strings.ToLower(cmp.Or(method, "merge")))
	},
	"disablePullRequestAutoMerge": func(_ *call, p *pull, _ string) string {
		if p.state.AutoMerge == "" {
			return "Can't disable auto-merge for this pull request."
		}
		p.state.AutoMerge = ""
		return ""
	},
	"convertPullRequestToDraft": func(c *call, p *pull, _ string) string {
		if c.repo.settings.NoDrafts {
			return "Draft pull requests are not supported in this repository."
		}
		p.state.Draft, p.state.AutoMerge = true, ""
		return ""
	},
	"markPullRequestReadyForReview": func(_ *call, p *pull, _ string) string {
		p.state.Draft = false
		return ""
	},
}

func graphQL(c *call) error {
	if c.grant == nil {
		return refuse(http.StatusUnauthorized, "This endpoint requires you to be authenticated.")
	}
	var in struct {
		Query     string
		Variables map[string]string
	}
	if err := c.decode(&in); err != nil {
		return err
	}
	var field string
	if m := firstField.FindStringSubmatch(in.Query); m != nil {
		field = m[1]
	}
	if field == "viewer" {
		return c.graphQLData(field, object{"login": c.grant.user.login, "databaseId": c.grant.user.id})
	}
	if field == "repository" {
		return c.queryRepository(in.Query, in.Variables)
	}
	mutate := mutations[field]
	if mutate == nil && field != "node" {
		return fmt.Errorf("the GraphQL operation %q is not simulated", field)
	}

	var it *item
	for _, repo := range c.server.allRepos() {
		var number int64
		if _, err := fmt.Sscanf(in.Variables["id"], repo.pullNodePrefix()+"%d", &number); err == nil {
			defer repo.lock()()
			c.repo = repo
			it, _ = repo.pull(number)
			break
		}
	}
	if it == nil || !c.sees(c.repo) {
		return c.graphQLError("NOT_FOUND", fmt.Sprintf("Could not resolve to a node with the global id of '%s'", in.Variables["id"]))
	}
	if field == "node" && strings.Contains(in.Query, "isInMergeQueue") {
		return c.graphQLData(field, object{"isInMergeQueue": it.pull.state.Queued})
	}
	if field == "node" {
		return c.graphQLData(field, wireAutoMergeRequest(it.pull))
	}
	err := c.require(CanWrite, pullRequests)
	c.header.Del("X-Accepted-GitHub-Permissions") // REST only
	if err != nil {
		return c.graphQLError("FORBIDDEN", err.Error())
	}
	if !it.issue.Open {
		return c.graphQLError("UNPROCESSABLE", "Pull request is closed")
	}
	if reason := mutate(c, it.pull, in.Variables["method"]); reason != "" {
		return c.graphQLError("UNPROCESSABLE", reason)
	}
	return c.graphQLData(field, object{"clientMutationId": nil})
}

func wireAutoMergeRequest(p *pull) object {
	if p.state.AutoMerge == "" {
		return object{"autoMergeRequest": nil}
	}
	return object{"autoMergeRequest": object{"mergeMethod": strings.ToUpper(p.state.AutoMerge)}}
}

func (r *Repo) pullNodePrefix() string { return fmt.Sprintf("PR_%d_", r.id) }

func (c *call) graphQLData(field string, value object) error {
	return c.json(http.StatusOK, object{"data": object{field: value}})
}

func (c *call) graphQLError(kind, message string) error {
	return c.json(http.StatusOK, object{"data": nil, "errors": []object{{"type": kind, "message": message}}})
}
