package pydeps

import (
	"io/fs"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// Reader reads the environments of one tree. It keeps what it has read, which all members of a
// workspace share. It is safe for concurrent use.
type Reader struct {
	tree fs.FS
	// listings maps a folder to its entries. The others map one to a function that reads it once.
	listings, pyprojects, environments sync.Map
}

// NewReader returns a Reader that has read nothing yet.
func NewReader(tree fs.FS) *Reader { return &Reader{tree: tree} }

var (
	requirementsName = regexp.MustCompile(`(?i)requirements.*\.(txt|in)$`)
	// requirementsFolders hold the requirements of the folder above them.
	requirementsFolders = []string{"requirements", ".hatch"}
	projectNames        = []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json", "PulumiPlugin.yaml", "PulumiPlugin.yml"}
)

// IsDeclaration reports whether a file, by its name, is one in which people state dependencies.
// A requirements file can also include one of any name.
func IsDeclaration(name string) bool {
	base := path.Base(name)
	if slices.Contains(requirementsFolders, path.Base(path.Dir(name))) && (path.Ext(base) == ".txt" || path.Ext(base) == ".in") {
		return true
	}
	return base == pyprojectName || base == "uv.toml" || requirementsName.MatchString(base)
}

// IsLock reports whether a file is uv's or Poetry's lock file.
func IsLock(name string) bool { return slices.Contains(lockNames, path.Base(name)) }

// IsProjectFile reports whether a file makes its folder a Pulumi project.
func IsProjectFile(name string) bool { return slices.Contains(projectNames, path.Base(name)) }

// Locks returns the lock files of the nearest folder at or above a program's that has any. It reads only listings.
func Locks(tree fs.FS, folder string) []string {
	reader := NewReader(tree)
	for dir := range Upwards(folder) {
		if locks := reader.locks(dir); len(locks) > 0 {
			return locks
		}
	}
	return nil
}

// Upwards yields a folder and each above it.
func Upwards(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(folder) && folder != "." && folder != "/" {
			folder = path.Dir(folder)
		}
	}
}

// Home returns the Dir of the environment that serves a folder, or "".
func (r *Reader) Home(folder string) string {
	for dir := range Upwards(folder) {
		if len(r.locks(dir)) > 0 {
			return dir
		}
		hasRequirements := len(r.requirementsFiles(dir)) > 0
		own, err := r.pyproject(dir)
		if !hasRequirements && err == nil && (own == nil || !own.declaresPackages() || IsSDKFolder(r.tree, dir)) {
			continue
		}
		for above := range Upwards(path.Dir(dir)) {
			root, _ := r.pyproject(above)
			if root != nil && above != dir && (root.hasMember(dir) || !hasRequirements && r.locksLibrary(root, dir)) {
				return above
			}
		}
		return dir
	}
	return ""
}

// locksLibrary reports whether a project with a lock file installs the package in dir by its path.
func (r *Reader) locksLibrary(root *pyproject, dir string) bool {
	if len(r.locks(root.dir)) == 0 {
		return false
	}
	declared, _ := r.Declared(root.dir)
	return slices.Contains(declared.LocalPaths(), dir)
}

// Homes returns the Dir of every environment that serves dir or a folder below it.
func (r *Reader) Homes(dir string) []string {
	var homes []string
	for _, folder := range r.folders(dir) {
		declares := slices.ContainsFunc(r.list(folder), func(entry fs.DirEntry) bool {
			return IsDeclaration(entry.Name()) || IsLock(entry.Name()) || slices.Contains(requirementsFolders, entry.Name())
		})
		if declares || folder == dir {
			homes = append(homes, r.Home(folder))
		}
	}
	slices.Sort(homes)
	return slices.DeleteFunc(slices.Compact(homes), func(home string) bool { return home == "" })
}

// folders returns dir and those below it that can hold a project.
func (r *Reader) folders(dir string) []string {
	folders := []string{dir}
	for _, entry := range r.list(dir) {
		folder := path.Join(dir, entry.Name())
		if entry.IsDir() && !r.holdsOnlyRequirements(folder) && !project.HoldsNoProjects(r.tree, folder) && !IsSDKPackage(r.list(folder)) {
			folders = append(folders, r.folders(folder)...)
		}
	}
	return folders
}

func (r *Reader) holdsOnlyRequirements(folder string) bool {
	return slices.Contains(requirementsFolders, path.Base(folder)) && !r.IsProject(folder)
}

// IsProject reports whether a folder is a Pulumi project's.
func (r *Reader) IsProject(folder string) bool {
	return slices.ContainsFunc(r.list(folder), func(entry fs.DirEntry) bool { return IsProjectFile(entry.Name()) })
}

func (r *Reader) locks(dir string) []string {
	var locks []string
	for _, name := range lockNames {
		if r.exists(path.Join(dir, name)) {
			locks = append(locks, path.Join(dir, name))
		}
	}
	return locks
}

// requirementsFiles has requirements.txt first, so that its index wins.
func (r *Reader) requirementsFiles(dir string) []string {
	if r.holdsOnlyRequirements(dir) {
		return nil
	}
	var files []string
	for _, entry := range r.list(dir) {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.IsDir() && r.holdsOnlyRequirements(name):
			for _, inner := range r.list(name) {
				// A constraints file counts only where another names it.
				if file := path.Join(name, inner.Name()); !inner.IsDir() && IsDeclaration(file) && path.Ext(file) != ".toml" && !strings.Contains(inner.Name(), "constraints") {
					files = append(files, file)
				}
			}
		case entry.Name() == "requirements.txt":
			files = slices.Insert(files, 0, name)
		case !entry.IsDir() && requirementsName.MatchString(entry.Name()):
			files = append(files, name)
		}
	}
	return files
}

// pyproject returns nil for a folder that has none.
func (r *Reader) pyproject(dir string) (*pyproject, error) {
	name := path.Join(dir, pyprojectName)
	if !r.exists(name) {
		return nil, nil
	}
	read, _ := r.pyprojects.LoadOrStore(dir, sync.OnceValues(func() (*pyproject, error) {
		parsed := &pyproject{dir: dir}
		if err := readTOML(r.tree, name, parsed); err != nil {
			return nil, err
		}
		return parsed, nil
	}))
	return read.(func() (*pyproject, error))()
}

// nameOf returns the normalised name of the package in a folder, or "".
func (r *Reader) nameOf(folder string) string {
	if own, _ := r.pyproject(folder); own != nil && own.name() != "" {
		return own.name()
	}
	if packages := SDKPackages(r.tree, folder); len(packages) > 0 {
		return pypi.Normalize(packages[0])
	}
	return ""
}

// exists reads a listing and not the file, which may cost a request.
func (r *Reader) exists(name string) bool {
	return name == "." || slices.ContainsFunc(r.list(path.Dir(name)), func(entry fs.DirEntry) bool { return entry.Name() == path.Base(name) })
}

func (r *Reader) list(dir string) []fs.DirEntry {
	if entries, ok := r.listings.Load(dir); ok {
		return entries.([]fs.DirEntry)
	}
	entries, _ := fs.ReadDir(r.tree, dir)
	r.listings.Store(dir, entries)
	return entries
}
