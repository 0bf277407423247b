package cli

import (
	"errors"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

func TestANetworkErrorGetsOneHint(t *testing.T) {
	closed := httptest.NewServer(nil)
	closed.Close()
	_, refused := download.Client{FirstWait: time.Millisecond}.Get(t.Context(), download.Request{URL: closed.URL, Limit: 1})
	for _, c := range []struct {
		err  error
		hint string
	}{
		{refused, "check the address and the network; behind a proxy, set HTTPS_PROXY\n"},
		{fault.Failed("%w", refused).Hint("its own"), "its own\n"},
		{errors.New("another failure"), ""},
	} {
		var shown strings.Builder
		code := exit(t.Context(), progress.NewConsole(&shown, false), c.err)
		if _, hint, _ := strings.Cut(shown.String(), "hint: "); code != 1 || hint != c.hint {
			t.Errorf("exit code %d with %q, want 1 and the hint %q", code, shown.String(), c.hint)
		}
	}
}
