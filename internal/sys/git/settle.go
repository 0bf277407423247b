package git

import (
	"context"
	"strings"
)

// SettleLike returns a merge's tree with its conflicts resolved as they are in the tree resolved.
// A file keeps its markers if its resolution does more than pick among the conflicting lines.
func (s *Scratch) SettleLike(ctx context.Context, merged Merged, resolved string) (string, error) {
	if len(merged.Conflicts) == 0 {
		return merged.Tree, nil
	}
	marked, err := s.Tree(ctx, merged.Tree)
	if err != nil {
		return "", err
	}
	defer marked.Close()
	theirs, err := s.Tree(ctx, resolved)
	if err != nil {
		return "", err
	}
	defer theirs.Close()
	var entries []string
	for _, path := range merged.Conflicts {
		before, after := marked.nodes[path], theirs.nodes[path]
		if before == nil || after == nil || before.IsDir() || after.IsDir() {
			continue
		}
		conflicted, err := before.read()
		if err != nil {
			return "", err
		}
		resolution, err := after.read()
		if err != nil {
			return "", err
		}
		if onlyPicksSides(string(conflicted), string(resolution)) {
			entries = append(entries, before.entry.Mode+" "+after.entry.ID+"\t"+path)
		}
	}
	return s.withEntries(ctx, merged.Tree, entries)
}

// onlyPicksSides reports whether resolution has every line outside the conflict markers, and beyond
// those only lines from between them.
func onlyPicksSides(conflicted, resolution string) bool {
	unmatched := map[string]int{}
	for line := range strings.Lines(resolution) {
		unmatched[line]++
	}
	var choices []string
	inside := false
	for line := range strings.Lines(conflicted) {
		switch {
		case strings.HasPrefix(line, "<<<<<<< "), strings.HasPrefix(line, ">>>>>>> "):
			inside = line[0] == '<'
		case inside:
			choices = append(choices, line)
		case unmatched[line] == 0:
			return false
		default:
			unmatched[line]--
		}
	}
	for _, line := range choices {
		unmatched[line]--
	}
	for _, count := range unmatched {
		if count > 0 {
			return false
		}
	}
	return true
}
