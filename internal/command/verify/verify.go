// Package verify is the command that checks each SDK against its pinned schema.
package verify

import (
	"context"
	"errors"
	"fmt"
	"path"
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
	var stale, broken, untidy []string
	for _, verdict := range verdicts {
		if len(verdict.Leftovers) > 0 {
			untidy = append(untidy, verdict.Package)
			env.Print(fmt.Sprintf("%s: a generator left these modules behind, and nothing exports them. Delete them:\n", verdict.Package))
		}
		for _, name := range verdict.Leftovers {
			env.Print("  " + path.Join(verdict.SDK, name) + "\n")
		}
		if len(verdict.ImportFaults) > 0 {
			broken = append(broken, verdict.Package)
			env.Print(fmt.Sprintf("%s: Python cannot import %s:\n", verdict.Package, verdict.SDK))
		}
		for _, found := range verdict.ImportFaults {
			env.Print("  " + found.String() + "\n")
		}
		if len(verdict.Differences) > 0 {
			stale = append(stale, verdict.Package)
			env.Print(fmt.Sprintf("%s: %s does not match its schema. Regenerating it would change:\n", verdict.Package, verdict.SDK))
		} else if len(verdict.ImportFaults)+len(verdict.Leftovers) == 0 {
			env.Print(fmt.Sprintf("%s: %s matches its schema.\n", verdict.Package, verdict.SDK))
		}
		for _, change := range verdict.Differences {
			env.Print("  " + describeDifference(change) + "\n")
		}
	}
	if len(untidy) > 0 {
		err = errors.Join(err, fault.Gate("the SDK of %s has modules that its schema no longer gives", strings.Join(untidy, ", ")).
			Hint("delete them with `git rm`; a generator that writes over the old SDK leaves them there"))
	}
	if len(broken) > 0 {
		err = errors.Join(err, fault.Gate("Python cannot import the SDK of %s", strings.Join(broken, ", ")).
			Hint("regenerate it; if the fault stays, it is in the schema or in a hand-written module"))
	}
	if len(stale) > 0 {
		err = errors.Join(err, fault.Gate("the SDK of %s does not match its schema", strings.Join(stale, ", ")).
			Hint("regenerate it; where .gitignore covers its folder, commit new files with `git add --force`"))
	}
	return err
}

func describeDifference(change summarize.Change) string {
	line := change.Rule + ": " + change.Name()
	if change.Before != "" && change.After != "" {
		line += fmt.Sprintf(", %s → %s", change.Before, change.After)
	}
	return line + " (" + change.File + ")"
}
