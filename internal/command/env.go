// Package command is what the commands share. Each command is a package below it, with its own
// Options and a function Run. Package cli fills those from flags and the environment.
package command

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/summarize"
)

// Env is what the process gives a command.
type Env struct {
	// Dir is the folder that relative paths start from, "" for the current one.
	Dir     string
	Environ []string
	GitHub  GitHub
	// Results go to Stdout, in colour if Color is set. Progress goes to Log.
	Stdout, Stderr io.Writer
	Color          bool
	Log            progress.Log
	// TempDir takes the files that later steps of a workflow may read.
	TempDir string
	// AddSummary appends to the workflow's step summary, if there is one. render gets a limit in bytes.
	AddSummary func(render func(limit int) string)
	// Annotate marks a line of the repository in the Action's run. Elsewhere it does nothing.
	Annotate func(Annotation)
}

// Annotation is a remark that GitHub shows at a line, also in a pull request's diff.
type Annotation struct {
	// IsError chooses between an error and a warning.
	IsError bool
	// File is a slash path from the repository's top.
	File           string
	Line, Column   int
	Title, Message string
}

// Outcome is what a command came to, for the Action's outputs.
type Outcome struct {
	Results []pullreq.Result
	// Report and Plan are the paths of the files that were written, and Matrix is JSON.
	Report, Plan, Matrix string
	// Pending is whether an unpublished plan would write something, or a check found a package behind.
	Pending bool
}

// Getenv returns a variable of Environ, where the last entry of a name wins.
func (env Env) Getenv(name string) string {
	for _, entry := range slices.Backward(env.Environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// In returns the Env of a command that was started in dir.
func (env Env) In(dir string) Env {
	env.Dir = env.Path(dir)
	return env
}

// Path resolves a path from the command line.
func (env Env) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(env.Dir, name)
}

// ResultOf returns what a report says about a package, where no pull request is written. report may be nil.
func ResultOf(pkg string, report *summarize.Report) pullreq.Result {
	result := pullreq.Result{Package: pkg, Operation: pullreq.None}
	if report == nil {
		return result
	}
	result.Bump, result.Breaking = string(report.Bump), report.Count(summarize.LevelBreaking)
	if report.Impact != nil {
		result.BrokenLines = report.Impact.BrokenLines
	}
	return result
}
