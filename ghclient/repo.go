package ghclient

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/google/go-github/v62/github"
)

// Repo names a repository.
type Repo struct {
	Owner, Name string
}

var (
	// hostPattern matches "scheme://host/", "user@host:" and "host.name/".
	hostPattern = regexp.MustCompile(`^([\w+]+://[^/]+/|[^/:]+:|\w[\w-]*\.[^/]+/)`)
	repoPattern = regexp.MustCompile(`^(\w[\w-]*)/([\w.-]+?)(?:\.git)?/?$`)
)

// ParseRepo reads OWNER/NAME, a repository's web address, or its address as a git remote.
// The host is not kept.
func ParseRepo(s string) (Repo, error) {
	path := strings.TrimSpace(s)
	m := repoPattern.FindStringSubmatch(path[len(hostPattern.FindString(path)):])
	if m == nil || m[2] == "." || m[2] == ".." || strings.HasSuffix(m[2], ".git") {
		// What comes before an @ may be a password.
		return Repo{}, fmt.Errorf("%q is not a repository: write OWNER/NAME", s[strings.LastIndex(s, "@")+1:])
	}
	return Repo{Owner: m[1], Name: m[2]}, nil
}

// String returns OWNER/NAME.
func (r Repo) String() string { return r.Owner + "/" + r.Name }

// Equal reports whether both name the same repository. GitHub ignores letter case.
func (r Repo) Equal(other Repo) bool { return strings.EqualFold(r.String(), other.String()) }

// Repository describes a repository.
type Repository struct {
	// Repo is the current name, which differs from the one asked for after a rename.
	Repo          Repo
	DefaultBranch string
	CloneURL      string
	WebURL        string
	Private       bool
	Archived      bool
	Fork          bool
	Topics        []string
}

func toRepo(r *github.Repository) Repo {
	return Repo{Owner: r.GetOwner().GetLogin(), Name: r.GetName()}
}

func toRepository(r *github.Repository) Repository {
	if r == nil {
		return Repository{}
	}
	return Repository{
		Repo: toRepo(r), DefaultBranch: r.GetDefaultBranch(), CloneURL: r.GetCloneURL(), WebURL: r.GetHTMLURL(),
		Private: r.GetPrivate(), Archived: r.GetArchived(), Fork: r.GetFork(), Topics: r.Topics,
	}
}

// Repository describes one repository. Like every call, it follows a rename.
func (c *Client) Repository(ctx context.Context, repo Repo) (Repository, error) {
	r, err := ask(ctx, c, hasName, func() (*github.Repository, *github.Response, error) {
		return c.api.Repositories.Get(ctx, repo.Owner, repo.Name)
	})
	return toRepository(r), err
}

// OrgRepositories lists the repositories of an organization that the client can see.
func (c *Client) OrgRepositories(ctx context.Context, org string) ([]Repository, error) {
	return allPages(ctx, c, hasName, toRepository, func(page github.ListOptions) ([]*github.Repository, *github.Response, error) {
		opts := &github.RepositoryListByOrgOptions{Sort: "full_name", ListOptions: page}
		return c.api.Repositories.ListByOrg(ctx, url.PathEscape(org), opts)
	})
}
