// Package ghfaketest starts a local GitHub for a test.
package ghfaketest

import (
	"sync"
	"testing"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/conformance"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

// Start starts a local GitHub that ends with the test. The test fails when the server is misused,
// and when an API request or reply departs from GitHub's description. Without that description
// the test runs unchecked, except under CI=true. Start takes at most one set of options.
func Start(t testing.TB, options ...ghfake.Options) *ghfake.Server {
	t.Helper()
	var opts ghfake.Options
	if len(options) > 0 {
		opts = options[0]
	}
	opts.OnError = func(err error) { t.Error(err) }
	checker := loadChecker(t)
	if checker != nil && opts.Inspect == nil {
		opts.Inspect = func(x ghfake.Exchange) {
			if err := checker.Check(x); err != nil {
				t.Error(err)
			}
		}
	}
	server, err := ghfake.Start(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	return server
}

var (
	loadOnce sync.Once
	shared   *conformance.Checker
)

func loadChecker(t testing.TB) *conformance.Checker {
	t.Helper()
	dir := testenv.Tool(neverSkip{t}, "github")
	loadOnce.Do(func() { shared, _ = conformance.New(dir) })
	if shared == nil {
		testenv.Missing(neverSkip{t}, "needs GitHub's descriptions: run .ci/install github-specs")
	}
	return shared
}

type neverSkip struct{ testing.TB }

func (neverSkip) Skipf(string, ...any) {}
