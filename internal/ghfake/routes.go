package ghfake

import (
	"fmt"
	"net/http"
	"strings"
)

func apiRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	handle(mux, "/", func(*call) error { return errNotFound })
	handle(mux, "GET /app/installations", asApp(listInstallations))
	handle(mux, "POST /app/installations/{installation_id}/access_tokens", asApp(createInstallationToken))
	handle(mux, "GET /repos/{owner}/{repo}/installation", asApp(getRepoInstallation))
	handle(mux, "GET /installation/repositories", signedIn(listInstallationRepos))
	handle(mux, "GET /orgs/{org}/repos", signedIn(listOrgRepos))
	handle(mux, "POST /graphql", signedIn(graphQL))

	// A route that reads needs one of its scopes to read, and any other needs it to write.
	repo := func(method, path string, handler func(*call) error, scopes ...scope) {
		handle(mux, method+" /repos/{owner}/{repo}"+path, signedIn(inRepo(handler, scopes)))
	}
	repo("GET", "", getRepo, metadata)
	repo("GET", "/collaborators/{username}/permission", getPermission, metadata)
	repo("PUT", "/actions/workflows/{workflow_id}/enable", enableWorkflow, actions)
	repo("GET", "/releases", listReleases, contents)
	repo("GET", "/releases/assets/{asset_id}", getAsset, contents)
	repo("GET", "/tags", listTags, metadata)
	repo("GET", "/commits", listCommits, contents)
	repo("GET", "/contents/{path...}", getContents, contents)
	repo("GET", "/git/blobs/{file_sha}", getBlob, contents)
	repo("GET", "/git/trees/{tree_sha...}", getTree, contents)
	repo("POST", "/git/commits", createCommit, contents)
	repo("GET", "/pulls", listPulls, pullRequests)
	repo("POST", "/pulls", createPull, pullRequests)
	repo("GET", "/pulls/{pull_number}", getPull, pullRequests, contents)
	repo("PATCH", "/pulls/{pull_number}", editPull, pullRequests)
	repo("POST", "/pulls/{pull_number}/requested_reviewers", requestReviewers, pullRequests)
	repo("GET", "/issues", listIssues, issues)
	repo("POST", "/issues", createIssue, issues)
	repo("PATCH", "/issues/{issue_number}", onIssue(editIssue), issues, pullRequests)
	repo("POST", "/issues/{issue_number}/labels", onIssue(addLabels), issues, pullRequests)
	repo("DELETE", "/issues/{issue_number}/labels/{name}", onIssue(removeLabel), issues, pullRequests)
	repo("POST", "/issues/{issue_number}/assignees", onIssue(addAssignees), issues, pullRequests)
	repo("GET", "/issues/{issue_number}/comments", onIssue(listComments), issues, pullRequests)
	repo("POST", "/issues/{issue_number}/comments", onIssue(createComment), issues, pullRequests)
	repo("PATCH", "/issues/comments/{comment_id}", onComment(editComment), issues, pullRequests)
	repo("DELETE", "/issues/comments/{comment_id}", onComment(deleteComment), issues, pullRequests)
	repo("POST", "/issues/comments/{comment_id}/reactions", onComment(createReaction), issues, pullRequests)
	return mux
}

func webRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	handle(mux, "GET /{owner}/{repo}/info/refs", advertise)
	handle(mux, "POST /{owner}/{repo}/"+uploadPack, serveFetch)
	handle(mux, "POST /{owner}/{repo}/"+receivePack, servePush)
	handle(mux, "GET /{owner}/{repo}/releases/download/{file...}", downloadAsset)
	return mux
}

func storageRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	handle(mux, "GET /files/{name}", serveStored)
	return mux
}

func signedIn(handler func(*call) error) func(*call) error {
	return func(c *call) error {
		if c.req.UserAgent() == "" {
			return refuse(http.StatusForbidden, "Request forbidden by administrative rules. Please make sure your request has a User-Agent header.")
		}
		if err := c.signIn(); err != nil {
			return err
		}
		return handler(c)
	}
}

// inRepo finds and locks the route's repository, and checks the caller's permission.
func inRepo(handler func(*call) error, scopes []scope) func(*call) error {
	return func(c *call) error {
		name := c.req.PathValue("owner") + "/" + c.req.PathValue("repo")
		c.repo = c.server.Repo(name)
		if c.repo == nil {
			return errNotFound
		}
		defer c.repo.lock()()
		if !c.sees(c.repo) {
			return errNotFound
		}
		level, moved := CanWrite, http.StatusTemporaryRedirect
		if c.req.Method == http.MethodGet {
			level, moved = CanRead, http.StatusMovedPermanently
		}
		if !strings.EqualFold(name, c.repo.FullName()) {
			rest := strings.TrimPrefix(c.req.URL.RequestURI(), "/repos/"+name)
			return c.redirect(moved, fmt.Sprintf("%s/repositories/%d%s", c.server.APIURL, c.repo.id, rest))
		}
		if err := c.require(level, scopes...); err != nil {
			return err
		}
		return handler(c)
	}
}
