package command

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// Print writes a result. Control characters in it, which may come from upstream, are made harmless.
func (env Env) Print(text string) { _, _ = io.WriteString(env.Stdout, progress.Inert(text)) }

// WriteJSON writes a result as indented JSON.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// SaveReport writes to the named file, or for "" to a temporary one, and returns its absolute path.
func (env Env) SaveReport(name, report string) (string, error) {
	if name == "" {
		file, err := os.CreateTemp(env.TempDir, "sdkregen-report-*.md")
		if err != nil {
			return "", fault.Failed("cannot write the report: %w", err).Hint("name another place with --report")
		}
		name = file.Name()
		_ = file.Close()
	}
	if err := env.WriteFile(name, []byte(report)); err != nil {
		return "", err
	}
	env.Log.Infof("the full report is in %s", name)
	return filepath.Abs(env.Path(name))
}

// WriteFile is ReplaceFile for a name from the command line, which a failure is blamed on.
func (env Env) WriteFile(name string, content []byte) error {
	if err := ReplaceFile(env.Path(name), content); err != nil {
		return fault.Input("cannot write %s: %w", name, err).Hint("name a file in a folder that exists")
	}
	return nil
}

// ReplaceFile writes a file in one step.
func ReplaceFile(name string, content []byte) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		// A pipe or a device is written to, never replaced.
		return os.WriteFile(name, content, 0o666)
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	return textfile.Write(filepath.Dir(name), filepath.Base(name), content)
}
