// Package cli is the command line: flags, the environment and exit codes. The commands are in
// package command and below it.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/sdkregen/sdkregen/internal/cli/preinit"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/memory"
)

// Every package that this one imports has been initialised by now.
func init() { preinit.RestoreEnvironment() }

// Process is what a run gets from the operating system.
type Process struct {
	Args    []string
	Environ []string
	// Dir is the folder that relative paths start from, "" for the current one.
	Dir            string
	Stdout, Stderr io.Writer
	// Sleep, if set, replaces the waits between requests to GitHub.
	Sleep func(context.Context, time.Duration) error
}

// Main runs sdkregen as the current process and returns its exit code.
func Main() int {
	memory.HeedAddressLimit(func(err error) {
		fmt.Fprintln(os.Stderr, "error:", fault.Failed("%w", err).Hint("raise it with ulimit -v"))
		os.Exit(int(fault.RunFailed))
	})
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup, the run is meant to outlive its terminal.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	// The first signal asks for a clean end. A second one ends the process at once.
	context.AfterFunc(ctx, stop)
	return Run(ctx, Process{Args: os.Args[1:], Environ: os.Environ(), Stdout: os.Stdout, Stderr: os.Stderr})
}

// Run runs one command and returns its exit code.
func Run(ctx context.Context, process Process) int {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	env := newEnv(process)
	console, stdout := env.Log, &checkedWriter{out: process.Stdout}
	env.Stdout = stdout
	err := execute(ctx, env, process.Args)
	if stdout.err == nil {
		return exit(ctx, env.Log, err)
	}
	if err != nil && !strings.Contains(err.Error(), stdout.err.Error()) {
		exit(ctx, env.Log, err)
	}
	// The Action's log is on stdout too, so this goes to the console.
	return exit(ctx, console, fault.Failed("cannot write the result: %w", stdout.err).Hint("free some space, or send it elsewhere"))
}
