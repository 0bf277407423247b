package bridged

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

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

// text returns a file of the checkout, or "" where it cannot be read.
func (b *build) text(name string) string {
	file, err := textfile.Read(b.files, name)
	if err != nil {
		return ""
	}
	return file.Text
}
