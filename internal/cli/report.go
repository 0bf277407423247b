package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// print writes a result that may hold text from upstream.
func (a *app) print(text string) { _, _ = a.Stdout.Write([]byte(progress.Inert(text))) }

// writeReport writes the full report to a file, and in a workflow to the step summary.
// It returns the file's path, or "" when there is nothing to report.
func (a *app) writeReport(changes []prbody.Content, name string) (string, error) {
	if len(changes) == 0 {
		return "", nil
	}
	render := func(limit int) string {
		const rule = "\n\n---\n\n"
		var parts []string
		for _, change := range changes {
			parts = append(parts, prbody.Render(change, max(0, limit/len(changes)-len(rule))))
		}
		return strings.Join(parts, rule)
	}
	if err := action.AddSummary(a.getenv, render); err != nil {
		a.log.Warnf("%v", err)
	}
	return a.saveReport(name, render(0))
}

// saveReport writes to the named file, or for "" to a temporary one, and returns its whole path.
func (a *app) saveReport(name, report string) (string, error) {
	if name == "" {
		file, err := os.CreateTemp(a.tempDir(), "sdkregen-report-*.md")
		if err != nil {
			return "", fault.Failed("cannot write the report: %w", err).Hint("name another place with --report")
		}
		name = file.Name()
		_ = file.Close()
	}
	if err := a.writeFile(name, []byte(report)); err != nil {
		return "", err
	}
	a.log.Infof("the full report is in %s", name)
	return filepath.Abs(a.path(name))
}

// tempDir is the runner's temporary folder, unless that is out of reach, as it can be in a container.
func (a *app) tempDir() string {
	if info, err := os.Stat(a.getenv("RUNNER_TEMP")); err == nil && info.IsDir() {
		return a.getenv("RUNNER_TEMP")
	}
	return os.TempDir()
}

func (a *app) writeFile(name string, content []byte) error {
	if err := replaceWhole(a.path(name), content); err != nil {
		return fault.Input("cannot write %s: %w", name, err).Hint("name a file in a folder that exists")
	}
	return nil
}
