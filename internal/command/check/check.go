// Package check is the command that says which packages are behind their upstream.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/matrix"
	"github.com/sdkregen/sdkregen/internal/pullreq"
)

// Options are the command's flags.
type Options struct {
	Scope   command.Scope
	Format  string
	MaxJobs int
}

// Run prints the state of each package in the working tree. One's failure does not hide the others.
func Run(ctx context.Context, env command.Env, opts Options) (command.Outcome, error) {
	tree, scope, err := opts.Scope.Open(ctx, env)
	if err != nil {
		return command.Outcome{}, err
	}
	local, err := command.NewLocalBot(ctx, env)
	if err != nil {
		return command.Outcome{}, err
	}
	statuses, err := local.Check(ctx, tree, scope)
	outcome := outcomeOf(statuses, opts.MaxJobs)
	switch {
	case err != nil && len(statuses) == 0:
	case opts.Format == "json":
		err = errors.Join(err, env.PrintJSON(map[string]any{"format_version": 1, "packages": statuses}))
	case opts.Format == "matrix":
		env.Print(outcome.Matrix + "\n")
	default:
		env.Print(statusTable(statuses))
	}
	return outcome, err
}

func outcomeOf(statuses []bot.Status, maxJobs int) command.Outcome {
	var results []pullreq.Result
	var behind []string
	for _, status := range statuses {
		result := pullreq.Result{Package: status.Package, Operation: pullreq.None, OldVersion: status.Current}
		if status.Behind {
			behind, result.NewVersion = append(behind, status.Package), status.Latest
		}
		results = append(results, result)
	}
	return command.Outcome{Results: results, Pending: len(behind) > 0, Matrix: matrix.Packages(behind, maxJobs).String()}
}

func statusTable(statuses []bot.Status) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PACKAGE\tUPSTREAM\tCURRENT\tLATEST\tSTATE")
	for _, s := range statuses {
		state := "up to date"
		if s.Behind {
			state = "behind"
		}
		if s.NewMajor != "" {
			state += "; " + s.NewMajor + " needs allow-major"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", s.Package, s.Upstream, cmp.Or(s.Current, "-"), cmp.Or(s.Latest, "-"), state)
	}
	_ = table.Flush()
	return text.String()
}
