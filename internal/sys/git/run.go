// Package git runs the git program. It never prompts, runs no hook, and keeps tokens out of
// arguments, URLs and files.
package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Repo is a git directory that commands run in.
type Repo struct {
	// dir is where commands start: a checkout's top, or the bare directory itself.
	dir      string
	environ  []string
	settings []setting
	remote   Remote
	// wholeHistory is set once a scratch repository is no longer shallow.
	wholeHistory bool
}

type setting struct{ key, value string }

// Error is a git command that failed.
type Error struct {
	Subcommand string
	ExitCode   int
	Stderr     string
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s: %s", e.Subcommand, strings.ReplaceAll(redact(e.Stderr), "\n", "\n    "))
}

func exitedWith(err error, code int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.ExitCode == code
}

// call is one git command.
type call struct {
	args  []string
	stdin io.Reader
	env   []string
	dir   string
	// anonymous withholds credentials, from commands that read what a provider's code wrote.
	anonymous bool
}

func (c call) subcommand() string {
	if c.args[0] == "-c" {
		return c.args[2]
	}
	return c.args[0]
}

// text runs git and returns its output without the last line end.
func (r *Repo) text(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, call{args: args})
	return strings.TrimSuffix(string(out), "\n"), err
}

// run returns the output even when the command fails.
func (r *Repo) run(ctx context.Context, c call) ([]byte, error) {
	cmd, err := r.command(ctx, c)
	if err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err = cmd.Run()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = &Error{Subcommand: c.subcommand(), ExitCode: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	}
	return stdout.Bytes(), err
}

func (r *Repo) command(ctx context.Context, c call) (*exec.Cmd, error) {
	cmd := exec.CommandContext(ctx, "git", c.args...)
	if cmd.Err != nil {
		return nil, fault.Failed("git was not found on PATH").Hint("install git 2.38 or later")
	}
	settings := slices.Concat(baseSettings, r.settings)
	if !c.anonymous {
		credentials, err := r.remote.credentials(ctx)
		if err != nil {
			return nil, err
		}
		settings = append(settings, credentials...)
	}
	cmd.Dir = cmp.Or(c.dir, r.dir)
	cmd.Env = append(environment(r.environ, settings), c.env...)
	cmd.Stdin = c.stdin
	cmd.WaitDelay = 2 * time.Second
	detach(cmd)
	return cmd, nil
}

var baseSettings = []setting{
	{"core.hooksPath", "/dev/null"},
	{"core.fsmonitor", "false"},
	{"gc.auto", "0"},
	{"maintenance.auto", "false"},
	{"protocol.version", "2"},
	{"i18n.commitEncoding", "UTF-8"},
	{"i18n.logOutputEncoding", "UTF-8"},
	{"log.showSignature", "false"},
	// A stalled transfer ends instead of holding the job until its time limit.
	{"http.lowSpeedLimit", "1"},
	{"http.lowSpeedTime", "120"},
}

// environment passes settings as variables, which unlike arguments other users cannot see.
func environment(environ []string, settings []setting) []string {
	var env []string
	count := 0
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case name == "GIT_CONFIG_COUNT":
			count, _ = strconv.Atoi(value)
		case !isWithheld(name):
			env = append(env, entry)
		}
	}
	for _, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	return append(env,
		"GIT_CONFIG_COUNT="+strconv.Itoa(count),
		"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never",
		"GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_REPLACE_OBJECTS=1", "GIT_LFS_SKIP_SMUDGE=1",
		// A new repository has to match GitHub's object ids, and its HEAD is written as a plain file.
		"GIT_DEFAULT_HASH=sha1", "GIT_DEFAULT_REF_FORMAT=files",
		"LC_ALL=C",
	)
}

// isWithheld reports whether a variable would point git at another repository, or holds a secret.
func isWithheld(name string) bool {
	switch name {
	case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
		"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE", "GIT_PREFIX", "GIT_TRACE_REDACT",
		"GITHUB_TOKEN", "GH_TOKEN", "SDKREGEN_APP_KEY", "SDKREGEN_UPSTREAM_TOKEN":
		return true
	}
	return strings.HasPrefix(name, "INPUT_") || strings.HasPrefix(name, "ACTIONS_")
}

// records splits output whose items each end in a NUL.
func records(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

// nulTerminated is the input that records would split into items.
func nulTerminated(items []string) io.Reader {
	var text strings.Builder
	for _, item := range items {
		text.WriteString(item + "\x00")
	}
	return strings.NewReader(text.String())
}
