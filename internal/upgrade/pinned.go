package upgrade

import (
	"context"
	"os"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
)

// pinnedState is what has to be learnt about the pinned release before an upgrade replaces it.
type pinnedState struct {
	// schema has no Data where it could not be had.
	schema    project.Schema
	handEdits handEdits
	// generated is a temporary folder with the SDK, where the checkout has none. It is on disk, so
	// that two SDKs are never in memory together.
	generated string
}

// examinePinned never fails, because the report says what it cannot see.
func examinePinned(ctx context.Context, ws project.Workspace, pkg project.Package, move project.Move) (pinned pinnedState) {
	if move.From != nil && !move.KeepsVersion() {
		pinned.schema = pinnedSchema(ctx, ws, pkg, move)
	}
	pinned.handEdits = findHandEdits(ctx, ws, pkg, pinned.schema)
	if len(pinned.schema.Data) > 0 && !HasSDK(ws.Files(), pkg) {
		pinned.generated = generateAside(ctx, ws, pkg, pinned.schema)
	}
	return pinned
}

func pinnedSchema(ctx context.Context, ws project.Workspace, pkg project.Package, move project.Move) project.Schema {
	// Only the provider's own pin names a schema. For another, the one that the repository asks for is the old one.
	var release upstream.Release
	if move.Pin.Name == "" {
		release.Version = move.From
	}
	schema, err := pkg.Driver.Schema(ctx, ws, release)
	if err == nil {
		schema.Data, err = regen.Normalize(schema.Data)
	}
	if err == nil {
		return schema
	}
	if ctx.Err() == nil {
		ws.Log.Infof("%s: going on without the schema of %s: %v", pkg.ID(), move.From, err)
	}
	return project.Schema{}
}

// generateAside returns "" on a failure. The comparison then tries again, and reports the cause.
func generateAside(ctx context.Context, ws project.Workspace, pkg project.Package, schema project.Schema) string {
	folder, err := os.MkdirTemp("", "sdkregen-pinned-")
	if err != nil {
		return ""
	}
	task := ws.Log.Start("Generating " + pkg.Name + " " + schema.Options.Version)
	defer task.Finish()
	schema.Options.Progress = task.Update
	prepared, err := regen.Prepare(ctx, folder, schema.Data, schema.Options)
	if err != nil || prepared.Batch.Overwrite() != nil {
		_ = os.RemoveAll(folder)
		return ""
	}
	return folder
}
