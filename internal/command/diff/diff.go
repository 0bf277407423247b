// Package diff is the command that says what changed between two SDKs.
package diff

import (
	"context"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/compare"
	"github.com/sdkregen/sdkregen/summarize"
)

// Run prints the report on two sides.
func Run(ctx context.Context, env command.Env, oldName, newName string, opts compare.Options) error {
	if err := compare.CheckOutput(env, opts.Output); err != nil {
		return err
	}
	settings := summarize.Options{FilesOnly: opts.FailOn == "" && (opts.Format == "listing" || opts.Format == "patch")}
	if !settings.FilesOnly || opts.Config != "" {
		found, err := compare.NearestConfig(env, opts.Config)
		if err != nil {
			return err
		}
		settings.Rules, settings.Accept = found.Rules, found.Accept
	}
	pair, err := compare.Open(ctx, env, oldName, newName, opts)
	if err != nil {
		return err
	}
	defer pair.Close()
	report, err := pair.Compare(ctx, settings)
	if err != nil {
		return err
	}
	if err := pair.Write(report); err != nil {
		return err
	}
	return command.CheckGate(report, opts.FailOn)
}
