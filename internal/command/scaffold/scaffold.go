// Package scaffold is the command init: it writes the workflow and the config that set a repository up.
package scaffold

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/project/native"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// setupRequest is a repository to set up, with what the user said about it.
type setupRequest struct {
	Tree project.Tree
	// Dir is the project's folder, "." for the top.
	Dir string
	// Settings, Version and App are as in Options.
	Settings map[string]string
	Version  string
	App      bool
	Log      progress.Log
}

// repoSetup is all that a repository needs.
type repoSetup struct {
	// Packages get the upgrade workflow, and Native, the native providers, the review workflow.
	Packages, Native []project.Package
	// ReviewedProjects counts the Python projects that get the review workflow.
	ReviewedProjects int
	Files            []setupFile
	// Steps are sentences on what is left to do by hand.
	Steps []string
}

// planSetup reads the repository. It writes nothing and makes no request.
func planSetup(ctx context.Context, r setupRequest) (repoSetup, error) {
	settings, err := config.Load(r.Tree, r.Dir, "")
	if err != nil {
		return repoSetup{}, err
	}
	var setup repoSetup
	if len(r.Settings) == 0 && r.Version == "" {
		err = setup.addDetected(r, settings)
	} else {
		err = setup.addConfig(ctx, r, settings.Path)
	}
	if err != nil && !errors.Is(err, detect.ErrNoPackage) {
		return repoSetup{}, err
	}
	var toReview []pydeps.Project
	if len(setup.Native) == 0 { // a provider's projects are its examples and tests
		toReview = projectsToReview(r.Tree, r.Dir, setup.Packages)
	}
	if len(setup.Packages)+len(setup.Native)+len(toReview) == 0 {
		return repoSetup{}, whatIsMissing(config.Package{})
	}
	if len(setup.Packages) > 0 {
		w := workflow{
			Dir: r.Dir, App: r.App, Minute: minuteFor(setup.Packages[0].ID()),
			TwoJobs: slices.ContainsFunc(setup.Packages, func(pkg project.Package) bool { return pkg.RunsCode }),
			OnPush:  slices.ContainsFunc(setup.Packages, isBridged),
			Tools:   toolsFor(r.Tree, setup.Packages), Secrets: registryTokens(setup.Packages),
		}
		if err := setup.addWorkflow(r.Tree, w); err != nil {
			return repoSetup{}, err
		}
		setup.Steps = append(setup.Steps, stepsByHand(w, settings, setup.Packages)...)
		setup.replaceOldTooling(r, settings.Path)
	}
	if len(setup.Native)+len(toReview) == 0 {
		return setup, nil
	}
	err = setup.addReview(r, toReview)
	return setup, err
}

func (s *repoSetup) addWorkflow(tree fs.FS, w workflow) (err error) {
	file := setupFile{Path: w.path()}
	if otherSpelling := strings.TrimSuffix(file.Path, ".yml") + ".yaml"; exists(tree, otherSpelling) {
		file.Path = otherSpelling
	}
	if w.TwoJobs && exists(tree, file.Path) && !strings.Contains(textOf(tree, file.Path), "publish") {
		s.Steps = append(s.Steps, "Delete "+file.Path+" and run init again. It has one job, but an upgrade now runs code, which needs a job of its own.")
	}
	file.Text, err = w.render()
	s.Files = append(s.Files, file)
	return err
}

func (r setupRequest) search(settings config.Config) project.Search {
	return project.Search{Tree: r.Tree, Dir: r.Dir, Config: settings, Log: r.Log}
}

func (s *repoSetup) addDetected(r setupRequest, settings config.Config) error {
	found, err := detect.WithNative(r.search(settings))
	for _, pkg := range found {
		if pkg.Kind == native.Kind {
			s.Native = append(s.Native, pkg)
		} else {
			s.Packages = append(s.Packages, pkg)
		}
	}
	return err
}

// addConfig takes the packages from the flags. present is the path of the config that is there, or "".
func (s *repoSetup) addConfig(ctx context.Context, r setupRequest, present string) error {
	settings, packages, err := r.configFromFlags(ctx)
	file := setupFile{Path: path.Join(r.Dir, config.FileName)}
	if err == nil {
		file.Text = renderConfig(settings.Packages[0])
	}
	if present != "" {
		// No flag stands for the bridge's line, which an earlier run may have added.
		text := strings.ReplaceAll(textOf(r.Tree, present), "\r\n", "\n")
		if present != file.Path || strings.Replace(text, bridgeLine, "", 1) != file.Text {
			return fault.Input("%s is there already, and init overwrites nothing", present).Hint("put the settings into that file, and run init without them")
		}
		file.Text = text
	}
	s.Packages, s.Files = packages, append(s.Files, file)
	return err
}
