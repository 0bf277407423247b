package action

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

// Outputs is what a step came to.
type Outputs command.Outcome

// Values returns every output by its name. broken-lines is a sum, and the others with a single
// value describe the most important result.
func (o Outputs) Values() map[string]string {
	var main pullreq.Result
	if len(o.Results) > 0 {
		main = slices.MaxFunc(o.Results, func(a, b pullreq.Result) int { return slices.Compare(importance(a), importance(b)) })
	}
	brokenLines := 0
	for _, result := range o.Results {
		brokenLines += result.BrokenLines
	}
	number := ""
	if main.Number != 0 {
		number = strconv.Itoa(main.Number)
	}
	// Strings and numbers always encode.
	results, _ := json.Marshal(append([]pullreq.Result{}, o.Results...))
	return map[string]string{
		"operation":           string(cmp.Or(main.Operation, pullreq.None)),
		"pull-request-number": number,
		"pull-request-url":    main.URL,
		"branch":              main.Branch,
		"old-version":         main.OldVersion,
		"new-version":         main.NewVersion,
		"breaking":            strconv.FormatBool(main.Breaking > 0),
		"broken-lines":        strconv.Itoa(brokenLines),
		"bump":                cmp.Or(main.Bump, string(summarize.BumpNone)),
		"report":              o.Report,
		"plan":                o.Plan,
		"pending":             strconv.FormatBool(o.Pending),
		"matrix":              o.Matrix,
		"results":             string(results),
	}
}

// importance ranks a written pull request first, then a breaking change, then the larger bump.
func importance(r pullreq.Result) []int {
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
			problems = append(problems, fault.Failed("the output %s has a line break, so it was not set", name).Hint("check the inputs and the folder names for line breaks"))
		} else if err := recoverAsError(func() { runner.SetOutput(name, values[name]) }); err != nil {
			return fault.Failed("cannot set the outputs: %w", err).Hint("GITHUB_OUTPUT must name a file that can be written")
		}
	}
	return errors.Join(problems...)
}

// AddProgramToPath puts this program's folder on the PATH of the job's later steps.
func AddProgramToPath(getenv func(string) string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	if err := recoverAsError(func() { githubactions.New(githubactions.WithGetenv(getenv)).AddPath(filepath.Dir(program)) }); err != nil {
		return fault.Failed("cannot add to the job's PATH: %w", err).Hint("GITHUB_PATH must name a file that can be written")
	}
	return nil
}

// recoverAsError calls go-githubactions, which panics when it cannot write.
func recoverAsError(call func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	call()
	return nil
}
