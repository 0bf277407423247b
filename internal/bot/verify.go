package bot

import (
	"context"
	"maps"
	"path/filepath"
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
	// ImportFaults are why Python cannot import the SDK as it is, whether or not it matches.
	ImportFaults []summarize.ImportFault
}

// Verify runs each package's pinned schema through the embedded generator, outside the working tree.
func (b *Bot) Verify(ctx context.Context, root string, tree project.Tree, scope Scope) ([]Verdict, error) {
	var verdicts []Verdict
	err := b.forEachPackage(ctx, tree, scope, func(pkg project.Package, _ config.Config) error {
		verdict, err := b.verify(ctx, root, pkg)
		if err == nil {
			verdicts = append(verdicts, verdict)
		}
		return err
	})
	return verdicts, err
}

func (b *Bot) verify(ctx context.Context, root string, pkg project.Package) (Verdict, error) {
	committed, err := readSDK(root, pkg)
	if err != nil {
		return Verdict{}, err
	}
	if len(committed) == 0 {
		return Verdict{}, fault.Gate("there is no SDK in %s", pkg.SDK).Hint("generate it with `sdkregen run --local`")
	}
	schema, err := pkg.Driver.Schema(ctx, b.workspace(root, pkg), upstream.Release{})
	if err != nil {
		return Verdict{}, err
	}
	task := b.Log.Start("Verifying " + pkg.ID())
	defer task.Finish()
	schema.Options.Progress = task.Update
	prepared, err := regen.Prepare(ctx, filepath.Join(root, pkg.SDK), schema.Data, schema.Options)
	if err != nil {
		return Verdict{}, err
	}
	// Only what regenerating would change counts, so hand-written modules are the same on both sides.
	fresh := maps.Clone(committed)
	for _, change := range prepared.Batch.Changes {
		delete(fresh, change.Path)
		if change.After != nil {
			fresh[change.Path] = change.After.Data
		}
	}
	report, err := summarize.Compare(committed.FS(), fresh.FS(), summarize.Options{})
	if err != nil {
		return Verdict{}, err
	}
	verdict := Verdict{Package: pkg.ID(), SDK: pkg.SDK, Differences: slices.DeleteFunc(report.Changes, isAboutRunning)}
	// The schema only adds which of its members a fault comes from.
	plain, _ := regen.Normalize(schema.Data)
	verdict.ImportFaults, err = summarize.CheckImport(committed.FS(), plain)
	return verdict, err
}

// isAboutRunning reports whether a finding is about what the SDK needs or whether it imports, and not about its API.
func isAboutRunning(change summarize.Change) bool {
	return slices.ContainsFunc([]string{"dependency-", "python-version-", "import-"}, func(prefix string) bool {
		return strings.HasPrefix(change.Rule, prefix)
	})
}
