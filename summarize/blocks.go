package summarize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// maxNewBeside is the most new properties that a block names beside the removed ones.
const maxNewBeside = 6

// block is all breaking changes and warnings of one resource or function, or of neighbours that have the same.
type block struct {
	// level is the most severe in the block.
	level  Level
	owners []string
	// lines are the items of a nested list.
	lines string
}

func (b block) text(s style) string {
	return "- " + s.strong(english.List(s.codes(b.owners))) + "\n" + b.lines
}

// blocks returns the blocks by name, and the breaking changes and warnings that are in none: those
// of owners that changed only as a whole, such as removed resources.
func (r *Report) blocks(s style) (blocks []block, outside []Change) {
	added := map[string][]string{}
	for _, change := range allByPath(filter(r.Changes, Change.addsMember)) {
		added[change.ownerName()] = append(added[change.ownerName()], change.Member)
	}
	owners := groupBy(allByPath(filter(r.Changes, Change.needsAction)), Change.ownerName)
	slices.SortFunc(owners, func(a, b []Change) int { return cmp.Compare(a[0].ownerName(), b[0].ownerName()) })

	inBlock := map[string]bool{}
	for _, changes := range owners {
		if !slices.ContainsFunc(changes, func(c Change) bool { return c.Member != "" }) {
			continue
		}
		owner := changes[0].ownerName()
		inBlock[owner] = true
		lines := strings.Join(blockLines(changes, added[owner], s), "\n")
		// Only neighbours share a block, so that a reader finds each owner at its place in the alphabet.
		if last := len(blocks) - 1; last >= 0 && blocks[last].lines == lines && len(blocks[last].owners) < ownersPerLine {
			blocks[last].owners = append(blocks[last].owners, owner)
			continue
		}
		blocks = append(blocks, block{level: changes[0].Level, owners: []string{owner}, lines: lines})
	}
	return blocks, filter(r.Changes, func(c Change) bool { return c.needsAction() && c.Member == "" && !inBlock[c.ownerName()] })
}

func (c Change) addsMember() bool {
	return c.Member != "" && (phraseOf(c.Rule).predicate == isNew || c.Rule == string(rules.InputAddedWithDefault))
}

func (c Change) removesMember() bool {
	return c.Member != "" && phraseOf(c.Rule).predicate == wasRemoved
}

// blockLine is what the findings on one line of a block share.
type blockLine struct {
	label string
	facts facts
	// whole is set for a finding about the owner as a whole.
	whole bool
}

// blockLines describes one owner's findings, which come with the most severe first. added has its new members.
func blockLines(changes []Change, added []string, s style) []string {
	lineOf := func(c Change) blockLine {
		line := blockLine{whole: c.Member == ""}
		line.label, line.facts = c.labelled()
		if c.Level != changes[0].Level {
			line.label += " (" + string(c.Level) + ")"
		}
		return line
	}
	var lines, removed []string
	if i := slices.IndexFunc(changes, func(c Change) bool { return len(c.ReachedFrom) > 0 }); i >= 0 {
		lines = append(lines, "  - Used in: "+firstOf(s.codes(changes[i].paths()), ownersPerLine))
	}
	afterRemoved := 0
	for _, same := range groupBy(changes, lineOf) {
		line := lineOf(same[0])
		members := mapped(same, func(c Change) string { return c.Member })
		about := line.facts.renamed(s) + line.facts.describe(s)
		if line.whole {
			lines = append(lines, "  - "+s.text(line.label)+about)
		} else {
			lines = append(lines, labelledNames(line.label, members, about, s)...)
		}
		if same[0].removesMember() {
			removed, afterRemoved = append(removed, members...), len(lines)
		}
	}
	if beside := newBeside(removed, added); len(beside) > 0 {
		label := "New beside it"
		if len(removed) > 1 {
			label = "New beside them"
		}
		if len(beside) > maxNewBeside {
			label, beside = fmt.Sprintf("%s (%d of %s)", label, maxNewBeside, english.Number(len(beside))), beside[:maxNewBeside]
		}
		lines = slices.Insert(lines, afterRemoved, labelledNames(label, beside, "", s)...)
	}
	return lines
}

// labelledNames returns an item of a block. Names that need several lines go below their label.
// about is formatted already, and holds for each name.
func labelledNames(label string, names []string, about string, s style) []string {
	if len(wrapNames(names)) == 1 {
		return []string{"  - " + s.text(label) + ": " + strings.Join(s.codes(names), ", ") + about}
	}
	return append([]string{"  - " + s.text(label) + about}, s.nameLines("    - ", names)...)
}

// paths returns the dotted ways to a nested type, each from its resource or function.
func (c Change) paths() []string {
	return mapped(c.ReachedFrom, func(from PropertyPath) string { return dotted(from.Module, from.Owner, from.Path) })
}

// newBeside returns the added paths that have the same parent as a removed one. Those that share
// the most words with a removed name come first, as the likeliest to take its place.
func newBeside(removed, added []string) []string {
	wordsByParent := map[string][]string{}
	for _, path := range removed {
		parent, words := splitPath(path)
		wordsByParent[parent] = append(wordsByParent[parent], words...)
	}
	var beside []string
	sharedWords := map[string]int{}
	for _, path := range added {
		parent, words := splitPath(path)
		if _, seen := sharedWords[path]; !seen && wordsByParent[parent] != nil {
			beside = append(beside, path)
			sharedWords[path] = len(filter(words, func(word string) bool { return slices.Contains(wordsByParent[parent], word) }))
		}
	}
	slices.SortStableFunc(beside, func(a, b string) int { return cmp.Compare(sharedWords[b], sharedWords[a]) })
	return beside
}

func splitPath(path string) (parent string, words []string) {
	name := strings.LastIndexByte(path, '.') + 1
	return path[:name], strings.Split(path[name:], "_")
}
