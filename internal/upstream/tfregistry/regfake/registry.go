// Package regfake is a local provider registry for tests.
package regfake

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"slices"
	"sync"
)

// Release is one version of a provider.
type Release struct {
	Version string
	// OS and Arch default to this machine's.
	OS, Arch string
	// Program is the provider's executable. Without one the version is listed but has no archive.
	Program []byte
}

// Registry is an http.Handler. Its service discovery gives a relative URL.
type Registry struct {
	mux *http.ServeMux

	mu        sync.Mutex
	token     string
	providers map[string][]Release
	requests  []string
	// The next wrongAnswers requests get wrongAnswer with the status 200.
	wrongAnswer  string
	wrongAnswers int
}

// New returns an empty registry.
func New() *Registry {
	r := &Registry{mux: http.NewServeMux(), providers: map[string][]Release{}}
	r.mux.HandleFunc("GET /.well-known/terraform.json", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, map[string]any{"providers.v1": "/v1/providers/", "login.v1": map[string]any{"client": "cli"}})
	})
	r.mux.HandleFunc("GET /v1/providers/{namespace}/{type}/versions", r.versions)
	r.mux.HandleFunc("GET /v1/providers/{namespace}/{type}/{version}/download/{os}/{arch}", r.download)
	return r
}

// Publish adds a release of NAMESPACE/TYPE.
func (r *Registry) Publish(provider string, release Release) {
	if release.OS == "" {
		release.OS, release.Arch = runtime.GOOS, runtime.GOARCH
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.providers[provider] = append(r.providers[provider], release)
}

// RequireToken makes the registry private.
func (r *Registry) RequireToken(token string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.token = token
}

// AnswerWrongly gives the next requests body in place of their answer, as a broken proxy does.
func (r *Registry) AnswerWrongly(times int, body string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wrongAnswers, r.wrongAnswer = times, body
}

// Requests returns the path of every request so far.
func (r *Registry) Requests() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}

func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, request.URL.Path)
	if r.token != "" && request.Header.Get("Authorization") != "Bearer "+r.token {
		http.Error(w, "unauthorized", http.StatusUnauthorized)
		return
	}
	if r.wrongAnswers > 0 {
		r.wrongAnswers--
		_, _ = io.WriteString(w, r.wrongAnswer)
		return
	}
	r.mux.ServeHTTP(w, request)
}

func (r *Registry) releases(request *http.Request) []Release {
	return r.providers[request.PathValue("namespace")+"/"+request.PathValue("type")]
}

func (r *Registry) versions(w http.ResponseWriter, request *http.Request) {
	var versions []any
	for _, release := range r.releases(request) {
		versions = append(versions, map[string]any{
			"version":   release.Version,
			"protocols": []string{"5.0"},
			"platforms": []any{map[string]string{"os": release.OS, "arch": release.Arch}},
		})
	}
	if versions == nil {
		http.NotFound(w, request)
		return
	}
	answer(w, map[string]any{"versions": versions})
}

func (r *Registry) download(w http.ResponseWriter, request *http.Request) {
	for _, release := range r.releases(request) {
		if release.Program == nil || release.Version != request.PathValue("version") ||
			release.OS != request.PathValue("os") || release.Arch != request.PathValue("arch") {
			continue
		}
		var archive bytes.Buffer
		writer := zip.NewWriter(&archive)
		file, _ := writer.CreateHeader(&zip.FileHeader{Name: "terraform-provider-" + request.PathValue("type") + "_v" + release.Version})
		_, _ = file.Write(release.Program)
		_ = writer.Close()
		if request.URL.Query().Has("archive") {
			_, _ = w.Write(archive.Bytes())
		} else {
			answer(w, map[string]any{"download_url": "?archive", "shasum": fmt.Sprintf("%x", sha256.Sum256(archive.Bytes()))})
		}
		return
	}
	http.NotFound(w, request)
}

func answer(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value)
}
