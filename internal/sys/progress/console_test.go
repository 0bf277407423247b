package progress

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestInert(t *testing.T) {
	for text, want := range map[string]string{
		"plain a::b":               "plain a::b",
		"::error::x":               ": :error::x",
		"a\n \u00a0::set-env":      "a\n \u00a0: :set-env",
		"a\r::add-mask::b":         "a\n: :add-mask::b",
		"\x1b[31m:\x00:warning::x": ": :warning::x",
		"say ##[error]x":           "say ## [error]x",
		"\x1b]0;title\abell\a":     "bell",
	} {
		if got := Inert(text); got != want {
			t.Errorf("Inert(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOutputHidesASecretSplitBetweenWrites(t *testing.T) {
	var out strings.Builder
	console := NewConsole(&out, false)
	console.Mask("ghs_0123456789")
	section := console.Output("make")
	_, _ = io.WriteString(section, "token ghs_012")
	_, _ = io.WriteString(section, "3456789\n:")
	_, _ = io.WriteString(section, ":error::x")
	_ = section.Close()
	if want := "$ make\n  token ***\n  : :error::x\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestOnlyLongWorkIsShown(t *testing.T) {
	for _, c := range []struct {
		terminal bool
		takes    time.Duration
		want     string
	}{
		{false, 9 * time.Second, ""},
		{false, 11 * time.Second, "Generating: 1/4, 10s\n"},
		{true, 100 * time.Millisecond, ""},
		{true, 300 * time.Millisecond, "Generating [#####---------------] 1/4, 0s\r\x1b[K"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			work := NewConsole(&out, c.terminal).Start("Generating")
			work.Update(1, 4)
			time.Sleep(c.takes)
			work.Finish()
			if out.String() != c.want {
				t.Errorf("after %s: got %q, want %q", c.takes, out.String(), c.want)
			}
		})
	}
}
