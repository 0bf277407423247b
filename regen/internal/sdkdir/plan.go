package sdkdir

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
	"github.com/sdkregen/sdkregen/regen/safewrite"
)

// Plan is how an SDK's folder comes to hold a new SDK.
type Plan struct {
	// Owned are the sorted paths of the generator's files, changed or not.
	Owned   []string
	Changes []safewrite.Change
	// Kept are the hand-written modules and packaging files that stay part of the SDK.
	Kept map[string][]byte
}

// Plan works out how dir comes to hold files in place of the old SDK. It writes nothing.
func (old Old) Plan(dir string, files map[string][]byte) (Plan, error) {
	plan := Plan{Kept: map[string][]byte{}}
	names := slices.Sorted(maps.Keys(files))
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		plan.Owned = names
		for _, name := range names {
			plan.Changes = append(plan.Changes, safewrite.Change{Path: name, After: &safewrite.File{Data: files[name]}, Generated: true})
		}
		return plan, nil
	} else if err != nil {
		return Plan{}, err
	}
	defer root.Close()
	existing, err := old.listPackages(root, files)
	if err != nil {
		return Plan{}, err
	}
	for _, name := range names {
		if !strings.Contains(name, "/") && isUsersOwn(root, name, files[name]) {
			plan.Kept[name] = peek(root, name, maxSurveyed)
			continue
		}
		if err := checkPathIsFree(dir, name, existing); err != nil {
			return Plan{}, err
		}
		plan.Owned = append(plan.Owned, name)
	}

	stale := old.stale(root, existing, files)
	origins := newOrigins(root)
	for _, name := range slices.Concat(stale, plan.Owned) {
		var current *safewrite.File
		// Where letter case is ignored, a stale file could answer to a new one's name. The listing is exact.
		if _, listed := existing[name]; listed || !strings.Contains(name, "/") {
			if current, err = safewrite.Read(root, name); err != nil {
				return Plan{}, err
			}
		}
		change := safewrite.Change{Path: name, Generated: true}
		if content, stays := files[name]; stays {
			change.After = &safewrite.File{Data: old.withLineEnds(content, current)}
			if current != nil && bytes.Equal(current.Data, change.After.Data) {
				continue
			}
		}
		change.Before = current.Sum()
		if current != nil && origins.looksGenerated(name) {
			change.Origin = safewrite.LooksGenerated
		}
		plan.Changes = append(plan.Changes, change)
	}
	for name, kind := range existing {
		if _, generated := files[name]; !generated && kind.IsRegular() && isPython(name) && !slices.Contains(stale, name) {
			plan.Kept[name] = peek(root, name, maxSurveyed)
		}
	}
	return plan, nil
}

// listPackages lists the new package's folder and the old one's. Nothing else is searched for
// stale files: a virtual environment or a build folder beside them is full of generated headers.
func (old Old) listPackages(root *os.Root, files map[string][]byte) (map[string]fs.FileMode, error) {
	folders := map[string]bool{}
	if old.Packaging != "" {
		folders[old.folder] = true
	}
	for name := range files {
		if folder, _, nested := strings.Cut(name, "/"); nested {
			folders[folder] = true
		}
	}
	existing := map[string]fs.FileMode{}
	for folder := range folders {
		entries, err := list(root, folder)
		if err != nil {
			return nil, err
		}
		maps.Copy(existing, entries)
	}
	return existing, nil
}

// isUsersOwn reports whether a file at the SDK's top is there and did not come from the generator.
func isUsersOwn(root *os.Root, name string, generated []byte) bool {
	if _, err := root.Lstat(name); err != nil {
		return false
	}
	text := peek(root, name, maxSurveyed)
	if name == SetupPy || name == Pyproject {
		return packagedFolder(name, text) == ""
	}
	return !bytes.Equal(toLF(text), generated)
}

// checkPathIsFree refuses to write through a link, over a folder or beneath a file.
func checkPathIsFree(dir, name string, existing map[string]fs.FileMode) error {
	for step, want := name, fs.FileMode(0); step != "."; step, want = path.Dir(step), fs.ModeDir {
		found, exists := existing[step]
		if !exists || found == want {
			continue
		}
		kind := "a file"
		switch found {
		case fs.ModeSymlink:
			kind = "a symbolic link"
		case fs.ModeDir:
			kind = "a folder"
		}
		return invalid.Errorf("%s is %s, in the way of the generated file %s", filepath.Join(dir, step), kind, name).
			Hint("move or remove it")
	}
	return nil
}

// withLineEnds gives new content the line ends of the file that it replaces, else those of the old SDK.
func (old Old) withLineEnds(content []byte, current *safewrite.File) []byte {
	crlf := old.crlf
	if current != nil && bytes.Contains(current.Data, []byte("\n")) {
		crlf = usesCRLF(current.Data) && !bytes.Equal(current.Data, content)
	}
	if crlf {
		return toCRLF(content)
	}
	return content
}

// stale lists the generated files that the new SDK lacks.
func (old Old) stale(root *os.Root, existing map[string]fs.FileMode, files map[string][]byte) []string {
	var stale []string
	if _, kept := files[old.Packaging]; old.Packaging != "" && !kept {
		stale = append(stale, old.Packaging)
	}
	for name, kind := range existing {
		if _, kept := files[name]; kept || !kind.IsRegular() {
			continue
		}
		switch strings.TrimPrefix(name, old.folder+"/") {
		case PluginFileName, "py.typed", "README.md": // of a package that was renamed; these have no header
			stale = append(stale, name)
		default:
			if isPython(name) && hasHeader(peek(root, name, headerSize)) {
				stale = append(stale, name)
			}
		}
	}
	slices.Sort(stale)
	return stale
}

func toLF(text []byte) []byte   { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }
func toCRLF(text []byte) []byte { return bytes.ReplaceAll(toLF(text), []byte("\n"), []byte("\r\n")) }
