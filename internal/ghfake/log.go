package ghfake

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

// Kind is a class of requests. Kinds combine with |.
type Kind int

// The kinds of request.
const (
	// APIRead includes GraphQL queries and the making of installation tokens.
	APIRead Kind = 1 << iota
	APIWrite
	// GitRefs is git's talk before any objects move, and all of an ls-remote.
	GitRefs
	GitFetch
	GitPush
	// Download is a file from the web or storage host.
	Download

	API   = APIRead | APIWrite
	Git   = GitRefs | GitFetch | GitPush
	Write = APIWrite | GitPush
)

// Request is an entry of the request log.
type Request struct {
	Kind   Kind
	Method string
	// Path is relative to the API's root for API requests, and has no query.
	Path string
	// Body is the JSON of an API request, and the names of the refs in a push.
	Body string
	// Authorized is whether the request had an Authorization header.
	Authorized bool
	// Status is 0 when the connection was broken, and in a hook.
	Status int
	Fault  Effect
}

func (r Request) String() string { return fmt.Sprintf("%s %s: %d", r.Method, r.Path, r.Status) }

// Match selects requests. Zero fields match all.
type Match struct {
	Kind   Kind
	Method string
	// Path and Body match a part of the request's.
	Path, Body string
}

func (m Match) matches(r Request) bool {
	return cmp.Or(m.Kind, r.Kind)&r.Kind != 0 && cmp.Or(m.Method, r.Method) == r.Method &&
		strings.Contains(r.Path, m.Path) && strings.Contains(r.Body, m.Body)
}

// Requests returns the logged requests of the given kinds, or with 0 all of them.
func (s *Server) Requests(kind Kind) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return filter(s.log, Match{Kind: kind}.matches)
}

// ClearRequests empties the request log.
func (s *Server) ClearRequests() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = nil
}

func (s *Server) record(r Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = append(s.log, r)
}

func (c *call) describe(isAPI bool) Request {
	path := c.req.URL.Path
	r := Request{Kind: Download, Method: c.req.Method, Path: path, Authorized: c.req.Header.Get("Authorization") != ""}
	switch {
	case isAPI:
		r.Kind, r.Body = APIWrite, string(c.payload)
		isQuery := path == "/graphql" && !strings.Contains(r.Body, "mutation")
		if r.Method == http.MethodGet || isQuery || strings.HasSuffix(path, "/access_tokens") {
			r.Kind = APIRead
		}
	case isGitPath(path):
		r.Kind = GitRefs
		if strings.HasSuffix(path, uploadPack) && bytes.Contains(c.payload, []byte("want ")) {
			r.Kind = GitFetch
		} else if updates := parsePush(c.payload).updates; strings.HasSuffix(path, receivePack) && len(updates) > 0 {
			r.Kind, r.Body = GitPush, strings.Join(mapSlice(updates, func(u refUpdate) string { return u.ref }), " ")
		}
	}
	return r
}
