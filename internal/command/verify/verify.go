// Package verify is the command that checks each SDK against its pinned schema.
package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

// Options are the command's flags.
type Options struct{ Scope command.Scope }

// Run verifies the packages of the working tree. An SDK that does not match trips the gate.
func Run(ctx context.Context, env command.Env, opts Options) error {
	tree, scope, err := opts.Scope.Open(ctx, env)
	if err != nil {
		return err
	}
	local, err := command.NewLocalBot(ctx, env)
	if err != nil {
		return err
	}
	verdicts, err := local.Verify(ctx, tree.Top, tree, scope)
	var stale []string
	for _, verdict := range verdicts {
		if len(verdict.Differences) == 0 {
			env.Print(fmt.Sprintf("%s: %s matches its schema.\n", verdict.Package, verdict.SDK))
			continue
		}
		stale = append(stale, verdict.Package)
		env.Print(fmt.Sprintf("%s: %s does not match its schema. Regenerating it would change:\n", verdict.Package, verdict.SDK))
		for _, change := range verdict.Differences {
			env.Print("  " + describeDifference(change) + "\n")
		}
	}
	if len(stale) == 0 {
		return err
	}
	return errors.Join(err, fault.Gate("the SDK is not what the schema says: %s", strings.Join(stale, ", ")).
		Hint("regenerate it; where .gitignore covers its folder, commit new files with `git add --force`"))
}

func describeDifference(change summarize.Change) string {
	parts := slices.DeleteFunc([]string{change.Module, change.Owner, change.Member}, func(part string) bool { return part == "" })
	line := change.Rule + ": " + strings.Join(parts, ".")
	if change.Before != "" && change.After != "" {
		line += fmt.Sprintf(", %s → %s", change.Before, change.After)
	}
	return line + " (" + change.File + ")"
}
