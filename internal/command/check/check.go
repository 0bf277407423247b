// Package check is the command that says which SDKs are behind their upstream or their index.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/inventory"
	"github.com/sdkregen/sdkregen/internal/command/matrix"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/pullreq"
)

// Options are the command's flags.
type Options struct {
	Scope   command.Scope
	Format  string
	MaxJobs int
	// ForJobs is set where the result decides which upgrades to run. Those need no index, so one
	// that cannot be reached must not stop them.
	ForJobs bool
}

// indexStatus says how far an SDK from an index is behind.
type indexStatus struct {
	Package string `json:"package"`
	// File states the version. With Range it gives only that, and Current is the highest release in it.
	File    string `json:"file"`
	Range   string `json:"range,omitempty"`
	Current string `json:"current"`
	Latest  string `json:"latest"`
	Behind  bool   `json:"behind"`
}

// Run prints the state of each SDK in the working tree. One's failure does not hide the others.
func Run(ctx context.Context, env command.Env, opts Options) (command.Outcome, error) {
	tree, scope, err := opts.Scope.Open(ctx, env)
	if err != nil {
		return command.Outcome{}, err
	}
	local, err := command.NewLocalBot(ctx, env)
	if err != nil {
		return command.Outcome{}, err
	}
	found, err := inventory.Take(ctx, env, tree, scope, opts.ForJobs || opts.Format == "matrix")
	statuses, indexed := []bot.Status{}, []indexStatus{}
	var jobs []string
	for _, pkg := range found.Generated {
		pins, pinErr := scope.Pins(found.Generated, pkg)
		var behind []string
		for _, pin := range pins {
			status, statusErr := local.Status(ctx, pkg, pin)
			if statusErr != nil {
				pinErr = errors.Join(pinErr, statusErr)
				continue
			}
			statuses = append(statuses, status)
			if status.Behind {
				behind = append(behind, status.Package)
			}
		}
		if pinErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", pkg.ID(), pinErr))
		}
		// The provider's pin comes first, and its name stands for the others too. A second job would repeat their work.
		jobs = append(jobs, behind[:min(1, len(behind))]...)
	}
	for _, sdk := range found.Indexed {
		indexed = append(indexed, statusOf(sdk))
	}

	outcome := outcomeOf(statuses, jobs, opts.MaxJobs)
	switch {
	case err != nil && len(statuses)+len(indexed) == 0:
	case opts.Format == "json":
		err = errors.Join(err, command.WriteJSON(env.Stdout, map[string]any{"format_version": 1, "packages": statuses, "index_packages": indexed}))
	case opts.Format == "matrix":
		env.Print(outcome.Matrix + "\n")
	default:
		env.Print(statusTable(statuses, indexed))
	}
	return outcome, err
}

func statusOf(sdk pydeps.SDK) indexStatus {
	status := indexStatus{Package: inventory.ID(sdk), File: sdk.File, Current: sdk.Current.Version, Latest: sdk.Latest.Version, Behind: len(sdk.Newer()) > 0}
	if sdk.FromRange {
		status.Range = cmp.Or(string(sdk.Range), "*")
	}
	return status
}

func outcomeOf(statuses []bot.Status, jobs []string, maxJobs int) command.Outcome {
	var results []pullreq.Result
	for _, status := range statuses {
		result := pullreq.Result{Package: status.Package, Operation: pullreq.None, OldVersion: status.Current}
		if status.Behind {
			result.NewVersion = status.Latest
		}
		results = append(results, result)
	}
	return command.Outcome{Results: results, Pending: len(jobs) > 0, Matrix: matrix.Packages(jobs, maxJobs).String()}
}

func statusTable(statuses []bot.Status, indexed []indexStatus) string {
	states := map[bool]string{false: "up to date", true: "behind"}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PACKAGE\tUPSTREAM\tCURRENT\tLATEST\tSTATE")
	for _, s := range statuses {
		state := states[s.Behind]
		if s.NewMajor != "" && s.Pin != "" {
			state += "; " + s.NewMajor + " is a new major version"
		} else if s.NewMajor != "" {
			state += "; " + s.NewMajor + " needs allow-major"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", s.Package, s.Upstream, cmp.Or(s.Current, "-"), cmp.Or(s.Latest, "-"), state)
	}
	for _, s := range indexed {
		state := states[s.Behind]
		if s.Range != "" {
			state += "; not pinned, so this is the highest that " + s.Range + " allows"
		}
		fmt.Fprintf(table, "%s\tindex (%s)\t%s\t%s\t%s\n", s.Package, s.File, s.Current, s.Latest, state)
	}
	_ = table.Flush()
	if slices.ContainsFunc(indexed, func(s indexStatus) bool { return s.Behind }) {
		text.WriteString("\n`sdkregen impact` says what the latest releases would break here.\n")
	}
	return text.String()
}
