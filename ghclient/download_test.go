package ghclient_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/ghfake"
)

func serve(t *testing.T, handler http.HandlerFunc) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func numbered(lines int) string {
	var b strings.Builder
	for i := range lines {
		fmt.Fprintln(&b, i)
	}
	return b.String()
}

func TestOpenFile(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	s.repo.Configure(func(to *ghfake.Settings) { to.Private, to.MaxFileSize = true, 1000 })
	files := ghfake.Files{"a b/#é%?.json": "{}", "list.json": "[1]", "empty": "", "huge.json": numbered(1000), "deep/huge.json": numbered(999)}
	s.repo.Commit(ghfake.Commit{Files: files, LFS: ghfake.Files{"lfs.json": numbered(2000)}})
	s.repo.Commit(ghfake.Commit{Files: ghfake.Files{"link": "list.json"}, Modes: map[string]string{"link": "120000"}})
	s.repo.Tag("sdk/v1+x", "")
	s.repo.Commit(ghfake.Commit{Delete: []string{"list.json", "a b"}})

	files["lfs.json"], files["link"], files["./../list.json"] = numbered(2000), "[1]", "[1]"
	for name, want := range files {
		if got, err := readAll(s.OpenFile(ctx, widgets, "sdk/v1+x", name, noLimit)); got != want || err != nil {
			t.Errorf("%s: %d bytes, %v", name, len(got), err)
		}
	}
	fails(t, errorOf(s.OpenFile(ctx, widgets, "main", "list.json", noLimit)), ghclient.ErrNotFound)
	fails(t, errorOf(s.OpenFile(ctx, widgets, "v9", "list.json", noLimit)), ghclient.ErrNotFound, "v9")
	fails(t, errorOf(s.OpenFile(ctx, widgets, "main", "deep", noLimit)), ghclient.ErrNotFound, "is a folder")
	fails(t, errorOf(s.OpenFile(ctx, widgets, "main", "lfs.json", 500)), ghclient.ErrTooLarge, "500 bytes")
}

func TestCutOffDownloadStartsAgain(t *testing.T) {
	s, ctx, content := newScene(t), t.Context(), numbered(50_000)
	s.repo.Publish(ghfake.Release{Tag: "v1", Assets: ghfake.Files{"schema.json": content}})
	id := must(s.Releases(ctx, widgets))[0].Assets[0].ID
	cutOff := ghfake.Fault{Match: ghfake.Match{Path: "/files/"}, Effect: ghfake.CutOff, Times: 3}

	s.gh.Inject(cutOff)
	same(t, must(readAll(s.OpenAsset(ctx, widgets, id, int64(len(content))))) == content, true)
	same(t, len(s.waits), 3)

	cutOff.Times = ghfake.Forever
	s.gh.Inject(cutOff)
	err := errorOf(readAll(s.OpenAsset(ctx, widgets, id, noLimit)))
	fails(t, err, nil, "cut off", "in 5 attempts")
	same(t, strings.Contains(err.Error()+strings.Join(s.reasons, ""), "signature"), false)
}

func TestFileThatChangesIsNotSpliced(t *testing.T) {
	s := newScene(t)
	address := s.repo.URL() + "/releases/download/v1/schema.json"
	s.repo.Publish(ghfake.Release{Tag: "v1", Assets: ghfake.Files{"schema.json": "aaaaaaaa"}})
	s.gh.Inject(ghfake.Fault{Match: ghfake.Match{Path: "/files/"}, Effect: ghfake.CutOff})
	s.gh.Before(ghfake.Match{Path: "/files/"}, func(ghfake.Request) {
		s.repo.Publish(ghfake.Release{Tag: "v1", Assets: ghfake.Files{"schema.json": "bbbbbbbb"}})
	})
	fails(t, errorOf(readAll(s.OpenURL(t.Context(), address, noLimit))), nil, "changed during the download")
}

// A failure in the first bytes, which OpenFile peeks at, must not turn into an early end.
func TestFailureInTheFirstBytesIsKept(t *testing.T) {
	s := newScene(t)
	s.gh.Inject(ghfake.Fault{Effect: ghfake.CutOff, Times: ghfake.Forever})
	fails(t, errorOf(readAll(s.OpenFile(t.Context(), widgets, "main", "README.md", noLimit))), nil, "cut off")
}

func TestEndlessDownloadStopsAtTheLimit(t *testing.T) {
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			fmt.Fprint(w, strings.Repeat("x", 1<<16))
		}
	})
	fails(t, errorOf(readAll(newScene(t).OpenURL(t.Context(), address, 1<<20))), ghclient.ErrTooLarge, "1 MiB")
}

func TestDownloadThatStallsStartsAgain(t *testing.T) {
	var requests atomic.Int32
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "first ")
		if requests.Add(1) == 1 {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}
		fmt.Fprint(w, "second")
	})
	client := newScene(t).connect(ghclient.Options{Timeout: 300 * time.Millisecond})
	same(t, must(readAll(client.OpenURL(t.Context(), address, noLimit))), "first second")
}

func TestTokenGoesToGitHubOnly(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	s.repo.Publish(ghfake.Release{Tag: "v1", Assets: ghfake.Files{"schema.json": numbered(100)}})
	asset := fmt.Sprintf("%s/repos/acme/widgets/releases/assets/%d", s.gh.APIURL, must(s.Releases(ctx, widgets))[0].Assets[0].ID)
	elsewhere := serve(t, func(w http.ResponseWriter, r *http.Request) {
		same(t, r.Header.Get("Authorization"), "")
		http.Redirect(w, r, asset, http.StatusFound)
	})
	authorized := func(open func()) (got []bool) {
		s.gh.ClearRequests()
		open()
		for _, r := range s.gh.Requests(0) {
			got = append(got, r.Authorized)
		}
		return got
	}
	id := must(s.Releases(ctx, widgets))[0].Assets[0].ID
	same(t, authorized(func() { must(readAll(s.OpenAsset(ctx, widgets, id, noLimit))) }), []bool{true, false})
	same(t, authorized(func() { must(readAll(s.OpenURL(ctx, asset, noLimit))) }), []bool{true})
	same(t, authorized(func() { must(readAll(s.OpenURL(ctx, elsewhere, noLimit))) }), []bool{false})
}

func TestErrorsHoldNoSecret(t *testing.T) {
	s, ctx := newScene(t), t.Context()
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/loop":
			http.Redirect(w, r, "/loop?key=secret", http.StatusFound)
		case "/ftp":
			http.Redirect(w, r, "ftp://"+r.Host+"/?key=secret", http.StatusFound)
		case "/malformed":
			w.Header().Set("Location", "http://%zz/?key=secret")
			w.WriteHeader(http.StatusFound)
		case "/reset":
			panic(http.ErrAbortHandler)
		default:
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, `{"message": "No\n::error::%s"}`, r.Header.Get("Authorization")[len("Bearer"):])
		}
	})
	client := s.connect(ghclient.Options{APIURL: address, Token: "secret"})
	for _, path := range []string{"/loop", "/ftp", "/malformed", "/reset", "/echo", "/%zz"} {
		err := errorOf(client.OpenURL(ctx, strings.Replace(address, "//", "//user:secret@", 1)+path+"?key=secret", noLimit))
		fails(t, err, nil)
		if text := err.Error() + strings.Join(s.reasons, ""); strings.Contains(text, "secret") || strings.Contains(text, "\n") {
			t.Errorf("%s: %q", path, text)
		}
	}
}

func TestLargeDownloadIsNotHeldInMemory(t *testing.T) {
	const size = 150 << 20
	chunk := make([]byte, 1<<20)
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		for range size / len(chunk) {
			_, _ = w.Write(chunk)
		}
	})
	body := must(newScene(t).OpenURL(t.Context(), address, size))
	defer body.Close()

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	same(t, must(io.Copy(io.Discard, body)), size)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > size/10 {
		t.Errorf("reading allocated %d bytes", allocated)
	}
}

func TestClosedConnectionIsNotTheEndOfTheFile(t *testing.T) {
	var requests atomic.Int32
	address := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 1 {
			fmt.Fprint(w, "half")
			w.(http.Flusher).Flush()
		}
		panic(http.ErrAbortHandler)
	})
	err := errorOf(readAll(newScene(t).OpenURL(t.Context(), address, noLimit)))
	fails(t, err, io.ErrUnexpectedEOF)
	same(t, errors.Is(err, io.EOF), false)
}

func TestUntrustedCertificateFailsAtOnce(t *testing.T) {
	s := newScene(t)
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	fails(t, errorOf(s.OpenURL(t.Context(), server.URL, noLimit)), nil, "SSL_CERT_FILE")
	same(t, s.waits, nil)
}
