package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Fetch gets a commit, given by id, with its folders but without its history.
func (s *Scratch) Fetch(ctx context.Context, commit string) error {
	if !s.wholeHistory {
		return s.fetch(ctx, []string{"--filter=blob:none", "--depth=1"}, []string{commit})
	}
	// Git fetches nothing for a commit that came with the history, although its folders did not.
	if err := s.FetchHistory(ctx, commit); err != nil {
		return err
	}
	tree, err := s.TreeID(ctx, commit)
	if err != nil {
		return err
	}
	return s.FetchBlobs(ctx, tree)
}

// FetchHistory gets commits, given by id, and all their ancestors.
func (s *Scratch) FetchHistory(ctx context.Context, commits ...string) error {
	options := []string{"--filter=tree:0"}
	if _, err := os.Stat(filepath.Join(s.dir, "shallow")); err == nil {
		options = append(options, "--unshallow")
	}
	if err := s.fetch(ctx, options, commits); err != nil {
		return err
	}
	s.wholeHistory = true
	return nil
}

func (s *Scratch) fetch(ctx context.Context, options, commits []string) error {
	args := append(append(fetchArgs(), options...), "origin")
	for _, commit := range commits {
		if !IsID(commit) {
			return fmt.Errorf("%q is not a commit id", commit)
		}
		args = append(args, commit+":refs/fetched/"+commit)
	}
	_, err := s.runRetrying(ctx, call{args: args})
	return err
}

func fetchArgs() []string {
	return []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"}
}

// FetchContent gets every file of the given trees in one request, which reading them one by
// one would not. A tree is an id, COMMIT^{tree} or COMMIT:FOLDER; one that does not exist is skipped.
func (s *Scratch) FetchContent(ctx context.Context, trees ...string) error {
	var ids []string
	for _, tree := range trees {
		id, err := s.runRetrying(ctx, call{args: []string{"rev-parse", "--verify", "--quiet", "--end-of-options", tree}})
		if err != nil && !exitedWith(err, 1) {
			return err
		}
		ids = append(ids, strings.Fields(string(id))...)
	}
	if len(ids) == 0 {
		return nil
	}
	// The first round may find only a missing folder, whose files show in the second.
	for range 2 {
		listing, err := s.text(ctx, append([]string{"rev-list", "--objects", "--no-object-names", "--missing=print"}, ids...)...)
		if exitedWith(err, 128) {
			listing = "?" + strings.Join(ids, "\n?")
		} else if err != nil {
			return err
		}
		var missing []string
		for line := range strings.Lines(listing) {
			if id, ok := strings.CutPrefix(strings.TrimSpace(line), "?"); ok {
				missing = append(missing, id)
			}
		}
		if len(missing) == 0 {
			break
		}
		if err := s.FetchBlobs(ctx, missing...); err != nil {
			return err
		}
	}
	return nil
}

// FetchBlobs gets files, or folders without their files, by id in one request.
func (s *Scratch) FetchBlobs(ctx context.Context, ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	// Negotiation is off: told of our commits, the server would assume that we have their files.
	args := append([]string{"-c", "fetch.negotiationAlgorithm=noop"}, fetchArgs()...)
	_, err := s.runRetrying(ctx, call{
		args:  append(args, "--filter=blob:none", "--stdin", "origin"),
		stdin: strings.NewReader(strings.Join(ids, "\n") + "\n"),
	})
	return err
}

// IsID reports whether text is a full object id.
func IsID(text string) bool {
	return len(text) == 40 && strings.Trim(text, "0123456789abcdef") == ""
}
