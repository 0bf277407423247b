// Package preinit keeps the program from asking the terminal for its colours at start-up.
//
// Pulumi's generator links Bubble Tea, whose init asks unless TERM is dumb. That swallows what the
// user has typed ahead, and waits 5 seconds on a terminal that never answers. This package imports
// only syscall, so Go initialises it before os and all that depends on os.
package preinit

import "syscall"

const variable = "TERM"

var term, wasSet = syscall.Getenv(variable)

func init() { _ = syscall.Setenv(variable, "dumb") }

// RestoreTerm gives TERM back the value that the process started with.
func RestoreTerm() {
	if wasSet {
		_ = syscall.Setenv(variable, term)
	} else {
		_ = syscall.Unsetenv(variable)
	}
}
