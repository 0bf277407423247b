package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Graft returns the tree onto, with the given files as the tree from has or lacks them.
func (s *Scratch) Graft(ctx context.Context, onto, from string, files []string) (string, error) {
	diff, err := s.runRetrying(ctx, call{args: []string{"diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", onto, from, "--"}})
	if err != nil {
		return "", err
	}
	wanted := map[string]bool{}
	for _, name := range files {
		wanted[name] = true
	}
	var entries []string
	for record := range slices.Chunk(records(diff), 2) {
		// A record reads ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS", then the path. A new mode of 0 removes the file.
		if fields := strings.Fields(record[0]); wanted[record[1]] {
			entries = append(entries, fields[1]+" "+fields[3]+"\t"+record[1])
		}
	}
	return s.withEntries(ctx, onto, entries)
}

// withEntries returns a tree with some files replaced. An entry is "MODE ID", then a tab and the path.
func (s *Scratch) withEntries(ctx context.Context, tree string, entries []string) (string, error) {
	if len(entries) == 0 {
		return tree, nil
	}
	folder, err := os.MkdirTemp(s.folder, "index-")
	if err != nil {
		return "", err
	}
	index := []string{"GIT_INDEX_FILE=" + filepath.Join(folder, "index")}
	if _, err := s.runRetrying(ctx, call{args: []string{"read-tree", tree}, env: index}); err != nil {
		return "", err
	}
	if _, err := s.runRetrying(ctx, call{args: []string{"update-index", "--replace", "-z", "--index-info"}, stdin: nulTerminated(entries), env: index}); err != nil {
		return "", err
	}
	id, err := s.runRetrying(ctx, call{args: []string{"write-tree", "--missing-ok"}, env: index})
	return strings.TrimSpace(string(id)), err
}
