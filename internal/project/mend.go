package project

import "strings"

// Mend is an edit of the repository's own source that an upgrade needed. Each is a commit of its own.
type Mend struct {
	// Message is the commit's.
	Message string
	// Summary is a sentence of safe Markdown for the pull request.
	Summary string
	Edits   []Edit
	// AddsAPI is whether the mend chooses a public name, which a person must approve.
	AddsAPI bool
}

// Edit is a file's content on both sides of one mend.
type Edit struct {
	// File is a slash path from the repository's top.
	File          string
	Before, After []byte
}

// Need is an edit that only a person can make. Its text is plain, and holds only our own words and
// names of a known form, never a program's output.
type Need struct {
	// File is a slash path from the repository's top.
	File string
	Text string
}

// BuildError is a Driver's answer when the pin has moved but the build failed. The checkout then
// holds the moved pin and the mends, and nothing that the build wrote.
type BuildError struct {
	// Step is what failed, such as make tfgen. It may be published.
	Step string
	// Needs is empty where the output shows no known cause.
	Needs []Need
	// Outcome has the mends and the notices so far.
	Outcome Outcome
	Err     error
}

func (e *BuildError) Error() string {
	lines := []string{e.Err.Error()}
	for _, need := range e.Needs {
		lines = append(lines, need.File+": "+need.Text)
	}
	return strings.Join(lines, "\n    ")
}

func (e *BuildError) Unwrap() error { return e.Err }
