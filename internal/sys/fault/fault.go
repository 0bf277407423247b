// Package fault builds errors that know whose mistake they are and what to do next.
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Kind says why a run stopped. Its value is the process's exit code.
type Kind int

// The kinds of failure.
const (
	RunFailed   Kind = 1
	BadInput    Kind = 2
	GateTripped Kind = 3
)

const hintPrefix = "\n  hint: "

// Error is a failure with a kind. Its text gives the place and the cause, then the next step.
type Error struct {
	kind  Kind
	cause error
	hint  string
}

// Failed reports that the run could not finish. The format may use %w.
func Failed(format string, args ...any) *Error {
	return &Error{kind: RunFailed, cause: fmt.Errorf(format, args...)}
}

// Input reports bad usage, config or input. The format may use %w.
func Input(format string, args ...any) *Error {
	return &Error{kind: BadInput, cause: fmt.Errorf(format, args...)}
}

// Gate reports that a check the user asked for did not pass.
func Gate(format string, args ...any) *Error {
	return &Error{kind: GateTripped, cause: fmt.Errorf(format, args...)}
}

// Hint adds the next step, which is printed on a line of its own.
func (e *Error) Hint(format string, args ...any) *Error {
	return &Error{kind: e.kind, cause: e.cause, hint: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.hint == "" {
		return e.cause.Error()
	}
	return e.cause.Error() + hintPrefix + e.hint
}

func (e *Error) Unwrap() error { return e.cause }

// KindOf returns the kind of the outermost Error in err, and whether there is one.
func KindOf(err error) (Kind, bool) {
	if known, ok := errors.AsType[*Error](err); ok {
		return known.kind, true
	}
	return RunFailed, false
}

// HasHint reports whether err, or an error that it quotes, gives a next step.
func HasHint(err error) bool { return strings.Contains(err.Error(), hintPrefix) }
