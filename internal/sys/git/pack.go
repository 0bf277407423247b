package git

import (
	"bytes"
	"context"
	"strings"
)

// Pack returns a git pack of what the trees hold beyond the base commit.
func (s *Scratch) Pack(ctx context.Context, base string, trees []string) ([]byte, error) {
	wanted := strings.Join(trees, "\n") + "\n^" + base + "^{tree}\n"
	// Searching for deltas among new files costs seconds and saves little.
	return s.runRetrying(ctx, call{
		args:  []string{"pack-objects", "--quiet", "--revs", "--stdout", "--window=0", "--compression=1"},
		stdin: strings.NewReader(wanted),
	})
}

// Unpack adds a pack's objects, and refuses a pack with malformed ones.
func (s *Scratch) Unpack(ctx context.Context, pack []byte) error {
	_, err := s.run(ctx, call{args: []string{"index-pack", "--stdin", "--fsck-objects"}, stdin: bytes.NewReader(pack)})
	return err
}
