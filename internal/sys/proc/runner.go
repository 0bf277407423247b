// Package proc runs programs for a provider: with an allow-listed environment, under a time
// limit, with their output in the log, and with no child left behind.
package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

const (
	// defaultTimeout limits each program. It leaves room for a cold build of the largest providers.
	defaultTimeout = 2 * time.Hour
	// maxOutput limits what Output keeps. The largest schemas have about 100 MB.
	maxOutput = 1 << 30
)

// Options set up a Runner.
type Options struct {
	// Environ is sdkregen's own environment, as NAME=value.
	Environ []string
	// Allow names variables to pass on besides the allow-list. A final * matches any ending.
	Allow []string
	// Timeout limits each program. Zero means defaultTimeout.
	Timeout time.Duration
	Log     progress.Log
}

// Runner starts programs. It is safe for concurrent use.
type Runner struct {
	env     environment
	timeout time.Duration
	log     progress.Log
}

// Command is a program with its arguments. No shell reads them.
type Command struct {
	Dir  string
	Args []string
	// Env holds further variables as NAME=value. A PATH among them is also where Args[0] is looked for.
	Env []string
}

// NewRunner returns a Runner that passes on the allowed part of opts.Environ.
func NewRunner(opts Options) *Runner {
	log := cmp.Or(opts.Log, progress.Discard)
	env, withheld := newEnvironment(opts.Environ, opts.Allow)
	for _, name := range withheld {
		log.Warnf("%s is not passed on to a provider's programs: it gives access to GitHub or to the runner", name)
	}
	return &Runner{env: env, timeout: cmp.Or(opts.Timeout, defaultTimeout), log: log}
}

// Run runs a program to its end. Its output goes to the log. A failure is an *Error.
func (r *Runner) Run(ctx context.Context, command Command) error {
	return r.run(ctx, command, command.String(), nil)
}

// Output is like Run, but returns the program's standard output in place of logging it.
func (r *Runner) Output(ctx context.Context, command Command) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stdout := &limitedBuffer{limit: maxOutput, overflow: cancel}
	if err := r.run(ctx, command, command.String(), stdout); err != nil {
		return nil, err
	}
	return stdout.data, nil
}

// Shell runs a script from the user's config as a workflow's run step would: with bash, else sh,
// stopping at the first command that fails. Values from elsewhere belong in env, never in script.
// Only the log shows the script, in which a workflow may have put a secret. An error names the step.
func (r *Runner) Shell(ctx context.Context, step, dir, script string, env ...string) error {
	args := []string{"bash", "--noprofile", "--norc", "-e", "-o", "pipefail", "-c", "--", script}
	if _, err := r.LookPath("bash"); err != nil {
		args = []string{"sh", "-e", "-c", "--", script}
	}
	err := r.run(ctx, Command{Dir: dir, Args: args, Env: env}, strings.TrimSpace(script), nil)
	if failure, ok := errors.AsType[*Error](err); ok {
		failure.Command = step
	}
	return err
}

func (r *Runner) run(ctx context.Context, command Command, title string, stdout io.Writer) error {
	process, err := r.start(ctx, command, title, stdout)
	if err != nil {
		return err
	}
	return process.Wait()
}

// LookPath finds a program on the PATH that the runner passes on.
func (r *Runner) LookPath(name string) (string, error) {
	return lookPath(name, "", r.env.vars)
}

// lookPath skips relative entries of PATH, through which a checkout could stand in for a program.
func lookPath(name, dir string, vars []string) (string, error) {
	if filepath.Base(name) != name {
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		path, err := filepath.Abs(name)
		if err != nil {
			return "", err
		}
		return exec.LookPath(path)
	}
	for _, folder := range filepath.SplitList(lookup(vars, "PATH")) {
		if !filepath.IsAbs(folder) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s: %w", name, exec.ErrNotFound)
}

// String returns the command as one would type it into a POSIX shell.
func (c Command) String() string {
	words := slices.Clone(c.Args)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\r\n!\"#$&'()*;<>?[\\]^`{|}~") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
