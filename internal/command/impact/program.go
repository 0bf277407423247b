package impact

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/compare"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// program is the user's Python code, with any mends that are not saved yet.
type program struct {
	root *os.Root
	// dir is the folder that the user named, as a slash path from root.
	dir      string
	settings config.Config
	// hidden are the files and folders that are no part of the program.
	hidden map[string]bool
	// original and mended have the same keys: the files that have a mend.
	original, mended regen.Files
}

func openProgram(ctx context.Context, env command.Env, top, dir string, settings config.Config) (*program, error) {
	hidden, err := git.IgnoredPaths(ctx, top, env.Environ)
	if err != nil {
		env.Log.Warnf("ignored files are read too: %v", err)
		hidden = map[string]bool{}
	}
	// The folder that the user named is wanted, even if git ignores it.
	maps.DeleteFunc(hidden, func(name string, _ bool) bool { return project.Within(dir, name) })
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, fault.Input("cannot read the program: %w", err).Hint("name a folder that you may read")
	}
	return &program{root: root, dir: dir, settings: settings, hidden: hidden, original: regen.Files{}, mended: regen.Files{}}, nil
}

func (p *program) close() { _ = p.root.Close() }

// leaveOut hides those of the folders, given by their paths on disk, that lie below the program's top.
func (p *program) leaveOut(folders []string) {
	top, topErr := filepath.Abs(p.root.Name())
	for _, folder := range folders {
		folder, _ = filepath.Abs(folder)
		if name, err := filepath.Rel(top, folder); err == nil && topErr == nil && name != "." {
			p.hidden[filepath.ToSlash(name)] = true
		}
	}
}

// files returns the program as it reads with the mends so far: the part that runs with an SDK, or for nil all.
func (p *program) files(sdk source) fs.FS {
	files := compare.Overlay(p.root.FS(), p.mended)
	if sdk != nil {
		files = sdk.users(files)
	}
	return pydeps.Subset(files, func(name string, _ bool) bool { return !p.hidden[name] })
}

func (p *program) options(sdk source) summarize.Options {
	return summarize.Options{Rules: p.settings.Rules, Accept: p.settings.Accept, Program: p.files(sdk)}
}

// compare sets the report for the program as it is now.
func (p *program) compare(ctx context.Context, c *comparison) (err error) {
	c.report, err = c.pair.Compare(ctx, p.options(c.source))
	return err
}

// shown returns a path from the root as one from the folder that the user named.
func (p *program) shown(name string) string {
	relative, _ := filepath.Rel(p.dir, name) // both are clean and relative
	return filepath.ToSlash(relative)
}

// showPaths applies shown to all of a report's places in the program.
func (p *program) showPaths(report *summarize.Report) {
	for _, change := range report.Changes {
		for i := range change.Uses {
			use := &change.Uses[i]
			// Uses can share their edits.
			use.File, use.Fix = p.shown(use.File), slices.Clone(use.Fix)
			for j := range use.Fix {
				use.Fix[j].File = p.shown(use.Fix[j].File)
			}
		}
	}
	for i, gap := range report.Impact.Gaps {
		report.Impact.Gaps[i].File = p.shown(gap.File)
	}
	for i, folder := range report.Impact.Projects {
		report.Impact.Projects[i] = p.shown(folder)
	}
}
