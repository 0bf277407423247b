package cli_test

import (
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/ghfake"
)

// badReplies are 2xx bodies that answer nothing.
var badReplies = []string{"", "null", "{}", "[null]", `{"data": null}`}

// TestBadRepliesEndTheRun has every reply of one route be bad, in a state where believing it would do harm.
// It runs in this process, so that the waits between attempts take no time.
func TestBadRepliesEndTheRun(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	requireFailure := func(match ghfake.Match, bodies []string) {
		t.Helper()
		for _, body := range bodies {
			fault := w.Inject(ghfake.Fault{Match: match, Effect: ghfake.EmptyReply, Message: body, Times: ghfake.Forever})
			code, output := w.run()
			w.ClearFaults()
			if code != 1 || fault.Hits() != 5 || !strings.Contains(output, "not what GitHub's API sends") || strings.Contains(output, "#0") {
				t.Errorf("with %q for %+v: exit code %d after %d attempts:\n%s", body, match, code, fault.Hits(), output)
			}
		}
	}
	releases, pulls := ghfake.Match{Path: "/releases"}, ghfake.Match{Method: "GET", Path: "/pulls"}

	w.release("1.1.0", "1.1.0")
	requireFailure(ghfake.Match{Method: "POST", Path: "/pulls"}, badReplies[:3])
	w.mustRun()
	w.ClearRequests()
	requireFailure(releases, badReplies)
	requireFailure(pulls, badReplies)

	w.Repo.As("maintainer").Close(1)
	requireFailure(pulls, badReplies)
	if writes := w.Requests(ghfake.Write); len(writes) > 0 {
		t.Errorf("wrote %v", writes)
	}
}
