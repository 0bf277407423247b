package tfregistry

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry/regfake"
)

// hosts stands in for the network: it hands each request to the handler of its scheme and host.
type hosts map[string]http.Handler

func (h hosts) RoundTrip(request *http.Request) (*http.Response, error) {
	handler, ok := h[request.URL.Scheme+"://"+request.URL.Host]
	if !ok {
		return nil, fmt.Errorf("no such host %s", request.URL.Host)
	}
	recorder := httptest.NewRecorder()
	handler.ServeHTTP(recorder, request.Clone(request.Context()))
	response := recorder.Result()
	response.Request = request
	return response, nil
}

// pages serves fixed answers by path.
type pages map[string]string

func (p pages) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	page, ok := p[request.URL.Path]
	if target, moved := strings.CutPrefix(page, "moved to "); moved {
		http.Redirect(w, request, target, http.StatusFound)
	} else if ok {
		_, _ = io.WriteString(w, page)
	} else {
		http.NotFound(w, request)
	}
}

const (
	private   = "https://tf.my-corp.test"
	discovery = "/.well-known/terraform.json"
	list      = `{"versions": [{"version": "1.0.0"}]}`
)

var one = semver.MustParse("1.0.0")

func open(t *testing.T, network hosts, base string, env map[string]string) *Provider {
	t.Helper()
	settings := config.Upstream{Registry: "tf.my-corp.test/acme/box", RegistryURL: base}
	provider, err := OpenUpstream(settings, func(name string) string { return env[name] }, nil)
	if err != nil {
		t.Fatal(err)
	}
	provider.client = download.Client{Transport: network, FirstWait: time.Millisecond}
	return provider
}

func boxRegistry() *regfake.Registry {
	registry := regfake.New()
	registry.Publish("acme/box", regfake.Release{Version: "1.0.0", Program: []byte("the program")})
	return registry
}

func wantVersions(t *testing.T, provider *Provider, want string) {
	t.Helper()
	if got, err := provider.Versions(t.Context()); err != nil || fmt.Sprint(got) != want {
		t.Errorf("got %v, %v; want %s", got, err, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestVersionsAreSortedAndOfThisPlatform(t *testing.T) {
	registry := boxRegistry()
	for _, version := range []string{"1.10.0", "2.0.0-rc.1", "nightly", "1.9.0", "1.10.0"} {
		registry.Publish("acme/box", regfake.Release{Version: version})
	}
	registry.Publish("acme/box", regfake.Release{Version: "3.0.0", OS: "plan9", Arch: thisPlatform.Arch})
	provider := open(t, hosts{private: registry}, "", nil)
	wantVersions(t, provider, "[2.0.0-rc.1 1.10.0 1.9.0 1.0.0]")
	if !provider.Public() {
		t.Error("the bridge can download from the address's own host without a token")
	}
}

func TestDiscovery(t *testing.T) {
	for name, network := range map[string]hosts{
		"absolute URL on another host": {
			private:            pages{discovery: `{"providers.v1": "https://api.test/p"}`},
			"https://api.test": pages{"/p/acme/box/versions": list},
		},
		"relative to where a redirect ended": {
			private:            pages{discovery: "moved to https://api.test/tf/services"},
			"https://api.test": pages{"/tf/services": `{"providers.v1": "p/"}`, "/tf/p/acme/box/versions": list},
		},
	} {
		t.Run(name, func(t *testing.T) { wantVersions(t, open(t, network, "", nil), "[1.0.0]") })
	}
}

func TestConfiguredURL(t *testing.T) {
	registry := boxRegistry()
	network := hosts{"https://mirror.test": registry, "https://flat.test": pages{"/acme/box/versions": `{"versions": [{"version": "2.0.0"}]}`}}
	variable := map[string]string{URLVariable: "https://mirror.test/v1/providers"}

	provider := open(t, network, "", variable)
	wantVersions(t, provider, "[1.0.0]")
	if got := registry.Requests(); !slices.Equal(got, []string{"/v1/providers/acme/box/versions"}) || provider.Public() {
		t.Errorf("requests %v, public %t; want no discovery, and a download of our own", got, provider.Public())
	}
	wantVersions(t, open(t, network, "https://mirror.test/", nil), "[1.0.0]")
	wantVersions(t, open(t, network, "https://flat.test", variable), "[2.0.0]")

	_, err := OpenUpstream(config.Upstream{Registry: "acme/box", RegistryURL: "https://me:hunter2@mirror.test"}, func(string) string { return "" }, nil)
	if kind, _ := fault.KindOf(err); kind != fault.BadInput || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a password in the URL gave %v", err)
	}
}

func TestPrivateHost(t *testing.T) {
	registry := boxRegistry()
	registry.RequireToken("s3cret")
	network := hosts{private: registry}
	for _, name := range []string{"TF_TOKEN_tf_my__corp_test", "TF_TOKEN_TF_MY__CORP_TEST", "TF_TOKEN_tf_my-corp_test"} {
		provider := open(t, network, "", map[string]string{name: "s3cret\n"})
		wantVersions(t, provider, "[1.0.0]")
		if provider.Public() {
			t.Errorf("%s: the bridge has no token to download with", name)
		}
		archive, err := provider.Archive(t.Context(), one)
		if err != nil {
			t.Fatal(err)
		}
		defer archive.Close()
		if files, err := zip.NewReader(archive.File, archive.Size); err != nil || len(files.File) != 1 {
			t.Errorf("the download is not the archive: %v", err)
		}
	}
	_, err := open(t, network, "", nil).Versions(t.Context())
	wantError(t, err, "HTTP 401 Unauthorized\n  hint: set TF_TOKEN_tf_my__corp_test")
}

func TestTokenStaysWithItsHost(t *testing.T) {
	env := map[string]string{"TF_TOKEN_tf_my__corp_test": "s3cret"}
	asked := 0
	other := http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		asked++
		if request.Header.Get("Authorization") != "" {
			t.Errorf("%s got the token", request.URL)
		}
		_, _ = io.WriteString(w, list)
	})
	for _, link := range []string{"https://files.tf.my-corp.test/box.zip", "/redirect"} {
		network := hosts{"https://files.tf.my-corp.test": other, private: pages{
			discovery:    `{"providers.v1": "/"}`,
			downloadPath: fmt.Sprintf(`{"download_url": %q, "shasum": "%x"}`, link, sha256.Sum256([]byte(list))),
			"/redirect":  "moved to https://files.tf.my-corp.test/box.zip",
		}}
		archive, err := open(t, network, "", env).Archive(t.Context(), one)
		if err != nil {
			t.Fatal(err)
		}
		_ = archive.Close()
	}
	wantVersions(t, open(t, hosts{"https://mirror.test": other}, "https://mirror.test/v1", env), "[1.0.0]")
	if asked != 3 {
		t.Errorf("the other host got %d requests, want 3", asked)
	}

	_, err := open(t, hosts{"http://tf.my-corp.test": other}, "http://tf.my-corp.test/v1", env).Versions(t.Context())
	wantError(t, err, "never sent over plain http")
}

var downloadPath = "/acme/box/1.0.0/download/" + thisPlatform.OS + "/" + thisPlatform.Arch

func TestBadAnswers(t *testing.T) {
	const top, versions = `{"providers.v1": "/"}`, "/acme/box/versions"
	for want, site := range map[string]pages{
		"is not a provider registry":               {discovery: `{"modules.v1": "/m"}`},
		"has no provider acme/box":                 {discovery: top},
		"not the registry protocol's":              {discovery: top, versions: "<html>"},
		"larger than the limit of 32 MiB":          {discovery: top, versions: strings.Repeat(" ", maxAnswer+1)},
		"too many redirects":                       {discovery: "moved to " + discovery},
		"acme/box is built for " + thisPlatform.OS: {discovery: top, versions: `{"versions": [{"version": "1.0.0", "platforms": []}]}`},
	} {
		_, err := open(t, hosts{private: site}, "", nil).Versions(t.Context())
		wantError(t, err, want)
	}
	for want, site := range map[string]pages{
		"has no tf.my-corp.test/acme/box 1.0.0 for": {},
		"lacks what the registry protocol":          {downloadPath: `{"download_url": "/box.zip"}`},
		"/box.zip: wrong checksum":                  {downloadPath: `{"download_url": "/box.zip?signature=x", "shasum": "` + strings.Repeat("0", 64) + `"}`, "/box.zip": "PK"},
	} {
		site[discovery] = top
		_, err := open(t, hosts{private: site}, "", nil).Archive(t.Context(), one)
		wantError(t, err, want)
	}
}

func TestNothingIsNotTakenForAnAnswer(t *testing.T) {
	for _, nothing := range []string{"", "null", "{}", "[]", `{"versions": null}`, `{"versions": []}`, `{"versions": [{}]}`} {
		failures, registry := 2, boxRegistry()
		network := hosts{private: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if failures == 0 || request.URL.Path == discovery {
				registry.ServeHTTP(w, request)
				return
			}
			failures--
			_, _ = io.WriteString(w, nothing)
		})}
		wantVersions(t, open(t, network, "", nil), "[1.0.0]")
		failures = 100
		_, err := open(t, network, "", nil).Versions(t.Context())
		if kind, known := fault.KindOf(err); !known || kind != fault.RunFailed {
			t.Errorf("%q: got %v", nothing, err)
		}
	}
}

func TestLoopbackMayHaveATokenOverHTTP(t *testing.T) {
	for address, want := range map[string]bool{"http://127.0.0.1:80": true, "http://[::1]": true, "http://localhost": true, "http://localhost.test": false} {
		if parsed, _ := url.Parse(address); safeForToken(parsed) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}
