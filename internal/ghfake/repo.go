package ghfake

import (
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Settings are a repository's settings. The zero value is a public repository that allows everything.
type Settings struct {
	// DefaultBranch is "main" when empty.
	DefaultBranch string
	Private       bool
	Archived      bool
	Topics        []string
	// Teams are the slugs of the teams that can be asked for a review.
	Teams []string
	// ActionsCannotOpenPullRequests is GitHub's default for new repositories.
	ActionsCannotOpenPullRequests bool
	NoAutoMerge                   bool
	// NoRequiredChecks leaves auto-merge nothing to wait for, so that GitHub refuses it.
	NoRequiredChecks bool
	NoDrafts         bool
	NoIssues         bool
	// UnstableStatus has a check that is not required fail or wait, so that GitHub refuses auto-merge.
	UnstableStatus bool
	// StrictBase is "Require branches to be up to date before merging".
	StrictBase bool
	// MergeMethods are those allowed, of "merge", "squash" and "rebase". None means all.
	MergeMethods []string
	// Labels are those that exist. Creating another needs the permission to write issues.
	Labels []string
	// PushProtection rejects a push that adds a GitHub token.
	PushProtection bool
	// SlowMergeability leaves "mergeable" null in the first reply after each change, as GitHub often does.
	SlowMergeability bool
	// MaxFileSize and MaxTreeEntries replace GitHub's 100 MiB and 100,000, so that tests can reach them.
	MaxFileSize    int
	MaxTreeEntries int
}

func (s Settings) defaultBranch() string { return cmp.Or(s.DefaultBranch, "main") }
func (s Settings) maxFileSize() int      { return cmp.Or(s.MaxFileSize, 100<<20) }
func (s Settings) maxTreeEntries() int   { return cmp.Or(s.MaxTreeEntries, 100_000) }

func (s Settings) allowsMethod(method string) bool {
	return len(s.MergeMethods) == 0 || slices.Contains(s.MergeMethods, method)
}

// Repo is a repository.
type Repo struct {
	server *Server
	id     int64
	dir    string
	name   atomic.Pointer[string]
	parent *Repo

	// mu guards what follows. A fork shares its parent's, because a push to it moves pull requests there.
	mu         *sync.Mutex
	settings   Settings
	roles      map[string]Level
	refs       map[string]ref
	listedTags map[string]string
	lfs        map[string][]byte
	signed     map[string]bool
	releases   []*release
	// items are the issues and the pull requests, which share their numbers.
	items []*item
	// pushed is when a ref last moved, and enabled when each workflow file was last enabled.
	pushed  time.Time
	enabled map[string]time.Time
}

// CreateRepo creates an empty repository called OWNER/NAME.
func (s *Server) CreateRepo(fullName string) *Repo { return s.createRepo(fullName, nil) }

func (s *Server) createRepo(fullName string, parent *Repo) *Repo {
	id := s.newID()
	r := &Repo{
		server: s, id: id, dir: filepath.Join(s.dir, fmt.Sprintf("%d.git", id)), parent: parent, mu: &sync.Mutex{},
		roles: map[string]Level{}, listedTags: map[string]string{}, lfs: map[string][]byte{}, signed: map[string]bool{},
		enabled: map[string]time.Time{},
	}
	if parent != nil {
		r.mu = parent.mu
	}
	s.report(r.initGit())
	r.Rename(fullName)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.repos = append(s.repos, r)
	return r
}

// Repo returns the repository that has or had the name, or nil.
func (s *Server) Repo(fullName string) *Repo {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.names[strings.ToLower(fullName)]
}

func (s *Server) allRepos() []*Repo {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.repos)
}

// Fork copies the repository's branches and tags to another owner.
func (r *Repo) Fork(owner string) *Repo {
	_, name, _ := strings.Cut(r.FullName(), "/")
	fork := r.server.createRepo(owner+"/"+name, r)
	fork.Git("fetch", "--quiet", r.dir, "refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*")
	return fork
}

// Rename renames or transfers the repository. The old name redirects.
func (r *Repo) Rename(fullName string) {
	other := r.server.Repo(fullName)
	if strings.Count(fullName, "/") != 1 || (other != nil && other.FullName() == fullName) {
		r.server.report(fmt.Errorf("%q is taken, or is not OWNER/NAME", fullName))
	}
	r.name.Store(&fullName)
	r.server.mu.Lock()
	defer r.server.mu.Unlock()
	r.server.names[strings.ToLower(fullName)] = r
}

// FullName returns OWNER/NAME.
func (r *Repo) FullName() string { return *r.name.Load() }

// URL returns the repository's web address.
func (r *Repo) URL() string { return r.server.URL + "/" + r.FullName() }

// CloneURL returns the address for git.
func (r *Repo) CloneURL() string { return r.URL() + ".git" }

// Dir returns the bare repository's folder, for reading. Write with [Repo.Git] or a push.
func (r *Repo) Dir() string { return r.dir }

func (r *Repo) apiURL() string { return r.server.APIURL + "/repos/" + r.FullName() }

func (r *Repo) owner() string {
	owner, _, _ := strings.Cut(r.FullName(), "/")
	return owner
}

func (r *Repo) lock() (unlock func()) {
	r.mu.Lock()
	return r.mu.Unlock
}

// Configure changes the repository's settings.
func (r *Repo) Configure(change func(*Settings)) {
	defer r.lock()()
	change(&r.settings)
	r.server.report(r.writeHead())
}

// AddCollaborator gives a user a role. The owner is an admin from the start.
func (r *Repo) AddCollaborator(login string, role Level) {
	defer r.lock()()
	r.roles[strings.ToLower(login)] = role
}

func (r *Repo) role(login string) Level {
	if strings.EqualFold(login, r.owner()) {
		return Admin
	}
	return r.roles[strings.ToLower(login)]
}

func getRepo(c *call) error { return c.json(http.StatusOK, c.repo.wire()) }

func listOrgRepos(c *call) error {
	repos := filter(c.server.allRepos(), func(r *Repo) bool { return strings.EqualFold(r.owner(), c.req.PathValue("org")) })
	if len(repos) == 0 {
		return errNotFound
	}
	repos = filter(repos, func(r *Repo) bool {
		defer r.lock()()
		return c.sees(r)
	})
	slices.SortFunc(repos, func(a, b *Repo) int { return cmp.Compare(a.FullName(), b.FullName()) })
	return c.json(http.StatusOK, page(c, repos, (*Repo).lockedWire))
}

func getPermission(c *call) error {
	if c.grant == nil {
		return errAnonymous
	}
	if c.role(c.repo) < CanWrite {
		return refuse(http.StatusForbidden, "Must have push access to view collaborator permission.")
	}
	login := c.req.PathValue("username")
	role := c.repo.role(login)
	if !c.repo.settings.Private {
		role = max(role, CanRead)
	}
	who := c.server.wireUser(login).set(object{"role_name": role.String()})
	return c.json(http.StatusOK, object{"permission": role.String(), "role_name": role.String(), "user": who})
}
