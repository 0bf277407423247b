// Package generate is the command that writes the Python SDK of a schema.
package generate

import (
	"context"
	"fmt"
	"os"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/regen"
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
	written, err := regen.Update(ctx, env.Path(opts.Out), schema, settings)
	task.Finish()
	if err != nil {
		return fmt.Errorf("generating from %s: %w", source, err)
	}
	if !carriesVersion(env.Path(opts.Out), opts.Version) {
		env.Log.Warnf("%s keeps its version placeholder; generate into an empty folder for an SDK that carries %s", opts.Out, opts.Version)
	}
	_, err = fmt.Fprintf(env.Stdout, "Generated %d files in %s\n", len(written), opts.Out)
	return err
}

// carriesVersion reports whether the SDK in dir records the version, or none was wanted.
func carriesVersion(dir, version string) bool {
	wanted, err := config.ParseVersion(version)
	if err != nil {
		return true
	}
	plugin, _ := project.ReadPluginFile(os.DirFS(dir), ".")
	return plugin != nil && plugin.Version != nil && plugin.Version.Equal(wanted)
}
