package pulumiproj

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/summarize"
)

// lockers maps a lock file's name to the program that writes it.
var lockers = map[string]string{"uv.lock": "uv", "poetry.lock": "poetry"}

// maxLockSize is in bytes. The lock file of a large workspace has a few megabytes.
const maxLockSize = 64 << 20

// locks are the files that fix a program's dependencies.
type locks struct {
	program string
	files   []string
}

// findLocks looks in the program's folder, else in the nearest above it, as a workspace has its lock there.
func findLocks(tree fs.FS, program string) locks {
	found := locks{program: program}
	for dir, atTop := program, false; len(found.files) == 0 && !atTop; dir, atTop = path.Dir(dir), dir == "." {
		for _, name := range slices.Sorted(maps.Keys(lockers)) {
			if exists(tree, path.Join(dir, name)) {
				found.files = append(found.files, path.Join(dir, name))
			}
		}
	}
	if requirements := path.Join(program, "requirements.txt"); exists(tree, requirements) {
		found.files = append(found.files, requirements)
	}
	return found
}

// check finds a lock file that cannot be read before the long work.
func (l locks) check(repository fs.FS) error {
	for _, name := range l.files {
		if _, err := textfile.ReadBytes(repository, name, maxLockSize); err != nil {
			return err
		}
	}
	return nil
}

// refresh brings the lock files in line with the new SDK. It returns a notice for each that it could not.
func (l locks) refresh(ctx context.Context, ws project.Workspace, pkg project.Package) (notices []string, err error) {
	for _, name := range l.files {
		content, err := textfile.ReadBytes(ws.Files(), name, maxLockSize)
		if err != nil {
			return nil, err
		}
		notice := ""
		if tool, ok := lockers[path.Base(name)]; !ok {
			notice = requirementsNotice(ws.Files(), name, content, pkg.SDK)
		} else if path.Dir(name) == l.program || mentions(content, path.Dir(name), pkg.SDK) {
			if notice, err = relock(ctx, ws, tool, name, content); err != nil {
				return nil, err
			}
		}
		if notice != "" {
			notices = append(notices, notice)
		}
	}
	return notices, nil
}

// mentions reports whether the lock file in dir names the SDK, as a workspace's does and an unrelated program's does not.
func mentions(lock []byte, dir, sdk string) bool {
	relative, err := filepath.Rel(dir, sdk)
	return err == nil && bytes.Contains(lock, []byte(`"`+filepath.ToSlash(relative)+`"`))
}

func relock(ctx context.Context, ws project.Workspace, tool, name string, old []byte) (notice string, err error) {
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

var (
	pulumiPin   = regexp.MustCompile(`(?mi)^\s*pulumi\s*==\s*(\d+\.\d+\.\d+)`)
	pulumiFloor = regexp.MustCompile(`["']pulumi>=(\d+\.\d+\.\d+)`)
)

// requirementsNotice reports a pin of pulumi with which pip cannot install the new SDK.
func requirementsNotice(repository fs.FS, name string, content []byte, sdk string) string {
	file, err := textfile.Decode(name, content)
	if err != nil {
		return ""
	}
	pyproject, _ := textfile.ReadBytes(repository, path.Join(sdk, "pyproject.toml"), textfile.MaxSize)
	setup, _ := textfile.ReadBytes(repository, path.Join(sdk, "setup.py"), textfile.MaxSize)
	pinned, needed := firstVersion(pulumiPin, file.Text), firstVersion(pulumiFloor, string(pyproject)+string(setup))
	if pinned == nil || needed == nil || !pinned.LessThan(needed) {
		return ""
	}
	return fmt.Sprintf("%s pins `pulumi==%s`, but the new SDK needs `pulumi>=%s`. Raise the pin and commit the result.", summarize.MarkdownCode(name), pinned, needed)
}

func firstVersion(pattern *regexp.Regexp, text string) *semver.Version {
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	version, _ := semver.NewVersion(match[1])
	return version
}
