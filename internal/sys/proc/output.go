package proc

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

const (
	tailLines = 50
	tailBytes = 8 << 10
	// keptBytes leaves room before the tail, so that a secret that starts there is still seen whole.
	keptBytes = 4 * tailBytes
)

var colorCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// transcript passes a program's output on to a section of the log, and keeps its end.
// A program that prints nothing gets a section only if open is called.
type transcript struct {
	log     progress.Log
	title   string
	section io.WriteCloser
	end     []byte
}

func (t *transcript) open() {
	if t.section == nil {
		t.section = t.log.Output(t.title)
	}
}

func (t *transcript) Write(p []byte) (int, error) {
	t.open()
	_, _ = t.section.Write(p) // A log that is gone must not fail the build.
	t.end = append(t.end, p...)
	if len(t.end) > 2*keptBytes {
		t.end = append(t.end[:0], t.end[len(t.end)-keptBytes:]...)
	}
	return len(p), nil
}

func (t *transcript) close() {
	if t.section != nil {
		t.section.Close()
	}
}

// tail returns the last lines as plain text, with the secrets replaced.
func (t *transcript) tail(secrets []string) string {
	text := colorCode.ReplaceAllString(string(t.end), "")
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	text = githubToken.ReplaceAllString(text, "***")
	text = strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	lines := strings.Split(text[max(0, len(text)-tailBytes):], "\n")
	return strings.ToValidUTF8(strings.Join(lines[max(0, len(lines)-tailLines):], "\n"), "\uFFFD")
}

// limitedBuffer collects output, and calls overflow when there is more than limit.
type limitedBuffer struct {
	data     []byte
	limit    int
	overflow context.CancelCauseFunc
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > b.limit {
		err := fmt.Errorf("printed more than the limit of %d MiB", b.limit>>20)
		b.overflow(err)
		return 0, err
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
