package proc

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// keptBytes is how much of the end of a program's output is kept, at least.
const keptBytes = 32 << 10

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

// tail returns the end of the output without its colours.
func (t *transcript) tail() string {
	return strings.TrimSpace(colorCode.ReplaceAllString(string(t.end), ""))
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
