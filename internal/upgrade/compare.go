package upgrade

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// ErrNoSDK means that a side lacks its SDK, and that it could not be generated.
var ErrNoSDK = errors.New("the SDK is not there and cannot be generated")

// Side is a package before or after an upgrade.
type Side struct {
	// Files are the repository's, from its top. They may be nil.
	Files fs.FS
	// Version is the upstream's. Without one, a side that lacks its SDK is empty.
	Version *semver.Version
	// Schema, if it has no Data, is read from the package's SchemaFile in Files.
	Schema project.Schema
	// generated, if set, is a folder with the SDK of Schema.
	generated string
}

// Compare reports on a package's SDK. It fills in the versions, the schemas and the progress of
// options, and adds the languages that the repository ships.
func Compare(ctx context.Context, ws project.Workspace, pkg project.Package, before, after Side, options summarize.Options) (*summarize.Report, error) {
	oldSDK, err := SDK(ctx, ws, pkg, &before)
	if err != nil {
		return nil, err
	}
	newSDK, err := SDK(ctx, ws, pkg, &after)
	if err != nil {
		return nil, err
	}
	task := ws.Log.Start("Comparing " + pkg.SDK)
	defer task.Finish()
	options.OldVersion, options.NewVersion = project.VersionText(before.Version), project.VersionText(after.Version)
	options.Progress = task.Update
	options.Languages = slices.Concat(options.Languages, project.ShippedLanguages(pkg.SDK, before.Files, after.Files))

	withSchemas := options
	withSchemas.OldSchema, withSchemas.NewSchema = before.plainSchema(pkg), after.plainSchema(pkg)
	if withSchemas.OldSchema != nil && withSchemas.NewSchema != nil {
		report, err := summarize.Compare(oldSDK, newSDK, withSchemas)
		// A broken schema must not cost the report on the Python, which says that it lacks the schemas.
		if !errors.Is(err, summarize.ErrInvalidInput) {
			return report, err
		}
	}
	return summarize.Compare(oldSDK, newSDK, options)
}

// SDK returns a side's SDK: the one in its files, else one that is generated in memory. It keeps
// the schema that it had to get for that in side. A workspace with no Runner starts no plugin.
func SDK(ctx context.Context, ws project.Workspace, pkg project.Package, side *Side) (fs.FS, error) {
	if side.Version == nil || HasSDK(side.Files, pkg) {
		return folder(side.Files, pkg.SDK)
	}
	if side.generated != "" {
		return os.DirFS(side.generated), nil
	}
	missing := fmt.Errorf("%s %s: %w", pkg.ID(), side.Version, ErrNoSDK)
	var err error
	if len(side.Schema.Data) == 0 {
		if pkg.Driver == nil || pkg.RunsCode && ws.Runner == nil {
			return nil, missing
		}
		if side.Schema, err = pkg.Driver.Schema(ctx, ws, upstream.Release{Version: side.Version}); err != nil {
			return nil, fmt.Errorf("%w: %w", missing, err)
		}
	}
	files, err := regen.Generate(ctx, side.Schema.Data, side.Schema.Options)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", missing, err)
	}
	return files.FS(), nil
}

// HasSDK reports whether the package's folder in a repository holds a Python package. A README or
// a pin alone is no SDK.
func HasSDK(repository fs.FS, pkg project.Package) bool {
	sdk, err := folder(repository, pkg.SDK)
	if err != nil {
		return false
	}
	for _, pattern := range []string{"*/__init__.py", "*/" + regen.PluginFileName, "src/*/__init__.py", "__init__.py"} {
		if found, _ := fs.Glob(sdk, pattern); len(found) > 0 {
			return true
		}
	}
	return false
}

// folder is empty where the repository has no such folder.
func folder(repository fs.FS, name string) (fs.FS, error) {
	if repository != nil {
		if info, err := fs.Stat(repository, name); err == nil && info.IsDir() {
			return fs.Sub(repository, name)
		}
	}
	return regen.Files{}.FS(), nil
}

// plainSchema returns the side's schema as JSON, or nil where it has none that can be read.
func (s Side) plainSchema(pkg project.Package) []byte {
	data := s.Schema.Data
	if len(data) == 0 && s.Files != nil && pkg.SchemaFile != "" {
		data, _ = project.ReadSchema(s.Files, pkg.SchemaFile)
	}
	plain, err := regen.Normalize(data)
	if err != nil {
		return nil
	}
	return plain
}

// Compare reports on the upgrade, given the repository's files before and after it.
func (r Result) Compare(ctx context.Context, ws project.Workspace, before, after fs.FS, options summarize.Options) (*summarize.Report, error) {
	oldSide := Side{Files: before, Version: r.Move.From, Schema: r.pinned.schema, generated: r.pinned.generated}
	if r.Move.KeepsVersion() && !HasSDK(before, r.Package) {
		oldSide.Version = nil // nothing was upgraded: the SDK is new here
	}
	// The bridge brings its own version of Pulumi's generator.
	options.NewGenerator = r.Move.Pin.Name == project.BridgePin
	// The checkout is at the new version by now, so the driver must not be asked for the old schema again.
	pkg := r.Package
	pkg.Driver = nil
	return Compare(ctx, ws, pkg, oldSide, Side{Files: after, Version: r.Move.To.Version, Schema: project.Schema{Data: r.Outcome.Schema}}, options)
}
