package regen

import (
	"cmp"
	"context"
	"maps"

	"github.com/sdkregen/sdkregen/regen/internal/pygen"
	"github.com/sdkregen/sdkregen/regen/internal/schemafile"
	"github.com/sdkregen/sdkregen/regen/internal/sdkdir"
	"github.com/sdkregen/sdkregen/regen/safewrite"
)

// PluginFileName is the file in an SDK's package folder that records its plugin.
const PluginFileName = sdkdir.PluginFileName

// Update generates the SDK of a schema into dir, which may hold an older one or not exist yet.
// It returns the sorted slash paths of all generated files, changed or not.
//
// It follows the old SDK's conventions: a version placeholder (which wins over opts.Version),
// setup.py or pyproject.toml, CRLF line ends, and hand-written modules that the package exports.
// It removes generated files that no longer exist, keeps what the generator does not own, and
// does not touch a file that is unchanged.
//
// The files change in one step, through [safewrite]. Update refuses, and changes nothing, where it
// would replace a hand-written file or an edit that git cannot bring back. If the process dies
// half-way, the next call finishes the work first.
//
// With opts.SupportPack the version and the packaging are those of `pulumi package add`. That
// command leaves per-language markup in docstrings, so an SDK that has such markup keeps it.
func Update(ctx context.Context, dir string, schema []byte, opts Options) (written []string, err error) {
	if _, err := safewrite.Finish(ctx, dir); err != nil {
		return nil, err
	}
	prepared, err := Prepare(ctx, dir, schema, opts)
	if err != nil {
		return nil, err
	}
	if err := prepared.Batch.Apply(ctx); err != nil {
		return nil, err
	}
	return prepared.Generated, nil
}

// Prepared is an update that has not been written yet.
type Prepared struct {
	// SDK is the new SDK, with the hand-written modules and packaging files that stay in it.
	SDK Files
	// Generated are the sorted slash paths of all generated files, changed or not.
	Generated []string
	// Batch holds the files that differ from those in the folder.
	Batch safewrite.Batch
}

// Prepare does all of [Update] but the writing, so that a caller can look at the new SDK first.
func Prepare(ctx context.Context, dir string, schema []byte, opts Options) (*Prepared, error) {
	spec, err := schemafile.Decode(schema)
	if err != nil {
		return nil, err
	}
	old, err := sdkdir.Survey(dir)
	if err != nil {
		return nil, err
	}
	job := opts.job(spec)
	job.Overlays = old.Overlays
	if !opts.SupportPack {
		job.Packaging = packagings[old.Packaging]
	} else if job.KeepMarkup, err = old.HasMarkup(dir); err != nil {
		return nil, err
	}
	versionIsFree := !opts.SupportPack && !pygen.NeedsVersion(spec)
	keepPlaceholder := versionIsFree && old.HasPlaceholder()
	switch {
	case keepPlaceholder:
		job.Version, job.NoVersion = cmp.Or(job.Version, "0.0.0"), old.PluginVersion == ""
	case versionIsFree && old.PluginVersion != "":
		// Falling back to 0.0.0 would pass for a placeholder from then on.
		job.Version = cmp.Or(job.Version, spec.Version, old.PluginVersion)
	}
	files, err := pygen.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	if keepPlaceholder {
		old.KeepPlaceholder(files)
	}
	plan, err := old.Plan(dir, files)
	if err != nil {
		return nil, err
	}
	maps.Copy(files, plan.Kept)
	return &Prepared{SDK: files, Generated: plan.Owned, Batch: safewrite.Batch{Dir: dir, Changes: plan.Changes}}, nil
}

// LooksGenerated reports, for each of the named files in the SDK's folder dir, whether Pulumi's
// generator seems to have written it. A person's copy of a generated module does not count.
func LooksGenerated(dir string, names []string) (map[string]bool, error) {
	return sdkdir.LooksGenerated(dir, names)
}

var packagings = map[string]pygen.Packaging{sdkdir.SetupPy: pygen.SetupPy, sdkdir.Pyproject: pygen.Pyproject}
