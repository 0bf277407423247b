package bridged

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// command returns a program to run in dir, a slash path from the repository's top.
func (b *build) command(dir string, args ...string) proc.Command {
	return proc.Command{Dir: filepath.Join(b.ws.Root, dir), Args: args, Env: slices.Concat(b.env, b.toolEnv)}
}

func (b *build) exec(ctx context.Context, dir string, args ...string) error {
	return b.ws.Runner.Run(ctx, b.command(dir, args...))
}

func (b *build) output(ctx context.Context, dir string, args ...string) (string, error) {
	out, err := b.ws.Runner.Output(ctx, b.command(dir, args...))
	return strings.TrimRight(string(out), "\r\n"), err
}

// gitWithIndex runs git in dir with a spare index file, so that the checkout's own stays as it is.
func (b *build) gitWithIndex(ctx context.Context, dir, index string, args ...string) (string, error) {
	command := b.command(dir, append([]string{"git"}, args...)...)
	command.Env = append(command.Env, "GIT_INDEX_FILE="+index)
	out, err := b.ws.Runner.Output(ctx, command)
	return string(out), err
}

// text returns a file of the checkout, or "" where it cannot be read.
func (b *build) text(name string) string {
	file, err := textfile.Read(b.files, name)
	if err != nil {
		return ""
	}
	return file.Text
}

// findFiles returns the repository's own regular files below dir whose names match a pattern, such as *.go.
func (b *build) findFiles(dir, pattern string) (names []string, err error) {
	err = fs.WalkDir(b.files, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && name != dir && (name == b.pin.submodule || project.HoldsNoProjects(b.files, name)) {
			return fs.SkipDir
		}
		if matches, _ := path.Match(pattern, entry.Name()); matches && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return nil
	})
	return names, err
}
