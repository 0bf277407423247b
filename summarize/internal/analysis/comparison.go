package analysis

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// maxStarImports is how many of a hand-written file's star imports are searched for a name.
const maxStarImports = 32

// comparison is two versions of one package.
type comparison struct {
	old, new *side
	// routes caches routesTo.
	routes map[*api.Def][]apidiff.Route
}

// compare finds the package's differences, and gives a verdict on each file that differs.
func (c *comparison) compare(schemas schemaPair) (Package, []Finding, error) {
	c.old.marks, c.new.marks = schemas.before, schemas.after
	c.linkCounterparts()
	// Besides the changed files, these equal ones have definitions that differ.
	equal := slices.Concat(c.findUnexported(), c.new.equal.where(schemas.mayDifferIn()))
	c.old.indexChanged(equal)
	c.new.indexChanged(equal)

	differences, err := apidiff.Compare(c.forComparing(c.old, c.new), c.forComparing(c.new, c.old), pyapi.Python{})
	if err != nil {
		return Package{}, nil, fmt.Errorf("the API is %w: %w", treediff.ErrTooLarge, err)
	}
	findings := append(c.packageFindings(), c.pluginFindings()...)
	c.judgeFiles(differences)

	pkg := Package{OldName: c.old.importName(), NewName: c.new.importName(), Before: c.old, After: c.new, equal: c.new.equal}
	besideAnother := c.old.standsBeside(c.new) || c.new.standsBeside(c.old)
	for _, folded := range apidiff.Fold(differences) {
		finding := c.describe(folded)
		if besideAnother {
			finding.Module = api.Join(pkg.NewName, finding.Module) // a bare name would pass for one of the other package
		}
		findings = append(findings, finding)
		pkg.Differences = append(pkg.Differences, folded.Differences...)
	}
	return pkg, findings, pkg.Err()
}

func (c *comparison) linkCounterparts() {
	for name, old := range c.old.changed {
		if current := c.new.changed[name]; current != nil {
			old.counterpart, current.counterpart = current, old
		}
	}
}

// findUnexported finds the files that only one side's __init__.py exports, and returns those that
// are equal. Not every build deletes the file of a resource that is gone.
func (c *comparison) findUnexported() (equal []*source) {
	for _, sides := range [][2]*side{{c.old, c.new}, {c.new, c.old}} {
		for _, init := range sides[0].changed {
			if !init.isGenerated() || init.counterpart == nil || !init.counterpart.isGenerated() {
				continue
			}
			for _, module := range init.parsed.StarImports {
				if !init.counterpart.starImports()[module] && !strings.HasPrefix(module, "._") {
					name := path.Join(path.Dir(init.name), strings.TrimPrefix(module, ".")+".py")
					sides[1].unexported[name] = true
					equal = append(equal, c.new.equal.named(name)...)
				}
			}
		}
	}
	return equal
}

// indexChanged collects the definitions that may differ. A file that is unreadable on one side counts on neither.
func (s *side) indexChanged(equal []*source) {
	var defs []*api.Def
	for _, name := range slices.Sorted(maps.Keys(s.changed)) {
		if file := s.changed[name]; file.counterpart == nil || file.counterpart.unreadable == nil {
			defs = append(defs, s.defsOf(file)...)
		}
	}
	s.changedDefs = newDefTable(append(defs, s.equalDefs(equal)...))
}

// forComparing leaves out the definitions that only seem to be missing from the other side.
func (c *comparison) forComparing(s, other *side) apidiff.Side {
	changed := slices.DeleteFunc(slices.Clone(s.changedDefs.all), func(def *api.Def) bool {
		return other.changedDefs.byName[keyOf(def)] == nil && (other.hasPlainVariant(def) || other.reexports(def))
	})
	return apidiff.Side{Index: s, Changed: changed, Omits: s.omits(c.generatorDiffers())}
}

// hasPlainVariant recognises the XArgs that some generators write beside a function's plain input type X.
func (s *side) hasPlainVariant(def *api.Def) bool {
	plain := s.changedDefs.byName[tableKey{strings.TrimSuffix(def.Path(), "Args"), typeName}]
	return plain != nil && plain.Kind == api.InputType && def.Kind == api.InputType
}

// reexports reports whether this side's version of a hand-written name's file gets the name from a star import.
func (s *side) reexports(def *api.Def) bool {
	file := s.changed[def.File]
	if !def.HandWritten || file == nil || file.parsed == nil {
		return false
	}
	modules := file.parsed.StarImports
	return slices.ContainsFunc(modules[:min(len(modules), maxStarImports)], func(module string) bool {
		below := strings.TrimLeft(module, ".")
		folder := file.name + strings.Repeat("/..", len(module)-len(below))
		target := strings.ReplaceAll(path.Join(folder, folderOf(below)), "/", ".")
		return s.Lookup(api.Join(target, def.Name)) != nil
	})
}

// omits returns the kinds of fact that this side's generator may be too old to write.
func (s *side) omits(generatorDiffers bool) api.Facts {
	var shows, omits api.Facts
	for _, file := range append(slices.Collect(maps.Values(s.changed)), s.file(pyapi.UtilitiesFile)) {
		if file != nil && file.parsed != nil {
			shows |= file.parsed.Shows
		}
	}
	if generatorDiffers {
		omits |= api.FunctionDefaults
	}
	if generatorDiffers || shows&api.InputDeprecations != 0 {
		omits |= api.OutputDeprecations
	}
	if !s.marks.known {
		omits |= api.Replacements
	}
	return omits &^ shows
}

// generatorDiffers reports whether _utilities.py shows two generators. Some versions write the same file, so false proves nothing.
func (c *comparison) generatorDiffers() bool {
	old, current := c.old.changed[pyapi.UtilitiesFile], c.new.changed[pyapi.UtilitiesFile]
	return old != nil && current != nil && old.parsed != nil && current.parsed != nil && old.parsed.GeneratorHash != current.parsed.GeneratorHash
}
