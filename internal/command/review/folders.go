package review

import (
	"cmp"
	"io/fs"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// folderMoves finds the committed SDKs that hold a touched file. known are the moves that the dependencies show.
func (r *reviewer) folderMoves(known []move) []move {
	var moves []move
	var gone, added []place
	for _, at := range r.touchedPlaces() {
		switch folder := path.Join(at.folder, at.only); {
		case holdsPython(r.commits.before, folder) == holdsPython(r.commits.after, folder):
			moves = append(moves, r.folderMove(at, at))
		case slices.ContainsFunc(known, func(m move) bool { return m.isAt(folder) }):
		case holdsPython(r.commits.before, folder):
			gone = append(gone, at)
		default:
			added = append(added, at)
		}
	}
	// An SDK that went from one folder and came in another has moved.
	for _, from := range gone {
		at := slices.IndexFunc(added, func(to place) bool { return r.isSameSDK(from, to) })
		if at < 0 {
			moves = append(moves, r.folderMove(from, from))
			continue
		}
		moves = append(moves, r.folderMove(from, added[at]))
		added = slices.Delete(added, at, at+1)
	}
	for _, at := range added {
		moves = append(moves, r.folderMove(at, at))
	}
	return slices.DeleteFunc(moves, func(m move) bool {
		isDeclared := slices.ContainsFunc(r.declared, func(pkg project.Package) bool { return m.before.isAt(pkg.SDK) })
		isUsed := slices.ContainsFunc(m.users, func(user string) bool { return project.Within(user, r.req.Scope.Dir) }) || len(r.installers(m.before.folder, m.after.folder)) > 0
		return !project.Within(m.before.folder, r.req.Scope.Dir) && !project.Within(m.after.folder, r.req.Scope.Dir) && !isDeclared && !isUsed
	})
}

// touchedPlaces returns each SDK with a touched file: a package's of the base, or one by its content.
func (r *reviewer) touchedPlaces() []place {
	var places []place
	seen := map[string]bool{}
	for _, name := range r.commits.touchedFiles() {
		if seen[path.Dir(name)] {
			continue
		}
		seen[path.Dir(name)] = true
		at, found := r.placeOf(path.Dir(name))
		if !found {
			at, found = r.pythonPlaceBeside(path.Dir(name))
		}
		if found && !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	return places
}

// pythonPlaceBeside returns the Python SDK beside the SDK of another language that holds dir. A change
// such as a new name in C# touches no Python, and the report on the Python SDK covers the others.
func (r *reviewer) pythonPlaceBeside(dir string) (place, bool) {
	for folder := range pydeps.Upwards(dir) {
		if sdk, isOtherLanguage := project.PythonBeside(folder); isOtherLanguage {
			if at, found := r.placeOf(sdk); found && at.folder == sdk {
				return at, true
			}
		}
	}
	return place{}, false
}

func (r *reviewer) placeOf(dir string) (place, bool) {
	for _, pkg := range r.declared {
		if project.Within(dir, pkg.SDK) {
			return place{folder: pkg.SDK}, true
		}
	}
	trees := []fs.FS{r.commits.before.tree, r.commits.after.tree}
	isSDKFolder := func(folder string) bool {
		return slices.ContainsFunc(trees, func(tree fs.FS) bool { return pydeps.IsSDKFolder(tree, folder) })
	}
	for folder := range pydeps.Upwards(dir) {
		isPackage := slices.ContainsFunc(trees, func(tree fs.FS) bool {
			entries, _ := fs.ReadDir(tree, folder)
			return pydeps.IsSDKPackage(entries)
		})
		switch {
		case isSDKFolder(folder):
			return place{folder: folder}, true
		case isPackage && folder != "." && !isSDKFolder(path.Dir(folder)):
			return place{folder: path.Dir(folder), only: path.Base(folder)}, true
		}
	}
	return place{}, false
}

// holdsPython is false for a folder that is gone, and for one that keeps only a README.
func holdsPython(c *commit, folder string) bool {
	found := false
	_ = fs.WalkDir(c.tree.Folder(folder), ".", func(name string, _ fs.DirEntry, _ error) error {
		found = path.Ext(name) == ".py"
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// isSameSDK goes by the import name, else by the plugin, as the package may be renamed too.
func (r *reviewer) isSameSDK(from, to place) bool {
	if name := importName(r.commits.before, from); name != "" && name == importName(r.commits.after, to) {
		return true
	}
	before, _ := project.ReadPluginFile(r.folderSide(r.commits.before, from).files, ".")
	after, _ := project.ReadPluginFile(r.folderSide(r.commits.after, to).files, ".")
	// All packages from a bridge plugin have its name, and a version of their own.
	return before != nil && after != nil && before.Plugin != "" && before.Plugin == after.Plugin && before.Version == before.PluginVersion
}

func importName(c *commit, at place) string {
	return cmp.Or(append([]string{at.only}, pydeps.SDKPackages(c.tree, at.folder)...)...)
}

func (r *reviewer) folderMove(from, to place) move {
	return move{
		name:   pypi.Normalize(cmp.Or(importName(r.commits.before, from), importName(r.commits.after, to))),
		before: r.folderSide(r.commits.before, from),
		after:  r.folderSide(r.commits.after, to),
		users:  r.usersOf(from, to),
	}
}

// usersOf returns the folders that install an SDK by its path, else the project that it lies in.
func (r *reviewer) usersOf(from, to place) []string {
	if users := r.installers(from.folder, to.folder); len(users) > 0 {
		return users
	}
	for folder := range pydeps.Upwards(path.Dir(path.Join(to.folder, to.only))) {
		if program, isPython := r.commits.after.deps.ProgramOf(folder); isPython {
			return union([]string{folder}, []string{program})
		}
	}
	return nil
}

// installers returns the users of the head's environments that install one of the folders.
func (r *reviewer) installers(folders ...string) []string {
	var users []string
	for _, home := range r.commits.after.deps.Homes(r.req.Scope.Dir) {
		env, _ := r.commits.after.deps.Declared(home)
		for _, local := range env.LocalPaths() {
			if slices.Contains(folders, local) || slices.Contains(folders, path.Join(local, "src")) {
				users = union(users, env.Users())
			}
		}
	}
	return users
}
