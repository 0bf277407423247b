package pulumiproj

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/summarize"
)

// lockers maps a lock file's name to the program that writes it.
var lockers = map[string]string{"uv.lock": "uv", "poetry.lock": "poetry"}

// locks are the Python programs that install an SDK. Their lock files must follow it.
type locks []lockedProgram

// lockedProgram is a program's folder with the lock files there, or else those in the nearest folder above, as in a workspace.
type lockedProgram struct {
	folder    string
	lockFiles []string
}

// check finds a lock file that cannot be read before the long work.
func (l locks) check(repository fs.FS) error {
	for _, program := range l {
		for _, name := range program.lockFiles {
			if _, err := textfile.ReadBytes(repository, name, pydeps.MaxLockSize); err != nil {
				return err
			}
		}
	}
	return nil
}

// refresh brings the lock files in line with the new SDK. It returns a notice for each thing that is left to a person.
func (l locks) refresh(ctx context.Context, ws project.Workspace, pkg project.Package) (notices []string, err error) {
	done := map[string]bool{}
	for _, program := range l {
		for _, name := range program.lockFiles {
			if done[name] || path.Dir(name) != program.folder && !installs(ws.Files(), path.Dir(name), pkg.SDK) {
				continue
			}
			done[name] = true
			notice, err := relock(ctx, ws, name)
			if err != nil {
				return nil, err
			}
			notices = append(notices, notice)
		}
		if notice := oldPulumiNotice(ws.Files(), program.folder, pkg.SDK); !slices.Contains(notices, notice) {
			notices = append(notices, notice)
		}
	}
	return slices.DeleteFunc(notices, func(notice string) bool { return notice == "" }), nil
}

// installs reports whether the environment in dir has the SDK, as a workspace's does and an unrelated program's does not.
func installs(repository fs.FS, dir, sdk string) bool {
	env, _ := pydeps.Serving(repository, dir)
	return env != nil && slices.Contains(env.LocalPaths(), sdk)
}

func relock(ctx context.Context, ws project.Workspace, name string) (notice string, err error) {
	old, err := textfile.ReadBytes(ws.Files(), name, pydeps.MaxLockSize)
	if err != nil {
		return "", err
	}
	tool := lockers[path.Base(name)]
	// Without the variable, Poetry leaves a virtual environment behind for each scratch clone.
	command := proc.Command{Dir: filepath.Join(ws.Root, path.Dir(name)), Args: []string{tool, "lock"}, Env: []string{"POETRY_VIRTUALENVS_CREATE=false"}}
	if tool == "poetry" && isPoetry1(ctx, ws.Runner, command.Dir) {
		command.Args = append(command.Args, "--no-update")
	}
	failure := ws.Runner.Run(ctx, command)
	missing := errors.Is(failure, exec.ErrNotFound)
	if failure != nil && !missing && tool == "uv" {
		offline := command
		offline.Args = append(slices.Clone(command.Args), "--offline")
		failure = ws.Runner.Run(ctx, offline) // its cache may be enough
	}
	if failure == nil {
		return "", nil
	}
	// A tool that fails may leave half a file, which the pull request must not get.
	if err := errors.Join(textfile.Write(ws.Root, name, old), ctx.Err()); err != nil {
		return "", err
	}
	cause, step, place := summarize.MarkdownCode(command.String())+" failed", "it", "the repository's top folder"
	if missing {
		cause, step = tool+" is not installed where sdkregen runs", summarize.MarkdownCode(command.String())
	}
	if path.Dir(name) != "." {
		place = summarize.MarkdownCode(path.Dir(name))
	}
	return fmt.Sprintf("%s is out of date, because %s. Run %s in %s and commit the result.", summarize.MarkdownCode(name), cause, step, place), nil
}

// isPoetry1 matters because that version updates every dependency unless told not to.
func isPoetry1(ctx context.Context, runner *proc.Runner, dir string) bool {
	version, _ := runner.Output(ctx, proc.Command{Dir: dir, Args: []string{"poetry", "--version", "--no-ansi"}})
	return bytes.Contains(version, []byte("version 1."))
}

var pulumiFloor = regexp.MustCompile(`["']pulumi>=(\d+\.\d+\.\d+)`)

// oldPulumiNotice reports a pin of pulumi in a requirements file with which pip cannot install the new SDK.
// With a lock file, the tool's failure says so.
func oldPulumiNotice(repository fs.FS, program, sdk string) string {
	env, _ := pydeps.Declared(repository, program)
	if env == nil {
		return ""
	}
	pulumi, isPinned := env.Pinned("pulumi")
	if !isPinned || len(env.Locks) > 0 && path.Base(pulumi.File) == "pyproject.toml" {
		return ""
	}
	pyproject, _ := textfile.ReadBytes(repository, path.Join(sdk, "pyproject.toml"), textfile.MaxSize)
	setup, _ := textfile.ReadBytes(repository, path.Join(sdk, "setup.py"), textfile.MaxSize)
	floor := pulumiFloor.FindSubmatch(append(pyproject, setup...))
	pinned, err := semver.NewVersion(pulumi.Version)
	if floor == nil || err != nil {
		return ""
	}
	if needed, err := semver.NewVersion(string(floor[1])); err != nil || !pinned.LessThan(needed) {
		return ""
	}
	return fmt.Sprintf("%s pins `pulumi==%s`, but the new SDK needs `pulumi>=%s`. Raise the pin and commit the result.", summarize.MarkdownCode(pulumi.File), pinned, floor[1])
}
