package bot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// Verdict says whether a package's SDK matches its pinned schema.
type Verdict struct {
	Package, SDK string
	// Leftovers are generated modules to delete, from the SDK's folder. The other fields are about the SDK without them.
	Leftovers []string
	// Differences are what regenerating would change in the API. A matching SDK has none.
	Differences []summarize.Change
	// ImportFaults are why Python cannot import the SDK, whether or not it matches.
	ImportFaults []summarize.ImportFault
}

// Verify runs each package's pinned schema through the embedded generator, outside the working tree.
// One package's failure does not stop the others.
func (b *Bot) Verify(ctx context.Context, root string, tree project.Tree, scope Scope) ([]Verdict, error) {
	settings, err := scope.Config(tree)
	if err != nil {
		return nil, err
	}
	packages, err := b.packages(detect.WithNative, tree, scope, settings)
	var verdicts []Verdict
	failures := []error{err}
	for _, pkg := range packages {
		// All pins of a package share one SDK, so a pin's name only has to be right.
		if _, err := scope.Pins(packages, pkg); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", pkg.ID(), err))
			continue
		}
		verdict, err := b.verify(ctx, root, pkg)
		if err == nil {
			verdicts = append(verdicts, verdict)
		} else {
			failures = append(failures, fmt.Errorf("%s: %w", pkg.ID(), err))
		}
		if ctx.Err() != nil {
			break
		}
	}
	return verdicts, errors.Join(failures...)
}

func (b *Bot) verify(ctx context.Context, root string, pkg project.Package) (Verdict, error) {
	committed, err := readSDK(root, pkg)
	if err != nil {
		return Verdict{}, err
	}
	if len(committed) == 0 {
		return Verdict{}, fault.Gate("there is no SDK in %s", pkg.SDK).Hint("generate it with `sdkregen run --local`")
	}
	schema, err := pkg.Driver.Schema(ctx, b.Workspace(root, pkg), upstream.Release{})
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
	// The schema only adds which of its members a fault comes from.
	plain, _ := regen.Normalize(schema.Data)
	verdict, err := judgeSDK(pkg, committed, fresh, plain)
	if err != nil || len(verdict.Differences)+len(verdict.ImportFaults) == 0 {
		return verdict, err
	}

	leftovers := leftoverModules(committed, fresh)
	if len(leftovers) == 0 || isImportedByHand(leftovers, fresh, prepared.Generated) {
		return verdict, nil
	}
	for _, name := range leftovers {
		delete(committed, name)
	}
	verdict, err = judgeSDK(pkg, committed, fresh, plain)
	verdict.Leftovers = leftovers
	return verdict, err
}

func judgeSDK(pkg project.Package, committed, fresh regen.Files, schema []byte) (Verdict, error) {
	report, err := summarize.Compare(committed.FS(), fresh.FS(), summarize.Options{})
	if err != nil {
		return Verdict{}, err
	}
	verdict := Verdict{Package: pkg.ID(), SDK: pkg.SDK, Differences: slices.DeleteFunc(report.Changes, isAboutRunning)}
	verdict.ImportFaults, err = summarize.CheckImport(committed.FS(), schema)
	return verdict, err
}

// isAboutRunning reports whether a finding is about what the SDK needs or whether it imports, and not about its API.
func isAboutRunning(change summarize.Change) bool {
	return slices.ContainsFunc([]string{"dependency-", "python-version-", "import-"}, func(prefix string) bool {
		return strings.HasPrefix(change.Rule, prefix)
	})
}
