package review

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/summarize"
)

// target is an SDK's folder, and where its schema is if that is committed.
type target struct{ sdk, schema string }

// commit is a commit's files.
type commit struct {
	id string
	*git.Tree
}

func compare(ctx context.Context, req Request, pull ghclient.PullRequest) (*Result, error) {
	scratch, err := git.NewScratch(ctx, req.Remote, req.Environ)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	// A fork's commits are in the base repository too, under refs/pull.
	if err := scratch.FetchHistory(ctx, pull.Base.SHA, pull.Head.SHA); err != nil {
		return nil, err
	}
	mergeBase, err := scratch.MergeBase(ctx, pull.Base.SHA, pull.Head.SHA)
	if err != nil {
		return nil, err
	}
	if mergeBase == "" {
		return nil, fault.Failed("pull request %d has no commit in common with its base", req.Number).Hint("rebase it on the base branch")
	}
	base, before, after := commit{id: pull.Base.SHA}, commit{id: mergeBase}, commit{id: pull.Head.SHA}
	for _, c := range []*commit{&base, &before, &after} {
		if c.Tree, err = scratch.Tree(ctx, c.id); err != nil {
			return nil, err
		}
		defer c.Close()
	}

	settings, err := config.Load(base, req.Dir, req.ConfigPath)
	if err == nil {
		settings, err = settings.With(req.Dir, req.Settings)
	}
	if err != nil {
		return nil, fmt.Errorf("on the base branch: %w", err)
	}
	targets, err := findTargets(req, base, settings)
	if err != nil {
		return nil, err
	}
	if req.SDK != "" && !base.has(req.SDK) && !before.has(req.SDK) && !after.has(req.SDK) {
		return nil, fault.Input("there is no folder %s in pull request %d or its base", req.SDK, req.Number).
			Hint("name the folder that holds the Python SDK, such as sdk/python")
	}

	result := &Result{Head: after.id}
	for _, t := range targets {
		if err := scratch.FetchContent(ctx, before.id+":"+t.folder(), after.id+":"+t.folder()); err != nil {
			return nil, err
		}
		report, err := t.compare(req, before, after, settings.Rules)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.sdk, err)
		}
		if len(report.Files) > 0 || len(report.Changes) > 0 {
			result.SDKs = append(result.SDKs, SDK{Folder: t.sdk, Report: report})
		}
	}
	return result, nil
}

func findTargets(req Request, base commit, settings config.Config) ([]target, error) {
	if req.SDK != "" {
		return []target{{sdk: req.SDK}}, nil
	}
	packages, err := findPackages(req, base, settings)
	if err != nil {
		return nil, err
	}
	targets := make([]target, len(packages))
	for i, pkg := range packages {
		targets[i] = target{pkg.SDK, path.Join(pkg.Dir, config.UsualSchemaPath(pkg.Name))}
		for _, entry := range settings.Packages {
			if strings.EqualFold(entry.Name, pkg.Name) && entry.Schema.File != "" {
				targets[i].schema = path.Join(pkg.Dir, entry.Schema.File)
			}
		}
	}
	return targets, nil
}

func findPackages(req Request, base commit, settings config.Config) ([]project.Package, error) {
	found, err := detect.Packages(project.Search{Tree: base, Dir: req.Dir, Config: settings, Log: req.Log})
	if err != nil {
		return nil, fault.Input("on the base branch: %w", err).Hint("or name the SDK's folder with --sdk")
	}
	if len(req.Packages) == 0 {
		return found, nil
	}
	chosen := map[string]bool{}
	for _, id := range req.Packages {
		named, err := detect.Select(found, id)
		if err != nil {
			return nil, err
		}
		chosen[named[0].ID()] = true
	}
	return slices.DeleteFunc(found, func(pkg project.Package) bool { return !chosen[pkg.ID()] }), nil
}

// folder is the SDK's folder as git names it after a colon.
func (t target) folder() string {
	if t.sdk == "." {
		return ""
	}
	return t.sdk
}

func (t target) compare(req Request, before, after commit, rules map[string]string) (*summarize.Report, error) {
	task := req.Log.Start("Comparing " + t.sdk)
	defer task.Finish()
	options := summarize.Options{Rules: rules, Progress: task.Update}
	if old, current := before.schema(t.schema), after.schema(t.schema); old != nil && current != nil {
		withSchemas := options
		withSchemas.OldSchema, withSchemas.NewSchema = old, current
		// A broken schema must not cost the report on the Python.
		if report, err := summarize.Compare(before.Folder(t.sdk), after.Folder(t.sdk), withSchemas); !errors.Is(err, summarize.ErrInvalidInput) {
			return report, err
		}
	}
	return summarize.Compare(before.Folder(t.sdk), after.Folder(t.sdk), options)
}

func (c commit) has(folder string) bool {
	info, err := c.Stat(folder)
	return err == nil && info.IsDir()
}

// schema returns nil unless the commit has JSON there. The report says so when it lacks the schemas.
func (c commit) schema(name string) []byte {
	if data, err := c.ReadFile(name); err == nil && json.Valid(data) {
		return data
	}
	return nil
}
