package ghfake

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// ActionsLogin is the user behind a workflow's GITHUB_TOKEN.
const ActionsLogin = "github-actions[bot]"

// Level is a token's permission, or a user's role in a repository.
type Level int

// The levels. Admin is for roles only.
const (
	None Level = iota
	CanRead
	CanWrite
	Admin
)

func (l Level) String() string { return [...]string{"none", "read", "write", "admin"}[l] }

// Permissions is what a token may do.
type Permissions struct {
	Contents, PullRequests, Issues, Workflows, Actions Level
}

// The usual sets of permissions.
var (
	ReadOnly  = Permissions{Contents: CanRead, PullRequests: CanRead, Issues: CanRead}
	ReadWrite = Permissions{Contents: CanWrite, PullRequests: CanWrite, Issues: CanWrite}
)

// scope is a permission's name in GitHub's API.
type scope string

const (
	metadata     scope = "metadata"
	contents     scope = "contents"
	pullRequests scope = "pull_requests"
	issues       scope = "issues"
	workflows    scope = "workflows"
	actions      scope = "actions"
)

func (p Permissions) level(s scope) Level {
	return map[scope]Level{
		metadata: CanRead, contents: p.Contents, pullRequests: p.PullRequests, issues: p.Issues, workflows: p.Workflows, actions: p.Actions,
	}[s]
}

type user struct {
	id    int64
	login string
}

func (u *user) isBot() bool { return strings.HasSuffix(u.login, "[bot]") }

// user returns an account, which exists from its first mention.
func (s *Server) user(login string) *user {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := strings.ToLower(login)
	if s.users[key] == nil {
		s.users[key] = &user{id: s.newID(), login: login}
		if login == ActionsLogin {
			s.users[key].id = 41898282
		}
	}
	return s.users[key]
}

// Email returns the address that a user's commits carry.
func (s *Server) Email(login string) string {
	return fmt.Sprintf("%d+%s@users.noreply.github.com", s.user(login).id, login)
}

// grant is what a token stands for.
type grant struct {
	user        *user
	permissions Permissions
	// covers limits a bot's token to some repositories. A person's token goes by their roles.
	covers  func(*Repo) bool
	expires time.Time
}

// Token returns a personal access token. It can do no more than its user's role allows: see
// [Repo.AddCollaborator].
func (s *Server) Token(login string, p Permissions) string {
	return s.issue("github_pat_", &grant{user: s.user(login), permissions: p})
}

// ActionsToken returns the GITHUB_TOKEN of a workflow in the repository.
func (r *Repo) ActionsToken(p Permissions) string {
	p.Workflows = None
	return r.server.issue("ghs_", &grant{
		user: r.server.user(ActionsLogin), permissions: p, covers: func(other *Repo) bool { return other == r },
	})
}

func (s *Server) issue(prefix string, g *grant) string {
	token := prefix + rand.Text() + "." + rand.Text() + "-" + rand.Text()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tokens[token] = g
	return token
}

// Revoke makes a token invalid.
func (s *Server) Revoke(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tokens, token)
}

func (c *call) bearer() string {
	_, token, _ := strings.Cut(c.req.Header.Get("Authorization"), " ")
	return token
}

// signIn sets the call's grant, unless the request is anonymous.
func (c *call) signIn() error {
	switch len(c.req.Header.Values("Authorization")) {
	case 0:
		return nil
	case 1:
	default:
		return refuse(http.StatusBadRequest, `Duplicate header: "Authorization"`)
	}
	token := c.bearer()
	if name, password, ok := c.req.BasicAuth(); ok {
		token = cmp.Or(password, name)
	}
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	g := c.server.tokens[token]
	if g == nil || (!g.expires.IsZero() && c.server.Now().After(g.expires)) {
		return refuse(http.StatusUnauthorized, "Bad credentials")
	}
	c.grant = g
	return nil
}

// role returns the caller's role, whatever the token's permissions. The repository must be locked.
func (c *call) role(r *Repo) Level {
	switch {
	case c.grant == nil:
		return None
	case c.grant.covers == nil:
		return r.role(c.grant.user.login)
	case c.grant.covers(r):
		return CanWrite
	}
	return None
}

func (c *call) sees(r *Repo) bool { return !r.settings.Private || c.role(r) > None }

func (c *call) may(s scope, level Level) bool {
	if level == CanRead && !c.repo.settings.Private {
		return true
	}
	return c.grant != nil && min(c.role(c.repo), c.grant.permissions.level(s)) >= level
}

var errAnonymous = refuse(http.StatusUnauthorized, "Requires authentication")

// require refuses the call unless its token has one of the scopes at the level.
func (c *call) require(level Level, scopes ...scope) error {
	var accepted []string
	allowed := false
	for _, s := range scopes {
		accepted = append(accepted, fmt.Sprintf("%s=%s", s, level))
		allowed = allowed || c.may(s, level)
	}
	c.header.Set("X-Accepted-GitHub-Permissions", strings.Join(accepted, "; "))
	switch {
	case allowed && level == CanWrite && c.repo.settings.Archived:
		return refuse(http.StatusForbidden, "Repository was archived so is read-only.")
	case allowed:
		return nil
	case c.grant == nil:
		return errAnonymous
	case c.grant.user.isBot():
		return refuse(http.StatusForbidden, "Resource not accessible by integration")
	}
	return refuse(http.StatusForbidden, "Resource not accessible by personal access token")
}
