package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// gracePeriod is how long a program has to end by itself once asked, and how long children
// that outlive it may hold its output open.
const gracePeriod = 2 * time.Second

var errStopped = errors.New("stopped")

// Error is a program that failed, ran out of time, was cancelled or could not start.
// Its text holds nothing that the program printed, so it may be published.
type Error struct {
	// Command is the program with its arguments, or for a script the name of its step.
	Command string
	// Tail is the end of the output, for parsing. It may hold secrets, so only the log may show it.
	Tail string
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %v", e.Command, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// Process is a program that is running.
type Process struct {
	// Stdout is the standard output of a program from Start. It ends once Wait has its result.
	// A program blocks once it has written a pipe's worth that nobody reads.
	Stdout io.Reader

	stop context.CancelCauseFunc
	done chan struct{}
	err  error
}

// Start starts a program that serves until Stop, such as a plugin. Its standard error goes to the log.
func (r *Runner) Start(ctx context.Context, command Command) (*Process, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, &Error{Command: command.String(), Err: err}
	}
	process, err := r.start(ctx, command, command.String(), writer)
	if err != nil {
		reader.Close()
		writer.Close()
		return nil, err
	}
	process.Stdout = reader
	go func() {
		<-process.done
		writer.Close()
	}()
	return process, nil
}

// Wait waits until the program and its children have ended. A failure is an *Error.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Stop ends the program and its children. It returns an *Error only if the program had
// failed before, and may be called more than once.
func (p *Process) Stop() error {
	p.stop(errStopped)
	err := p.Wait()
	if pipe, ok := p.Stdout.(io.Closer); ok {
		pipe.Close()
	}
	if errors.Is(err, errStopped) {
		return nil
	}
	return err
}

// start sends standard output to the log when stdout is nil.
func (r *Runner) start(ctx context.Context, command Command, title string, stdout io.Writer) (*Process, error) {
	output := &transcript{log: r.log, title: title}
	failure := func(err error) error {
		return &Error{Command: title, Tail: output.tail(), Err: err}
	}
	if len(command.Args) == 0 {
		return nil, failure(errors.New("no program was named"))
	}
	vars := r.env.with(command.Env)
	path, err := lookPath(command.Args[0], command.Dir, vars)
	if err != nil {
		return nil, failure(err)
	}

	ctx, stop := context.WithCancelCause(ctx)
	limit := time.AfterFunc(r.timeout, func() {
		stop(fmt.Errorf("still running after %s, the time limit (commands.timeout): %w", r.timeout, context.DeadlineExceeded))
	})
	cmd := exec.CommandContext(ctx, path, command.Args[1:]...)
	cmd.Dir, cmd.Env = command.Dir, vars
	cmd.Stdout, cmd.Stderr = stdout, output
	cmd.WaitDelay = gracePeriod
	if stdout == nil {
		cmd.Stdout = output
		output.open()
	}
	finish := func(err error) error {
		defer stop(nil)
		limit.Stop()
		output.close()
		switch {
		case err == nil || errors.Is(err, exec.ErrWaitDelay):
			return nil
		case ctx.Err() != nil:
			return failure(context.Cause(ctx))
		default:
			return failure(err)
		}
	}

	killGroup, err := startGroup(cmd)
	if err != nil {
		return nil, finish(err)
	}
	process := &Process{stop: stop, done: make(chan struct{})}
	go func() {
		defer close(process.done)
		err := cmd.Wait()
		killGroup()
		process.err = finish(err)
	}()
	return process, nil
}
