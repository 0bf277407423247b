package summarize

import (
	"errors"

	"github.com/sdkregen/sdkregen/summarize/internal/archive"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// ErrInvalidInput matches, with [errors.Is], every error that is the fault of what was passed in:
// a damaged archive, a file past a limit, an unknown rule.
var ErrInvalidInput = errors.New("invalid input")

// inputError matches ErrInvalidInput and adds nothing to its cause's text.
type inputError struct{ cause error }

func (e inputError) Error() string { return e.cause.Error() }

func (e inputError) Unwrap() []error { return []error{e.cause, ErrInvalidInput} }

// classify marks the errors of this package's helpers that are the input's fault.
func classify(err error) error {
	_, inArchive := errors.AsType[*archive.Error](err)
	if inArchive || errors.Is(err, treediff.ErrTooLarge) || errors.Is(err, treediff.ErrBadName) {
		return inputError{err}
	}
	return err
}
