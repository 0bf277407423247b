package bridged

import (
	"context"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/internal/project"
)

// renameOwnModules gives the provider's own modules new paths, in each module that builds them from
// this repository. An example that uses a released SDK stays with that release.
func (b *build) renameOwnModules(ctx context.Context, renames []renaming) error {
	goMods, err := b.findFiles(b.pkg.Dir, "go.mod")
	if err != nil {
		return err
	}
	sources, err := b.findFiles(b.pkg.Dir, "*.go")
	if err != nil {
		return err
	}
	renamesIn := map[string][]renaming{}
	var users []string
	for _, name := range goMods {
		dir := path.Dir(name)
		renamesIn[dir] = nil
		file, err := readGoMod(b.files, name)
		if err != nil || file.Module == nil {
			continue // a template, and no part of the build
		}
		for _, rename := range renames {
			isUser := replacesWithFolder(file, rename.old) || replacesWithFolder(file, rename.new)
			if !isUser && !project.Within(rename.apply(file.Module.Mod.Path), rename.new) {
				continue
			}
			if isUser {
				users = append(users, dir)
			}
			renamesIn[dir] = append(renamesIn[dir], rename)
			if err := b.renameInGoMod(file, rename); err != nil {
				return err
			}
		}
	}
	for _, name := range sources {
		for _, rename := range renamesIn[enclosingModule(name, renamesIn)] {
			if err := b.editSource(name, rename.inImports); err != nil {
				return err
			}
		}
		if !project.Within(name, path.Join(b.pkg.Dir, "provider")) {
			continue
		}
		for _, rename := range renames {
			if err := b.editSource(name, rename.inImportBasePath); err != nil {
				return err
			}
		}
	}
	for _, dir := range slices.Compact(users) {
		if err := b.tidy(ctx, dir); err != nil {
			return err
		}
	}
	return nil
}

// enclosingModule returns the nearest folder above a file that is among the modules' folders.
func enclosingModule(name string, modules map[string][]renaming) string {
	dir := path.Dir(name)
	for dir != "." {
		if _, isModule := modules[dir]; isModule {
			break
		}
		dir = path.Dir(dir)
	}
	return dir
}
