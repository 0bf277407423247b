// Package preinit shields the program from what Pulumi's packages do in their init functions.
// It imports only syscall, so Go initialises it before os and all that depends on os.
package preinit

import "syscall"

var variables = []struct {
	name, duringInit string
	original         string
	wasSet           bool
}{
	// Bubble Tea asks the terminal for its colours unless TERM is dumb. That swallows what the user
	// has typed ahead, and waits 5 seconds on a terminal that never answers.
	{name: "TERM", duringInit: "dumb"},
	// Pulumi panics on a malformed value. Package plugin reads the variable itself, when it downloads.
	{name: "PULUMI_PLUGIN_DOWNLOAD_URL_OVERRIDES", duringInit: ""},
}

func init() {
	for i := range variables {
		v := &variables[i]
		v.original, v.wasSet = syscall.Getenv(v.name)
		_ = syscall.Setenv(v.name, v.duringInit)
	}
}

// RestoreEnvironment gives the variables back the values that the process started with.
func RestoreEnvironment() {
	for _, v := range variables {
		if v.wasSet {
			_ = syscall.Setenv(v.name, v.original)
		} else {
			_ = syscall.Unsetenv(v.name)
		}
	}
}
