package action

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

// Outputs is what a step came to.
type Outputs struct {
	Results []pullreq.Result
	// Report and Plan are paths, and Matrix is JSON.
	Report, Plan, Matrix string
	// Pending is whether a plan that was not published would write something, or a check found a package behind.
	Pending bool
}

// Values returns every output by its name. Those with a single value describe the weightiest result.
func (o Outputs) Values() map[string]string {
	var first pullreq.Result
	if len(o.Results) > 0 {
		first = slices.MaxFunc(o.Results, func(a, b pullreq.Result) int { return slices.Compare(weight(a), weight(b)) })
	}
	number := ""
	if first.Number != 0 {
		number = strconv.Itoa(first.Number)
	}
	// Strings and numbers always encode.
	results, _ := json.Marshal(append([]pullreq.Result{}, o.Results...))
	return map[string]string{
		"operation":           string(cmp.Or(first.Operation, pullreq.None)),
		"pull-request-number": number,
		"pull-request-url":    first.URL,
		"branch":              first.Branch,
		"old-version":         first.OldVersion,
		"new-version":         first.NewVersion,
		"breaking":            strconv.FormatBool(first.Breaking > 0),
		"bump":                cmp.Or(first.Bump, string(summarize.BumpNone)),
		"report":              o.Report,
		"plan":                o.Plan,
		"pending":             strconv.FormatBool(o.Pending),
		"matrix":              o.Matrix,
		"results":             string(results),
	}
}

func weight(r pullreq.Result) []int {
	operation := map[pullreq.Operation]int{pullreq.Closed: 1, pullreq.Updated: 2, pullreq.Created: 2}[r.Operation]
	bump := slices.Index([]summarize.Bump{summarize.BumpPatch, summarize.BumpMinor, summarize.BumpMajor}, summarize.Bump(r.Bump))
	return []int{operation, min(r.Breaking, 1), bump, min(r.Number, 1), min(len(r.NewVersion), 1)}
}

// Set hands the outputs to the runner, where there is one.
func (o Outputs) Set(getenv func(string) string) error {
	if getenv("GITHUB_OUTPUT") == "" {
		return nil
	}
	runner, values := githubactions.New(githubactions.WithGetenv(getenv)), o.Values()
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(values)) {
		// The library ends each value with the same line, so a value with lines could set other outputs.
		if strings.ContainsAny(values[name], "\r\n") {
			problems = append(problems, fault.Failed("the output %s has a line break, so it was not set", name))
		} else if err := guarded(func() { runner.SetOutput(name, values[name]) }); err != nil {
			return fault.Failed("cannot set the outputs: %w", err).Hint("GITHUB_OUTPUT must name a file that can be written")
		}
	}
	return errors.Join(problems...)
}

// AddPath puts a folder on the PATH of the job's later steps.
func AddPath(getenv func(string) string, folder string) error {
	if err := guarded(func() { githubactions.New(githubactions.WithGetenv(getenv)).AddPath(folder) }); err != nil {
		return fault.Failed("cannot add to the job's PATH: %w", err).Hint("GITHUB_PATH must name a file that can be written")
	}
	return nil
}

// guarded calls go-githubactions, which panics when it cannot write.
func guarded(call func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	call()
	return nil
}
