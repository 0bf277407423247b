package bot

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// Verdict says whether a package's SDK matches its pinned schema.
type Verdict struct {
	Package, SDK string
	// Differences are what regenerating would change in the API. A matching SDK has none.
	Differences []summarize.Change
}

// Verify runs each package's pinned schema through the embedded generator, outside the working tree.
func (b *Bot) Verify(ctx context.Context, root string, tree project.Tree, scope Scope) ([]Verdict, error) {
	var verdicts []Verdict
	err := b.each(ctx, tree, scope, func(pkg project.Package, _ config.Config) error {
		differences, err := b.verify(ctx, root, pkg)
		if err == nil {
			verdicts = append(verdicts, Verdict{Package: pkg.ID(), SDK: pkg.SDK, Differences: differences})
		}
		return err
	})
	return verdicts, err
}

func (b *Bot) verify(ctx context.Context, root string, pkg project.Package) ([]summarize.Change, error) {
	committed, err := readSDK(root, pkg)
	if err != nil {
		return nil, err
	}
	if len(committed) == 0 {
		return nil, fault.Gate("there is no SDK in %s", pkg.SDK).Hint("generate it with `sdkregen run --local`")
	}
	schema, err := pkg.Driver.Schema(ctx, b.workspace(root, pkg), upstream.Release{})
	if err != nil {
		return nil, err
	}
	// Generating over a copy keeps hand-written modules, which would otherwise count as differences.
	fresh, err := os.MkdirTemp("", "sdkregen-verify-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(fresh)
	if err := os.CopyFS(fresh, committed.FS()); err != nil {
		return nil, err
	}
	task := b.Log.Start("Verifying " + pkg.ID())
	defer task.Finish()
	schema.Options.Progress = task.Update
	if _, err := regen.Update(ctx, fresh, schema.Data, schema.Options); err != nil {
		return nil, err
	}
	report, err := summarize.Compare(committed.FS(), os.DirFS(fresh), summarize.Options{})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(report.Changes, isRequirement), nil
}

// isRequirement reports whether a finding is about what the SDK needs, which the generator sets.
func isRequirement(change summarize.Change) bool {
	return strings.HasPrefix(change.Rule, "dependency-") || strings.HasPrefix(change.Rule, "python-version-")
}
