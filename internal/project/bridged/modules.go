package bridged

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// moveModule moves a pin that is a module version.
func (u *upgrade) moveModule(ctx context.Context) error {
	modules, err := u.affectedModules()
	if err != nil {
		return err
	}
	// Where a replace names the upstream's own repository, that is the pin.
	required, fetched := u.pin.required.Path, u.pin.required.Path
	if u.pin.replacement.Path != "" {
		fetched = u.pin.replacement.Path
	}
	target, err := u.resolve(ctx, fetched)
	if err != nil {
		return err
	}
	if target.Path != fetched {
		required = u.withNewMajor(required)
		if err := u.renameUpstream(modules, required); err != nil {
			return err
		}
	}
	for _, file := range modules {
		dir := moduleDir(file)
		switch {
		case replaces(file, required):
			err = u.exec(ctx, dir, "go", "mod", "edit", "-replace="+required+"="+target.String())
		case requires(file, required) && u.pin.replacement.Path == "":
			err = u.exec(ctx, dir, "go", "get", target.String())
		}
		if err != nil {
			return err
		}
		if err := u.tidy(ctx, dir); err != nil {
			return err
		}
	}
	return nil
}

// resolve returns the new release's module path, and its tag where Go accepts that, else its commit.
func (u *upgrade) resolve(ctx context.Context, modulePath string) (module.Version, error) {
	version := "v" + u.to.Version.String()
	byTag := module.Version{Path: u.withNewMajor(modulePath), Version: version}
	if u.to.Tag == version && semver.Canonical(version) == version {
		if byTag.Path == modulePath {
			return byTag, nil
		}
		// Many upstreams never put their major version into the module path. Only Go can tell.
		failure, err := u.output(ctx, u.pin.home, "go", "list", "-m", "-e", "-f", "{{with .Error}}{{.Err}}{{end}}", byTag.String())
		if err != nil || failure == "" {
			return byTag, err
		}
	}
	commit, err := u.ws.Catalog.CommitOfTag(ctx, u.pkg.Upstream, u.to.Tag)
	if err == nil && !git.IsID(commit) {
		err = fault.Failed("GitHub gave %.100q as the commit of the tag %s", commit, u.to.Tag)
	}
	return module.Version{Path: modulePath, Version: commit}, err
}

func (u *upgrade) tidy(ctx context.Context, dir string) error {
	if err := u.exec(ctx, dir, "go", "mod", "tidy"); err != nil || !isFile(u.files, path.Join(dir, "vendor", "modules.txt")) {
		return err
	}
	return u.exec(ctx, dir, "go", "mod", "vendor")
}

// joinWorkspace builds with a go.work that is committed, as the repository's CI does. Go refuses
// one that asks for an older Go than its modules now do.
func (u *upgrade) joinWorkspace(ctx context.Context) error {
	committed, err := u.output(ctx, u.pkg.Dir, "git", "ls-files", "go.work")
	if err != nil || committed == "" {
		return err
	}
	u.env = append(u.env, "GOWORK="+filepath.Join(u.ws.Root, u.pkg.Dir, "go.work"))
	return u.exec(ctx, u.pkg.Dir, "go", "work", "use")
}

// affectedModules returns the modules that are built with the pinned code, each before those that
// use it: the shim, the provider, then those that replace a requirement with one of these, such as examples.
func (u *upgrade) affectedModules() ([]*modfile.File, error) {
	dirs := slices.Compact([]string{u.pin.home, path.Join(u.pkg.Dir, "provider")})
	var modules []*modfile.File
	for _, dir := range dirs {
		file, err := readGoMod(u.files, path.Join(dir, "go.mod"))
		if err != nil {
			return nil, err
		}
		modules = append(modules, file)
	}
	err := u.walk(u.pkg.Dir, func(name string) error {
		if path.Base(name) != "go.mod" || slices.Contains(dirs, path.Dir(name)) {
			return nil
		}
		// A go.mod that does not parse is a template, and no part of the build.
		if file, err := readGoMod(u.files, name); err == nil && slices.ContainsFunc(file.Replace, func(r *modfile.Replace) bool {
			dir := localDir(file, r.New)
			return dir != "" && (dir == u.pin.source || slices.Contains(dirs, dir))
		}) {
			modules = append(modules, file)
		}
		return nil
	})
	return modules, err
}

// walk visits the repository's own regular files below dir.
func (u *upgrade) walk(dir string, visit func(name string) error) error {
	return fs.WalkDir(u.files, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != dir && (name == u.pin.submodule || holdsNoProjects(entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular():
			return visit(name)
		}
		return nil
	})
}

// modulePathIn returns the module path that the go.mod in dir declares, or "".
func (u *upgrade) modulePathIn(dir string) string {
	file, err := textfile.Read(u.files, path.Join(dir, "go.mod"))
	if err != nil {
		return ""
	}
	return modfile.ModulePath([]byte(file.Text))
}

func requires(file *modfile.File, modulePath string) bool {
	return slices.ContainsFunc(file.Require, func(r *modfile.Require) bool { return r.Mod.Path == modulePath })
}

func replaces(file *modfile.File, modulePath string) bool {
	return slices.ContainsFunc(file.Replace, func(r *modfile.Replace) bool { return r.Old.Path == modulePath })
}

// withNewMajor returns the module path that Go's rules give the new release.
func (u *upgrade) withNewMajor(modulePath string) string {
	prefix, _, _ := module.SplitPathVersion(modulePath)
	if major := u.to.Version.Major(); major > 1 {
		return fmt.Sprintf("%s/v%d", prefix, major)
	}
	return prefix
}

// within reports whether a slash path is parent or lies below it.
func within(name, parent string) bool { return name == parent || strings.HasPrefix(name, parent+"/") }
