package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
	"github.com/sdkregen/sdkregen/summarize/internal/pyfile"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// Limits on one comparison, over both sides, which bound its memory. The largest real one has a quarter of each.
const (
	maxDefinitions = 1_000_000
	maxProperties  = 3_000_000
)

// source is a Python file on one side.
type source struct {
	fsys fs.FS
	path string
	// root is the package's folder, and name the path below it.
	root, name string
	// inPackage is whether root has an __init__.py.
	inPackage bool
	// onlyDeletes is that of its Pair.
	onlyDeletes bool

	// parsed is nil if the file is unreadable, or is an equal one that is not read yet.
	parsed     *pyapi.File
	unreadable error

	// counterpart is the changed file with the same name on the other side.
	counterpart *source
	// stars caches parsed.StarImports as a set.
	stars map[string]bool
	// changesAPI and unexplained are verdicts on the file's difference.
	changesAPI, unexplained bool
	// reported are the hand-written top-level names that have a finding.
	reported map[string]bool
}

// isAPI tells the SDK from the scripts and tests that lie beside it.
func (s *source) isAPI() bool {
	if slices.Contains([]string{"test", "tests", "examples"}, path.Base(s.root)) {
		return false
	}
	return s.inPackage || s.isGenerated()
}

func (s *source) isGenerated() bool { return s.parsed != nil && s.parsed.Generated }

func (s *source) starImports() map[string]bool {
	if s.stars == nil {
		s.stars = map[string]bool{}
		for _, module := range s.parsed.StarImports {
			s.stars[module] = true
		}
	}
	return s.stars
}

func isPython(file string) bool { return path.Ext(file) == ".py" || path.Ext(file) == ".pyi" }

func readChanged(before, after *tree, pairs []Pair, progress func(done, total int)) error {
	var sources []*source
	add := func(t *tree, file string, onlyDeletes bool) {
		if !isPython(file) {
			return
		}
		if s := t.locate(file); s.inPackage || path.Base(file) != "setup.py" {
			s.onlyDeletes, t.sources[file] = onlyDeletes, s
			sources = append(sources, s)
		}
	}
	for _, pair := range pairs {
		add(before, pair.Old, pair.OnlyDeletes)
		add(after, pair.New, pair.OnlyDeletes)
	}
	return readAll(sources, treediff.Counter(len(sources), progress))
}

var readers = sync.Pool{New: func() any { return new(pyapi.Reader) }}

// readAll reads sources on all cores. It calls started for each.
func readAll(sources []*source, started func()) error {
	// The versions of one file are read one after the other, so that they can share classes.
	byName := map[string][]*source{}
	for _, s := range sources {
		byName[s.name] = append(byName[s.name], s)
	}
	// The files of types are the largest, and would keep one core busy at the end.
	names := slices.Sorted(maps.Keys(byName))
	names = append(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !pyapi.HoldsTypes(name) }), slices.DeleteFunc(names, pyapi.HoldsTypes)...)

	var definitions, properties atomic.Int64
	return treediff.ForEach(len(names), func(i int) error {
		var shared pyapi.SharedClasses
		if len(byName[names[i]]) > 1 {
			shared = pyapi.SharedClasses{}
		}
		for _, s := range byName[names[i]] {
			started()
			if err := s.read(shared); err != nil {
				return err
			}
			if s.parsed != nil && (definitions.Add(int64(len(s.parsed.Defs))) > maxDefinitions || properties.Add(int64(s.parsed.Properties)) > maxProperties) {
				return fmt.Errorf("the API is %w: the files that differ have more than %d definitions or %d properties; the listing and the patch still work",
					treediff.ErrTooLarge, maxDefinitions, maxProperties)
			}
		}
		return nil
	})
}

// read sets either parsed or unreadable. It follows no symbolic link.
func (s *source) read(shared pyapi.SharedClasses) error {
	entry, err := treediff.Lookup(s.fsys, s.path)
	if err != nil {
		return err
	}
	if !entry.Mode.IsFile() {
		s.unreadable = errors.New("it is not a regular file")
		return nil
	}
	reader := readers.Get().(*pyapi.Reader)
	defer readers.Put(reader)
	err = pyfile.Read(entry, func(pieces iter.Seq[string]) bool {
		s.parsed, s.unreadable = reader.Read(s.name, pieces, shared)
		return s.unreadable == nil
	})
	if errors.Is(err, treediff.ErrTooLarge) {
		s.parsed, s.unreadable, err = nil, cmp.Or(s.unreadable, err), nil
	}
	return err
}
