package git

import (
	"context"
	"errors"
	"strings"
)

var (
	// ErrRefMoved means that someone else changed the ref since we looked.
	ErrRefMoved = errors.New("the ref has moved")
	// ErrMergeQueue means that GitHub takes no push to the branch, as its pull request is in a merge queue.
	ErrMergeQueue = errors.New("the branch is in the merge queue")
)

// Push sets a full ref on the remote to commit, or deletes it when commit is "". It does so only
// while the ref is at expected, where "" means that it does not exist.
func (s *Scratch) Push(ctx context.Context, ref, commit, expected string) error {
	args := []string{
		"push", "--porcelain", "--no-thin", "--no-follow-tags", "--recurse-submodules=no",
		"--force-with-lease=" + ref + ":" + expected, "origin", commit + ":" + ref,
	}
	for attempt := 0; ; attempt++ {
		out, err := s.run(ctx, call{args: args})
		failure, failed := errors.AsType[*Error](err)
		if !failed {
			return err
		}
		for line := range strings.Lines(string(out)) {
			if strings.HasPrefix(line, "!") {
				failure.Stderr += "\n" + strings.TrimSpace(line)
			}
		}
		if inMergeQueue.MatchString(failure.Stderr) {
			return ErrMergeQueue
		}
		// The push may have landed with only its reply lost.
		tip, lookupErr := s.RemoteTip(ctx, ref)
		switch {
		case lookupErr == nil && tip == commit:
			return nil
		case lookupErr == nil && tip != expected:
			return ErrRefMoved
		case lookupErr != nil || !isTemporary(err) || attempt == len(retryWaits):
			return s.explain(err, "push to", "contents: write")
		}
		if err := waitBeforeRetry(ctx, attempt); err != nil {
			return err
		}
	}
}
