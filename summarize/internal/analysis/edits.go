package analysis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
)

// judgeFiles says of each file that differs whether it changes the API, and whether it has code that nothing explains.
func (c *comparison) judgeFiles(differences []*apidiff.Difference) {
	for _, d := range differences {
		// A move says nothing about the file of a definition that both sides have.
		isMove := d.Old != nil && d.New != nil && keyOf(d.Old) != keyOf(d.New)
		if !isMove || c.new.changedDefs.byName[keyOf(d.Old)] == nil {
			c.old.markAPIChange(d.Old)
		}
		if !isMove || c.old.changedDefs.byName[keyOf(d.New)] == nil {
			c.new.markAPIChange(d.New)
		}
	}
	if init := c.new.changed["__init__.py"]; init != nil && c.isRenamed() {
		init.changesAPI = true
	}
	c.judgeExports()
	c.judgeDeletions(len(differences) > 0)
}

// markAPIChange puts the difference of a definition's file down to the API.
func (s *side) markAPIChange(def *api.Def) {
	if def == nil || s.changed[def.File] == nil {
		return
	}
	file := s.changed[def.File]
	file.changesAPI = true
	if def.HandWritten {
		if file.reported == nil {
			file.reported = map[string]bool{}
		}
		name, _, _ := strings.Cut(def.Name, ".")
		file.reported[name] = true
	}
}

// editedBesideAPI reports whether a file that changes the API has more to it than the findings say.
func editedBesideAPI(old, current *source) bool {
	old, current = bothVersions(old, current)
	absent := &source{parsed: &pyapi.File{Generated: true}}
	old, current = cmp.Or(old, absent), cmp.Or(current, absent)
	switch {
	case old.parsed == nil, current.parsed == nil, old.unexplained, current.unexplained:
		return true
	case old.parsed.Generated && current.parsed.Generated:
		return old.parsed.UnknownCodeHash != current.parsed.UnknownCodeHash || old.parsed.ForwardsOtherwise(current.parsed)
	}
	for _, file := range []*source{old, current} {
		for name := range file.parsed.CodeHashes {
			if old.parsed.CodeHashes[name] != current.parsed.CodeHashes[name] && !old.reported[name] && !current.reported[name] {
				return true
			}
		}
	}
	return false
}

// judgeDeletions finds the files that only lost statements. Some generator may leave those out too,
// so it is a hand edit only if there is no sign of another generator, which would change all files.
func (c *comparison) judgeDeletions(apiDiffers bool) {
	var shortened []*source
	for _, file := range c.new.changed {
		old := file.counterpart
		if !file.onlyDeletes || file.changesAPI || file.parsed == nil || old == nil || old.changesAPI || old.parsed == nil {
			continue
		}
		lost := old.parsed.Statements - file.parsed.Statements
		if apiDiffers {
			lost -= old.parsed.LocalImports - file.parsed.LocalImports // an import goes when a type in another file does
		}
		if lost > 0 {
			shortened = append(shortened, file)
		}
	}
	everywhere := len(shortened) > 1 && slices.Contains(shortened, c.new.changed["provider.py"])
	if !everywhere && !c.generatorDiffers() {
		for _, file := range shortened {
			file.unexplained = true
		}
	}
}
