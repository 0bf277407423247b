package upgrade

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/summarize"
)

// list returns the paths that count in the working tree or in the copy, whichever top is. They are
// the named files and the SDK, and where programs run, all that git does not ignore.
func (s *Scratch) list(ctx context.Context, top string) ([]string, error) {
	files := os.DirFS(top)
	sdk, err := listFolder(files, s.pkg.SDK)
	names := slices.Concat(s.named, sdk)
	if err != nil || !s.pkg.RunsCode {
		return names, err
	}
	if len(s.checkouts) == 0 {
		all, err := listFolder(files, ".")
		return append(names, all...), err
	}
	visible, err := s.listCheckouts(ctx, top)
	return append(names, visible...), err
}

func (s *Scratch) listCheckouts(ctx context.Context, top string) (names []string, err error) {
	for folder, checkout := range s.checkouts {
		if _, err := os.Stat(filepath.Join(top, folder)); isMissing(err) {
			continue
		}
		visible, err := checkout.VisibleFiles(ctx, filepath.Join(top, folder))
		if err != nil {
			return nil, err
		}
		for _, name := range visible {
			names = append(names, path.Join(folder, name))
		}
	}
	return names, nil
}

// Visible returns the working tree without the files that git ignores.
func (s *Scratch) Visible(ctx context.Context) (fs.FS, error) {
	if len(s.checkouts) == 0 {
		return os.DirFS(s.original), nil
	}
	names, err := s.listCheckouts(ctx, s.original)
	visible := map[string]bool{".": true}
	for _, name := range names {
		for ; !visible[name]; name = path.Dir(name) {
			visible[name] = true
		}
	}
	return pydeps.Subset(os.DirFS(s.original), func(name string, _ bool) bool { return visible[name] }), err
}

// neighbours are the files beside the SDK, ignored or not. A lock file cannot be refreshed without
// the project's other SDKs. They are copied, but an ignored one is never written back.
func (s *Scratch) neighbours() []string {
	if parent := path.Dir(s.pkg.SDK); s.pkg.RunsCode && parent != "." && parent != s.pkg.Dir {
		names, _ := listFolder(os.DirFS(s.original), parent) // a program that misses one says so
		return names
	}
	return nil
}

// listFolder leaves out tools' caches and the output of builds. A folder that does not exist is empty.
func listFolder(files fs.FS, folder string) (names []string, err error) {
	err = fs.WalkDir(files, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == folder && isMissing(err):
			return fs.SkipAll
		case err != nil:
			return err
		case !entry.IsDir():
			if path.Base(name) != ".git" {
				names = append(names, name)
			}
		case name != folder && (summarize.IsToolCache(files, name) || isBuildOutput(files, name)):
			return fs.SkipDir
		}
		return nil
	})
	return names, err
}

// isBuildOutput knows the folders that building an SDK puts beside its Python package.
func isBuildOutput(files fs.FS, folder string) bool {
	return slices.Contains([]string{"bin", "build", "dist"}, path.Base(folder)) && len(pydeps.SDKPackages(files, path.Dir(folder))) > 0
}

// withLinks replaces each path that goes through symlinks with those links and the place that they
// lead to. A path that may not be followed is left for the upgrade to refuse in its own words.
func withLinks(root string, names []string) (all []string) {
	for _, name := range names {
		reached := "."
		for part := range strings.SplitSeq(name, "/") {
			step := path.Join(reached, part)
			info, err := os.Lstat(filepath.Join(root, step))
			if err != nil || info.Mode().Type() != fs.ModeSymlink {
				reached = step
				continue
			}
			all = append(all, step)
			if reached, err = textfile.Resolve(root, step); err != nil {
				break
			}
		}
		if reached != "" {
			all = append(all, reached)
		}
	}
	return all
}
