package ghclient

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// hintFor says what mends a refusal by GitHub.
func hintFor(e *Error, resp *http.Response, cred *credential) string {
	anonymous := cred == nil
	isApp := !anonymous && cred.isAppKey
	switch {
	case errors.Is(e, ErrRateLimited) && anonymous:
		return "Set a token: GitHub allows only 60 requests an hour without one"
	case errors.Is(e, ErrUnauthorized) && anonymous:
		return "This needs a token: set GITHUB_TOKEN"
	case errors.Is(e, ErrUnauthorized) && isApp:
		return "Check that the App's id is right and that the private key is one of that App's"
	case errors.Is(e, ErrUnauthorized):
		return "The token is wrong, revoked or expired: create a new one and set it as GITHUB_TOKEN or the Action's token input"
	case errors.Is(e, ErrNotFound) && isApp:
		return "Check the App's id, and install the App on the repository: the App's settings > Install App"
	case errors.Is(e, ErrNotFound) && anonymous:
		return "Check the name; a private repository needs a token"
	case errors.Is(e, ErrNotFound) && !e.mentions("no commit found"):
		return "Check the name, and that the token has access to the repository"
	case e.mentions("not permitted to create or approve pull requests"):
		return `Switch on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General ` +
			"of the repository (and of its organization), or use an App or a personal access token"
	case e.mentions("auto merge is not allowed"):
		return `Switch on "Allow auto-merge" under the repository's Settings > General`
	case e.mentions("is in clean status"):
		return "Auto-merge needs something to wait for: make a check required on the base branch, under Settings > Rules"
	case e.mentions("is in unstable status"):
		return "It could be merged now, and only a check that is not required is waiting or failing: " +
			"make that check required on the base branch, under Settings > Rules, or merge by hand"
	case e.mentions("permission to create labels"):
		return `Grant the token "issues: write", or create the label under the repository's Issues > Labels`
	case resp.StatusCode == http.StatusGone && e.mentions("disabled"):
		return `Switch on "Issues" under the repository's Settings > General > Features`
	case e.mentions("create or update workflow"):
		return `GITHUB_TOKEN cannot change .github/workflows: use an App or a personal access token with "Workflows: write"`
	case e.mentions("saml enforcement"):
		return "Authorize the token for the organization: the token's settings > Configure SSO"
	case e.mentions("ip allow list"):
		return "Add this machine's address to the organization's IP allow list, under its Settings > Authentication security"
	case e.mentions("was archived"):
		return "Unarchive the repository under its Settings > General"
	case errors.Is(e, ErrForbidden):
		return permissionHint(resp.Header)
	}
	return ""
}

func permissionHint(h http.Header) string {
	const where = "under permissions: in the workflow, or in the settings of the App or the fine-grained token"
	// "a=read,b=write; c=write" means a and b, or else c.
	if accepted := h.Get("X-Accepted-GitHub-Permissions"); accepted != "" {
		spell := strings.NewReplacer(" ", "", "_", "-", "=", ": ", ",", `" and "`, ";", `" or "`)
		return fmt.Sprintf(`Grant the token "%s", %s`, spell.Replace(accepted), where)
	}
	if scopes := h.Get("X-Accepted-OAuth-Scopes"); scopes != "" {
		return "Give the token one of these scopes, and its user write access to the repository: " + scopes
	}
	return `Check that the token has "contents: write" and "pull-requests: write", ` + where
}
