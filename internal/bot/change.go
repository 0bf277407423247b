package bot

import (
	"context"
	"errors"
	"io/fs"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/summarize"
)

// change is an upgrade that has been made and compared.
type change struct {
	result upgrade.Result
	config config.Config
	// start is what the upgrade was made from. It is zero for a working tree.
	start pullreq.Start
	// overwritten are files that people's source commits change, and that the upgrade wrote again.
	overwritten []string
	// failure is set where the pin has moved but the build failed.
	failure *project.BuildError
	// report is nil where there is no old SDK to compare with, or no new one.
	report *summarize.Report
	// listsSDK is whether the report's files are those that the change makes to the repository.
	listsSDK bool
	// mends are the new contents of the program's files, for a commit of their own.
	mends map[string][]byte
}

// newChange compares the repository's files before and after an upgrade. program may be nil.
func newChange(ctx context.Context, ws project.Workspace, result upgrade.Result, settings config.Config, before, after, program fs.FS) (change, error) {
	c := change{result: result, config: settings}
	var err error
	c.report, err = result.Compare(ctx, ws, before, after, summarize.Options{Rules: settings.Rules, Accept: settings.Accept, Program: program})
	if errors.Is(err, upgrade.ErrNoSDK) && ctx.Err() == nil {
		ws.Log.Infof("%v", err)
		return c, nil
	}
	if err == nil && result.Outcome.OwnMajor != 0 {
		c.report.Bump = summarize.BumpMajor
	}
	c.listsSDK = true
	return c, err
}

// needsWork reports whether a person has to add to the change before it can be merged.
func (c change) needsWork() bool {
	return c.result.Outcome.Unfinished || c.start.Conflict != "" || c.report == nil || len(c.report.ImportErrors()) > 0
}
