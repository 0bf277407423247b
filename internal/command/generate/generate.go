// Package generate is the command that writes the Python SDK of a schema.
package generate

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/regen/safewrite"
	"github.com/sdkregen/sdkregen/summarize"
)

// Options are the command's flags.
type Options struct {
	Out, Version string
	References   []string
}

// Run generates the SDK of the schema in the file source.
func Run(ctx context.Context, env command.Env, source string, opts Options) error {
	if opts.Out == "" {
		return fault.Input("--out is empty").Hint("name the SDK's folder, such as sdk/python")
	}
	schema, err := command.ReadSchema(env, source)
	if err != nil {
		return err
	}
	settings, err := command.GenerateOptions(env, opts.Version, opts.References)
	if err != nil {
		return err
	}
	task := env.Log.Start("Generating " + opts.Out)
	settings.Progress = task.Update
	written, err := update(ctx, env.Path(opts.Out), schema, settings)
	task.Finish()
	if err != nil {
		return fmt.Errorf("generating from %s: %w", source, err)
	}
	wanted, err := config.ParseVersion(opts.Version)
	if err == nil && !wanted.Equal(command.RecordedVersion(os.DirFS(env.Path(opts.Out)), ".")) {
		env.Log.Warnf("%s keeps its version placeholder; generate into an empty folder for an SDK that carries %s", opts.Out, opts.Version)
	}
	_, err = fmt.Fprintf(env.Stdout, "Generated %d files in %s\n", written, opts.Out)
	return err
}

// update writes the SDK into dir unless Python could not import it, and returns the number of generated files.
func update(ctx context.Context, dir string, schema []byte, settings regen.Options) (int, error) {
	if _, err := safewrite.Finish(ctx, dir); err != nil {
		return 0, err
	}
	prepared, err := regen.Prepare(ctx, dir, schema, settings)
	if err != nil {
		return 0, err
	}
	if err := requireImportable(prepared.SDK.FS(), schema); err != nil {
		return 0, err
	}
	return len(prepared.Generated), prepared.Batch.Apply(ctx)
}

func requireImportable(sdk fs.FS, schema []byte) error {
	faults, err := summarize.CheckImport(sdk, nil)
	if err != nil || len(faults) == 0 {
		return err
	}
	// Only now is the schema worth converting: it tells which of its members each fault comes from.
	plain, err := regen.Normalize(schema)
	if err != nil {
		return err
	}
	if faults, err = summarize.CheckImport(sdk, plain); err != nil {
		return err
	}
	var lines strings.Builder
	for _, found := range faults {
		lines.WriteString("\n    " + found.String())
	}
	return fault.Input("Python could not import the SDK, so nothing was written:%s", &lines).
		Hint("mend what is named, in the schema or in your own module; for an upstream's schema, report it there and take another release")
}
