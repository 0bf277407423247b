package treediff

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestReadTextKeepsNoSecondCopyOfALargeFile(t *testing.T) {
	for _, size := range []int{10, largeFile} {
		want := strings.Repeat("a", size)
		entry, err := Lookup(fstest.MapFS{"a.py": {Data: []byte(want)}}, "a.py")
		if err != nil {
			t.Fatal(err)
		}
		err = InOrder(1, func(w *Worker, _ int) error {
			got, err := w.ReadText(entry)
			if got != want || w.HasLargeFile() != (size == largeFile) || w.large.buffers[0].Cap() > 0 {
				t.Errorf("of %d bytes: got %d, and a shared buffer of %d", size, len(got), w.large.buffers[0].Cap())
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
