package compare

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/sdkregen/sdkregen/summarize"
)

func TestLineEndsAreConvertedAcrossReads(t *testing.T) {
	const text, want = "a\r\n\r\nb\rc\r\r\nd\n\r", "a\n\nb\rc\r\nd\n\r"
	for _, source := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		if err := iotest.TestReader(lfReader{bufio.NewReader(source)}, []byte(want)); err != nil {
			t.Error(err)
		}
	}
}

func TestComparisonCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	files := interruptible(ctx, fstest.MapFS{"a.py": {}})
	if _, err := summarize.Compare(files, files, summarize.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
}
