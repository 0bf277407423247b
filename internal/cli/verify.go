package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

func (a *app) verifyCommand() *cobra.Command {
	var flags scopeFlags
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check that each SDK matches its pinned schema",
		Long: `Run each package's committed or pinned schema through the embedded generator, and exit with 3
when the API of the SDK in the working tree is another. A different spelling by another
generator, and the requirements that go with it, pass.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.verify(cmd.Context(), flags) },
	}
	flags.addTo(cmd)
	return cmd
}

func (a *app) verify(ctx context.Context, flags scopeFlags) error {
	tree, scope, err := a.scope(ctx, flags)
	if err != nil {
		return err
	}
	client, err := a.reader(ctx)
	if err != nil {
		return err
	}
	verdicts, err := a.bot(client).Verify(ctx, tree.top, tree, scope)
	var stale []string
	for _, verdict := range verdicts {
		if len(verdict.Differences) == 0 {
			a.print(fmt.Sprintf("%s: %s matches its schema.\n", verdict.Package, verdict.SDK))
			continue
		}
		stale = append(stale, verdict.Package)
		a.print(fmt.Sprintf("%s: %s does not match its schema. Regenerating it would change:\n", verdict.Package, verdict.SDK))
		for _, change := range verdict.Differences {
			a.print("  " + describeDifference(change) + "\n")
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
