// Package pypifake is a package index for tests and benchmarks. Real pip and uv install from it.
package pypifake

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// Index serves /simple/NAME/ and /files/FILE. The zero value is an empty public index with both forms of page.
type Index struct {
	mu       sync.Mutex
	options  Options
	files    []File
	requests []string
}

// Options make an index poorer or stricter.
type Options struct {
	// HTMLOnly has no JSON form, and NoMetadata does not serve metadata on its own.
	HTMLOnly, NoMetadata bool
	// Credentials is the USER:PASSWORD that every request needs, or "".
	Credentials string
	// FilesURL is the address of another server for the files, as PyPI has one.
	FilesURL string
}

// File is a wheel or a source distribution.
type File struct {
	Project, Name     string
	Content, Metadata []byte
	Yanked            bool
	// SHA256 is the digest that the pages give.
	SHA256 string
}

// Configure replaces the options.
func (x *Index) Configure(options Options) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.options = options
}

// Publish adds files.
func (x *Index) Publish(files ...File) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.files = append(x.files, files...)
}

// Requests returns the paths asked for since the last call. One that came with credentials ends in " as USER:PASSWORD".
func (x *Index) Requests() []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	requests := x.requests
	x.requests = nil
	return requests
}

func (x *Index) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	user, password, signed := r.BasicAuth()
	request := r.URL.Path
	if signed {
		request += " as " + user + ":" + password
	}
	x.mu.Lock()
	x.requests = append(x.requests, request)
	options, files := x.options, slices.Clone(x.files)
	x.mu.Unlock()

	if options.Credentials != "" && options.Credentials != user+":"+password {
		w.Header().Set("WWW-Authenticate", `Basic realm="index"`)
		http.Error(w, "unauthorized", http.StatusUnauthorized)
		return
	}
	var ofProject []File
	for _, file := range files {
		switch r.URL.Path {
		case "/simple/" + pypi.Normalize(file.Project) + "/":
			ofProject = append(ofProject, file)
		case "/files/" + file.Name:
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file.Content))
			return
		case "/files/" + file.Name + ".metadata":
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file.Metadata))
			return
		}
	}
	switch {
	case len(ofProject) == 0:
		http.NotFound(w, r)
	case !options.HTMLOnly && strings.Contains(r.Header.Get("Accept"), jsonForm):
		options.writeJSON(w, path.Base(r.URL.Path), ofProject)
	default:
		options.writeHTML(w, ofProject)
	}
}

const jsonForm = "application/vnd.pypi.simple.v1+json"

func (o Options) link(file File) string {
	if o.FilesURL != "" {
		return o.FilesURL + "/files/" + file.Name
	}
	return "../../files/" + file.Name
}

func (o Options) writeJSON(w http.ResponseWriter, project string, files []File) {
	var entries []map[string]any
	for _, file := range files {
		entry := map[string]any{"filename": file.Name, "url": o.link(file), "hashes": map[string]string{"sha256": file.SHA256}, "yanked": file.Yanked}
		if file.Metadata != nil && !o.NoMetadata {
			entry["core-metadata"] = map[string]string{"sha256": hashOf(file.Metadata)}
		}
		entries = append(entries, entry)
	}
	w.Header().Set("Content-Type", jsonForm)
	_ = json.NewEncoder(w).Encode(map[string]any{"meta": map[string]string{"api-version": "1.0"}, "name": project, "files": entries})
}

func (o Options) writeHTML(w http.ResponseWriter, files []File) {
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprintln(w, "<!DOCTYPE html><html><body>")
	for _, file := range files {
		attributes := ""
		if file.Yanked {
			attributes += ` data-yanked=""`
		}
		if file.Metadata != nil && !o.NoMetadata {
			attributes += ` data-core-metadata="sha256=` + hashOf(file.Metadata) + `"`
		}
		fmt.Fprintf(w, "<a href=\"%s#sha256=%s\"%s>%s</a><br>\n", html.EscapeString(o.link(file)), file.SHA256, attributes, html.EscapeString(file.Name))
	}
	fmt.Fprintln(w, "</body></html>")
}

func hashOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }
