// Package ghfake is a local GitHub for the demo and the tests: GitHub's wire format over real
// git repositories, on loopback.
//
// Methods that set the scene return no error. What goes wrong in them is reported to
// [Options.OnError] and kept for [Server.Err]. Methods that GitHub may refuse return the refusal.
package ghfake

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// Options configures a [Server].
type Options struct {
	// Enterprise serves the API on the web host under /api/v3, as GitHub Enterprise Server does.
	Enterprise bool
	// Now replaces the real clock.
	Now func() time.Time
	// OnError is told of misuse, and of failures of the server's own git commands.
	OnError func(error)
	// Inspect sees each API request and its reply. Injected replies are left out.
	Inspect func(Exchange)
}

// Server is one GitHub. It is safe for concurrent use.
type Server struct {
	// URL is the web and git host, the value of GITHUB_SERVER_URL.
	URL        string
	APIURL     string
	GraphQLURL string

	opts       Options
	storageURL string
	dir        string
	gitPath    string
	listeners  []*http.Server
	inFlight   sync.RWMutex
	lastID     atomic.Int64
	ahead      atomic.Int64
	greeting   atomic.Pointer[[]byte]

	// mu guards what follows. It may be taken while a repository's lock is held, never the reverse.
	mu       sync.Mutex
	err      error
	users    map[string]*user
	tokens   map[string]*grant
	apps     []*App
	repos    []*Repo
	names    map[string]*Repo // by lower-case name, old names included
	stored   map[string]func() ([]byte, error)
	log      []Request
	triggers []*Trigger
}

// Start starts a server with no repositories. [Server.Close] removes all that it stored.
func Start(opts Options) (*Server, error) {
	gitPath, err := exec.LookPath("git")
	if err != nil {
		return nil, fmt.Errorf("the local GitHub needs git: %w", err)
	}
	if opts.Now == nil {
		opts.Now = time.Now
	}
	s := &Server{
		opts: opts, gitPath: gitPath,
		users: map[string]*user{}, tokens: map[string]*grant{}, names: map[string]*Repo{},
		stored: map[string]func() ([]byte, error){},
	}
	s.lastID.Store(1000)
	if s.dir, err = os.MkdirTemp("", "ghfake-"); err != nil {
		return nil, err
	}
	if err := s.listen(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// listen opens a port for each of GitHub's hosts: web, API and file storage.
func (s *Server) listen() error {
	routes := routes{api: apiRoutes(), web: webRoutes(), storage: storageRoutes()}
	for on, address := range map[host]*string{webHost: &s.URL, apiHost: &s.APIURL, storageHost: &s.storageURL} {
		port, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		*address = "http://" + port.Addr().String()
		server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s.serve(routes, on, w, r)
		})}
		s.listeners = append(s.listeners, server)
		go server.Serve(port) //nolint:errcheck // it ends with Close
	}
	s.GraphQLURL = s.APIURL + "/graphql"
	if s.opts.Enterprise {
		s.APIURL, s.GraphQLURL = s.URL+"/api/v3", s.URL+"/api/graphql"
	}
	return nil
}

// Close stops the server and deletes its repositories.
func (s *Server) Close() error {
	for _, server := range s.listeners {
		server.Close()
	}
	s.inFlight.Lock()
	defer s.inFlight.Unlock()
	return os.RemoveAll(s.dir)
}

// Err returns the first error that [Options.OnError] was or would have been told of.
func (s *Server) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.err
}

func (s *Server) report(err error) {
	if err == nil {
		return
	}
	err = fmt.Errorf("local GitHub: %w", err)
	s.mu.Lock()
	s.err = cmp.Or(s.err, err)
	s.mu.Unlock()
	if s.opts.OnError != nil {
		s.opts.OnError(err)
	}
}

// Now returns the server's time.
func (s *Server) Now() time.Time {
	return s.opts.Now().Add(time.Duration(s.ahead.Load())).UTC().Truncate(time.Second)
}

// Advance moves the server's clock on.
func (s *Server) Advance(d time.Duration) { s.ahead.Add(int64(d)) }

func (s *Server) newID() int64 { return s.lastID.Add(1) }
