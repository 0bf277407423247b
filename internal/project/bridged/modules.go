package bridged

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// moveModule moves a pin that is a module version.
func (b *build) moveModule(ctx context.Context) error {
	modules, err := b.affectedModules()
	if err != nil {
		return err
	}
	// Where a replace names the upstream's own repository, that is the pin.
	required, fetched := b.pin.required.Path, b.pin.required.Path
	if b.pin.replacement.Path != "" {
		fetched = b.pin.replacement.Path
	}
	target, err := b.resolve(ctx, fetched)
	if err != nil {
		return err
	}
	if target.Path != fetched {
		required = b.withNewMajor(required)
		if err := b.renameUpstream(modules, required); err != nil {
			return err
		}
	}
	for _, file := range modules {
		dir := moduleDir(file)
		switch {
		case replaces(file, required):
			err = b.exec(ctx, dir, "go", "mod", "edit", "-replace="+required+"="+target.String())
		case requires(file, required) && b.pin.replacement.Path == "":
			err = b.exec(ctx, dir, "go", "get", target.String())
		}
		if err != nil {
			return err
		}
		if err := b.tidy(ctx, dir); err != nil {
			return err
		}
	}
	return nil
}

// resolve returns the new release's module path, and its tag where Go accepts that, else its commit.
func (b *build) resolve(ctx context.Context, modulePath string) (module.Version, error) {
	version := "v" + b.move.To.Version.String()
	byTag := module.Version{Path: b.withNewMajor(modulePath), Version: version}
	if b.move.To.Tag == version && semver.Canonical(version) == version {
		if byTag.Path == modulePath {
			return byTag, nil
		}
		// Many upstreams never put their major version into the module path. Only Go can tell.
		failure, err := b.output(ctx, b.pin.home, "go", "list", "-m", "-e", "-f", "{{with .Error}}{{.Err}}{{end}}", byTag.String())
		if err != nil || failure == "" {
			return byTag, err
		}
	}
	commit, err := b.ws.Catalog.CommitOfTag(ctx, b.move.Pin.Upstream, b.move.To.Tag)
	if err == nil && !git.IsID(commit) {
		err = fault.Failed("GitHub gave %.100q as the commit of the tag %s", commit, b.move.To.Tag).Hint("try again later")
	}
	return module.Version{Path: modulePath, Version: commit}, err
}

func (b *build) tidy(ctx context.Context, dir string) error {
	err := b.exec(ctx, dir, "go", "mod", "tidy")
	// An import of a package that is gone is for a person to mend. Any other failure may be the network's.
	if failed := failedByItself(err); failed != nil {
		if needs := b.compilerNeeds(failed.Tail); len(needs) > 0 {
			return b.buildError(failed, needs)
		}
	}
	if err != nil || !isFile(b.files, path.Join(dir, "vendor", "modules.txt")) {
		return err
	}
	return b.exec(ctx, dir, "go", "mod", "vendor")
}

// joinWorkspace builds with a go.work that is committed, as the repository's CI does. Go refuses
// one that asks for an older Go than its modules now do.
func (b *build) joinWorkspace(ctx context.Context) error {
	committed, err := b.output(ctx, b.pkg.Dir, "git", "ls-files", "go.work")
	if err != nil || committed == "" {
		return err
	}
	b.env = append(b.env, "GOWORK="+filepath.Join(b.ws.Root, b.pkg.Dir, "go.work"))
	return b.exec(ctx, b.pkg.Dir, "go", "work", "use")
}

// affectedModules returns the modules that are built with the pinned code, each before those that
// use it: the shim, the provider, then those that replace a requirement with one of these, such as examples.
func (b *build) affectedModules() ([]*modfile.File, error) {
	dirs := slices.Compact([]string{b.pin.home, path.Join(b.pkg.Dir, "provider")})
	var modules []*modfile.File
	for _, dir := range dirs {
		file, err := readGoMod(b.files, path.Join(dir, "go.mod"))
		if err != nil {
			return nil, err
		}
		modules = append(modules, file)
	}
	goMods, err := b.findFiles(b.pkg.Dir, "go.mod")
	for _, name := range goMods {
		file, err := readGoMod(b.files, name)
		// A go.mod that does not parse is a template, and no part of the build.
		if err != nil || slices.Contains(dirs, path.Dir(name)) {
			continue
		}
		if slices.ContainsFunc(file.Replace, func(r *modfile.Replace) bool {
			dir := localDir(file, r.New)
			return dir != "" && (dir == b.pin.source || slices.Contains(dirs, dir))
		}) {
			modules = append(modules, file)
		}
	}
	return modules, err
}

// modulePathIn returns the module path that the go.mod in dir declares, or "".
func (b *build) modulePathIn(dir string) string {
	return modfile.ModulePath([]byte(b.text(path.Join(dir, "go.mod"))))
}

// withNewMajor returns the module path that Go's rules give the new release.
func (b *build) withNewMajor(modulePath string) string {
	prefix, _, _ := module.SplitPathVersion(modulePath)
	if major := b.move.To.Version.Major(); major > 1 {
		return fmt.Sprintf("%s/v%d", prefix, major)
	}
	return prefix
}
