package ghfake

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
)

type host int

const (
	webHost host = iota
	apiHost
	storageHost
)

type routes struct {
	api, web, storage *http.ServeMux
}

// Exchange is an API request and its reply.
type Exchange struct {
	// Request's path is relative to the API's root, and names the repository as OWNER/NAME.
	Request     *http.Request
	RequestBody []byte
	// Route is the pattern that matched, such as "GET /repos/{owner}/{repo}", or "".
	Route  string
	Status int
	Header http.Header
	Body   []byte
}

// call is one request being answered. It holds the whole reply back, so that a fault can lose it
// or cut it off.
type call struct {
	server  *Server
	req     *http.Request
	payload []byte
	// grant is nil for an anonymous request.
	grant *grant
	// repo is set, and locked, on routes that name one.
	repo *Repo

	status int
	header http.Header
	reply  bytes.Buffer
}

func (c *call) Header() http.Header         { return c.header }
func (c *call) WriteHeader(status int)      { c.status = status }
func (c *call) Write(p []byte) (int, error) { return c.reply.Write(p) }

func (s *Server) serve(routes routes, on host, w http.ResponseWriter, r *http.Request) {
	s.inFlight.RLock()
	defer s.inFlight.RUnlock()
	payload, err := readPayload(r)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	c := &call{server: s, req: r, payload: payload, status: http.StatusOK, header: http.Header{}}

	mux := routes.web
	if on == storageHost {
		mux = routes.storage
	} else if path, ok := s.apiPath(on, r.URL.EscapedPath()); ok {
		mux = routes.api
		c.req = r.Clone(r.Context())
		c.req.URL, _ = r.URL.Parse(path + "?" + r.URL.RawQuery)
	}

	isAPI := mux == routes.api
	entry := c.describe(isAPI)
	fault := s.trigger(entry)
	c.header.Set("Date", s.Now().Format(http.TimeFormat))
	if fault == nil || fault.Effect.reachesServer() {
		mux.ServeHTTP(c, c.req)
		if isAPI && s.opts.Inspect != nil {
			s.opts.Inspect(Exchange{c.req, payload, c.req.Pattern, c.status, c.header, c.reply.Bytes()})
		}
	}
	if fault != nil {
		entry.Fault = fault.Effect
		if !c.applyFault(fault) {
			s.record(entry)
			c.breakConnection(fault, w)
			return
		}
	}
	entry.Status = c.status
	s.record(entry)
	c.send(w, c.reply.Len())
}

func readPayload(r *http.Request) ([]byte, error) {
	if r.Header.Get("Content-Encoding") != "gzip" {
		return io.ReadAll(r.Body)
	}
	body, err := gzip.NewReader(r.Body)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(body)
}

// apiPath returns the path below the API's root, if the request is for the API.
func (s *Server) apiPath(on host, path string) (string, bool) {
	ok := on == apiHost
	if s.opts.Enterprise {
		if path == "/api/graphql" {
			return "/graphql", true
		}
		path, ok = strings.CutPrefix(path, "/api/v3/")
		path, ok = "/"+path, ok && path != "graphql"
	}
	// A renamed repository redirects to its id.
	if rest, byID := strings.CutPrefix(path, "/repositories/"); byID {
		id, _, _ := strings.Cut(rest, "/")
		for _, repo := range s.allRepos() {
			if strconv.FormatInt(repo.id, 10) == id {
				return "/repos/" + repo.FullName() + rest[len(id):], ok
			}
		}
	}
	return path, ok
}

// send writes the reply's head and the first n bytes of its body.
func (c *call) send(w http.ResponseWriter, n int) {
	maps.Copy(w.Header(), c.header)
	if c.status != http.StatusNoContent {
		w.Header().Set("Content-Length", strconv.Itoa(c.reply.Len()))
	}
	w.WriteHeader(c.status)
	_, _ = w.Write(c.reply.Bytes()[:n]) // the client may have gone
}

// handle adds a route. An error that the handler returns becomes the reply.
func handle(mux *http.ServeMux, pattern string, handler func(*call) error) {
	mux.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		c := w.(*call)
		if err := handler(c); err != nil {
			c.refuse(err)
		}
	})
}

func (c *call) bytes(contentType string, data []byte) error {
	c.header.Set("Content-Type", contentType)
	c.reply = *bytes.NewBuffer(data)
	return nil
}

func (c *call) json(status int, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	c.status = status
	return c.bytes("application/json; charset=utf-8", data)
}

func (c *call) redirect(status int, to string) error {
	c.header.Set("Location", to)
	return c.json(status, object{"message": http.StatusText(status), "url": to, "documentation_url": docsURL})
}

func (c *call) decode(into any) error {
	if json.Unmarshal(c.payload, into) != nil {
		return refuse(http.StatusBadRequest, "Problems parsing JSON")
	}
	return nil
}

func (c *call) number(name string) int64 {
	n, _ := strconv.ParseInt(c.req.PathValue(name), 10, 64)
	return n
}

func (c *call) query(name string) string { return c.req.URL.Query().Get(name) }

func (c *call) askedPage() (size, number int) {
	size, _ = strconv.Atoi(c.query("per_page"))
	number, _ = strconv.Atoi(c.query("page"))
	if size <= 0 {
		size = 30
	}
	return min(size, 100), max(number, 1)
}

// page cuts the asked page out of a list, and links the others.
func page[T any](c *call, all []T, wire func(T) object) []object {
	size, number := c.askedPage()
	number = min(number, len(all)+1)
	last := (len(all) + size - 1) / size
	if number < last {
		link := func(n int, rel string) string {
			query := c.req.URL.Query()
			query.Set("page", strconv.Itoa(n))
			return fmt.Sprintf(`<%s%s?%s>; rel="%s"`, c.server.APIURL, c.req.URL.EscapedPath(), query.Encode(), rel)
		}
		c.header.Set("Link", link(number+1, "next")+", "+link(last, "last"))
	}
	return mapSlice(all[min((number-1)*size, len(all)):min(number*size, len(all))], wire)
}
