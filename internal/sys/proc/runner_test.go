//go:build unix

package proc_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// recorder writes down what is logged, with each section in brackets.
type recorder struct {
	progress.Log
	mu   sync.Mutex
	text strings.Builder
}

func (r *recorder) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(p)
}

func (r *recorder) Warnf(format string, args ...any) {
	fmt.Fprintf(r, "warning: "+format+"\n", args...)
}

func (r *recorder) Output(title string) io.WriteCloser {
	fmt.Fprintf(r, "[%s\n", title)
	return r
}

func (r *recorder) Close() error {
	_, err := fmt.Fprint(r, "]")
	return err
}

func newRunner(opts proc.Options) (*proc.Runner, *recorder) {
	log := &recorder{Log: progress.Discard}
	opts.Log = log
	opts.Environ = append(opts.Environ, "PATH="+os.Getenv("PATH"))
	return proc.NewRunner(opts), log
}

func sh(script string) proc.Command { return proc.Command{Args: []string{"sh", "-c", script}} }

func failure(t *testing.T, err error) *proc.Error {
	t.Helper()
	failed, ok := errors.AsType[*proc.Error](err)
	if !ok {
		t.Fatalf("got %v, want a *proc.Error", err)
	}
	return failed
}

func TestOutputGoesToOneSection(t *testing.T) {
	runner, log := newRunner(proc.Options{})
	if err := runner.Run(t.Context(), sh("echo out; echo err >&2")); err != nil {
		t.Fatal(err)
	}
	if got, want := log.text.String(), "[sh -c 'echo out; echo err >&2'\nout\nerr\n]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProgramsSeeOnlyTheAllowedEnvironment(t *testing.T) {
	t.Setenv("LANG", "from-the-process")
	runner, log := newRunner(proc.Options{
		Environ: []string{"GITHUB_TOKEN=the-token", "COPY=the-token", "OTHER=1", "WANTED=2"},
		Allow:   []string{"WANTED", "COPY"},
	})
	command := sh(`echo "$LANG,$GITHUB_TOKEN,$COPY,$OTHER,$WANTED,$EXTRA"`)
	command.Env = []string{"EXTRA=3"}
	got, err := runner.Output(t.Context(), command)
	if err != nil || string(got) != ",,,,2,3\n" {
		t.Errorf("got %q, %v", got, err)
	}
	if text := log.text.String(); !strings.HasPrefix(text, "warning: COPY is not passed on") || strings.Contains(text, "[") {
		t.Errorf("log: %q", text)
	}
}

func TestAFailuresTextHasNeitherTheScriptNorItsOutput(t *testing.T) {
	runner, log := newRunner(proc.Options{})
	dir := t.TempDir()
	script := `seq 99999; printf '\033[31m%s\033[0m\r\n' hunter2; (exit 7); echo unreachable`
	failed := failure(t, runner.Shell(t.Context(), "commands.after", dir, script))

	if failed.Error() != "commands.after: exit status 7" {
		t.Errorf("got %q", failed)
	}
	if !strings.HasSuffix(failed.Tail, "\n99999\nhunter2") || len(failed.Tail) > 100_000 {
		t.Errorf("the tail has %d bytes", len(failed.Tail))
	}
	if !strings.HasPrefix(log.text.String(), "["+script+"\n1\n2\n") {
		t.Errorf("the log starts with %.200q", log.text.String())
	}
}

func TestProgramsAreFoundOnTheRunnersPath(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "tool"), []byte("#!/bin/sh\necho \"$1\"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	runner := proc.NewRunner(proc.Options{Environ: []string{"PATH=.:"}})
	for _, name := range []string{"tool", "sh"} {
		if err := runner.Run(t.Context(), proc.Command{Args: []string{name}}); !errors.Is(err, exec.ErrNotFound) {
			t.Errorf("%s: got %v, want not found", name, err)
		}
	}
	for _, command := range []proc.Command{
		{Args: []string{"tool", "$(id); *"}, Env: []string{"PATH=" + dir}},
		{Args: []string{"./tool", "$(id); *"}, Dir: dir},
	} {
		if got, err := runner.Output(t.Context(), command); err != nil || string(got) != "$(id); *\n" {
			t.Errorf("%s: got %q, %v", command, got, err)
		}
	}
}

// watchChild returns a script that leaves a child running which ignores SIGTERM, a channel that
// closes once that child is up, and one that closes once it is gone.
func watchChild(t *testing.T) (script string, up, gone chan struct{}) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	up, gone = make(chan struct{}), make(chan struct{})
	go func() {
		if pipe, err := os.Open(fifo); err == nil {
			defer pipe.Close()
			close(up)
			_, _ = io.Copy(io.Discard, pipe)
			close(gone)
		}
	}()
	return fmt.Sprintf("exec 3>'%s'; trap '' TERM; sleep 120 & trap - TERM; ", fifo), up, gone
}

func TestChildrenEndWithTheProgram(t *testing.T) {
	for name, test := range map[string]struct {
		then    string
		timeout time.Duration
		cancel  bool
		want    string
	}{
		"success":    {then: "true", want: "<nil>"},
		"failure":    {then: "exit 3", want: "exit status 3"},
		"cancel":     {then: "wait", cancel: true, want: "context canceled"},
		"time limit": {then: "wait", timeout: 3 * time.Second, want: "still running after 3s"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script, up, gone := watchChild(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			if test.cancel {
				go func() { <-up; cancel() }()
			}
			runner, _ := newRunner(proc.Options{Timeout: test.timeout})
			if err := runner.Run(ctx, sh(script+test.then)); !strings.Contains(fmt.Sprint(err), test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
			select {
			case <-gone:
			case <-time.After(time.Minute):
				t.Error("the child is still running")
			}
		})
	}
}

func TestStartAndStop(t *testing.T) {
	runner, _ := newRunner(proc.Options{})
	process, err := runner.Start(t.Context(), sh("echo 4711; exec sleep 120"))
	if err != nil {
		t.Fatal(err)
	}
	if port, err := bufio.NewReader(process.Stdout).ReadString('\n'); port != "4711\n" {
		t.Errorf("got %q, %v", port, err)
	}
	if err := errors.Join(process.Stop(), process.Stop()); err != nil {
		t.Error(err)
	}
}

func TestStopReportsAnEarlierCrash(t *testing.T) {
	runner, _ := newRunner(proc.Options{})
	process, err := runner.Start(t.Context(), sh("echo no such provider >&2; exit 2"))
	if err != nil {
		t.Fatal(err)
	}
	// A caller learns of the crash from the end of the output, and stops the process at once.
	if _, err := io.ReadAll(process.Stdout); err != nil {
		t.Fatal(err)
	}
	if failed := failure(t, process.Stop()); failed.Tail != "no such provider" {
		t.Errorf("got %+v", failed)
	}
}
