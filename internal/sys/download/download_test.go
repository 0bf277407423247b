package download

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

var quick = Client{FirstWait: time.Millisecond}

// serve answers the first request with the first handler, and so on. The last one repeats.
func serve(t *testing.T, handlers ...http.HandlerFunc) (address string, asked *atomic.Int32) {
	asked = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handlers[min(int(asked.Add(1)), len(handlers))-1](w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, asked
}

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

func half(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "8")
	_, _ = io.WriteString(w, "the ")
	w.(http.Flusher).Flush()
}

func silence(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func wantFile(t *testing.T, client Client, request Request) {
	t.Helper()
	request.Limit = 8
	reply, err := client.Get(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Close()
	if got, err := io.ReadAll(reply.File); string(got) != "the file" {
		t.Errorf("got %q, %v", got, err)
	}
}

func refuseNull(reply *Reply) error {
	if data, _ := io.ReadAll(reply.File); string(data) == "null" {
		return errors.New("it is null")
	}
	return nil
}

func TestPassingTroubleIsRetried(t *testing.T) {
	sum := sha256.Sum256([]byte("the file"))
	for name, trouble := range map[string]http.HandlerFunc{
		"502": status(502), "429": status(429), "204": status(204), "empty": text(""), "cut off": half,
	} {
		t.Run(name, func(t *testing.T) {
			address, _ := serve(t, trouble, trouble, trouble, text("the file"))
			wantFile(t, quick, Request{URL: address, SHA256: sum[:]})
		})
	}
	address, _ := serve(t, text("null"), text("the file"))
	wantFile(t, quick, Request{URL: address, Check: refuseNull})
}

func TestRetryAfterIsObeyed(t *testing.T) {
	address, _ := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
	}, text("the file"))
	began := time.Now()
	wantFile(t, quick, Request{URL: address})
	if waited := time.Since(began); waited < time.Second {
		t.Errorf("waited only %s", waited)
	}
}

func TestASilentServerIsGivenUp(t *testing.T) {
	client := Client{FirstWait: time.Millisecond, StallTime: 50 * time.Millisecond}
	for _, handler := range []http.HandlerFunc{silence, func(w http.ResponseWriter, r *http.Request) { half(w, r); silence(w, r) }} {
		address, _ := serve(t, handler)
		_, err := client.Get(t.Context(), Request{URL: address, Limit: 8})
		if err == nil || !strings.HasSuffix(err.Error(), "the server was silent for 50ms") {
			t.Errorf("got %v", err)
		}
	}
}

func TestFailuresLeaveNoFileAndNoSecret(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	unsized := func(w http.ResponseWriter, r *http.Request) { w.(http.Flusher).Flush(); text("the long file")(w, r) }
	loop := func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/?key=secret", http.StatusFound) }
	for _, test := range []struct {
		handler  http.HandlerFunc
		checksum []byte
		want     string
		requests int32
	}{
		{status(404), nil, "HTTP 404 Not Found", 1},
		{status(503), nil, "HTTP 503", maxAttempts},
		{text(""), nil, "the reply is empty", maxAttempts},
		{text("null"), nil, "it is null", maxAttempts},
		{half, nil, "unexpected EOF", maxAttempts},
		{text("the long file"), nil, "larger than the limit", 1},
		{unsized, nil, "larger than the limit", 1},
		{text("the file"), []byte{1}, "wrong checksum", 1},
		{loop, nil, "too many redirects", maxRedirects},
	} {
		address, asked := serve(t, test.handler)
		withSecrets := strings.Replace(address, "//", "//me:secret@", 1) + "/f?key=secret"
		_, err := quick.Get(t.Context(), Request{URL: withSecrets, Limit: 8, SHA256: test.checksum, Check: refuseNull})
		if err == nil || !strings.HasPrefix(err.Error(), address+"/f: "+test.want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v, want %s", err, test.want)
		}
		if asked.Load() != test.requests {
			t.Errorf("%s: %d requests, want %d", test.want, asked.Load(), test.requests)
		}
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	var home, elsewhere string
	var signed []bool
	hop := func(target *string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			signed = append(signed, r.Header.Get("Authorization") != "")
			if r.Referer() != "" {
				t.Errorf("the referrer %s was sent", r.Referer())
			}
			if target == nil {
				text("the file")(w, r)
				return
			}
			http.Redirect(w, r, *target, http.StatusFound)
		}
	}
	for _, inURL := range []bool{true, false} {
		signed = nil
		home, _ = serve(t, hop(&home), hop(&elsewhere), hop(nil))
		elsewhere, _ = serve(t, hop(&home))
		request := Request{URL: home, Authorization: "Bearer secret"}
		if inURL {
			request = Request{URL: strings.Replace(home, "//", "//secret@", 1)}
		}
		wantFile(t, quick, request)
		if want := []bool{true, true, false, false}; !slices.Equal(signed, want) {
			t.Errorf("signed %v, want %v", signed, want)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	address, _ := serve(t, func(w http.ResponseWriter, r *http.Request) { cancel(); silence(w, r) })
	if _, err := quick.Get(ctx, Request{URL: address, Limit: 8}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestRedact(t *testing.T) {
	for address, want := range map[string]string{
		"https://secret@host.test/a?secret#secret": "https://host.test/a",
		"https://me:se/cret@host.test/a":           "the URL",
		"https://me:12/secret@host.test/a":         "the URL",
		"me:secret@host.test":                      "the URL",
	} {
		if got := Redact(address); got != want {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
}
