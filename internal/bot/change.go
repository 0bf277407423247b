package bot

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/summarize"
)

// change is an upgrade that has been made and compared.
type change struct {
	pkg     project.Package
	move    project.Move
	outcome project.Outcome
	config  config.Config
	report  *summarize.Report
	// listsSDK is whether the report's files are those that a pull request changes in the SDK.
	listsSDK bool
}

// newChange compares the repository's files before and after an upgrade.
func newChange(ctx context.Context, ws project.Workspace, result upgrade.Result, settings config.Config, before, after fs.FS) (change, error) {
	c := change{pkg: result.Package, move: result.Move, outcome: result.Outcome, config: settings}
	var err error
	c.report, err = result.Compare(ctx, ws, before, after, summarize.Options{Rules: settings.Rules})
	if errors.Is(err, upgrade.ErrNoSDK) {
		c.outcome.Unfinished = true
		c.outcome.Notices = append(slices.Clip(c.outcome.Notices), "The old SDK is not committed and its schema could not be had, so **breaking changes cannot be seen**.")
		result.Move.From = nil
		c.report, err = result.Compare(ctx, ws, before, after, summarize.Options{Rules: settings.Rules})
	}
	return c, err
}
