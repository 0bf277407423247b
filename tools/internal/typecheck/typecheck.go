// Package typecheck runs the type checkers that `sdkregen impact` is compared with.
package typecheck

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

// Diagnostic is an error that a checker reports. File is a slash path below the checked folder.
type Diagnostic struct {
	File         string
	Line, Column int
	Rule         string
}

// Checker returns the errors in the programs of a folder, given the folder of their SDK.
type Checker func(programs, sdk string) ([]Diagnostic, error)

func installed(name string) string {
	return filepath.Join(testenv.ToolsDir(), "conda", "type-checkers", "bin", name)
}

// TyCommand checks a folder with ty's default rules. It prints JSON, and succeeds whatever it finds.
func TyCommand(programs, sdk string) []string {
	return []string{
		installed("ty"), "check", "--project", programs, "--python", testenv.PulumiPythonPath(), "--extra-search-path", sdk,
		"--no-respect-ignore-files", "--output-format", "gitlab", "--exit-zero", programs,
	}
}

// Ty is a Checker.
func Ty(programs, sdk string) ([]Diagnostic, error) {
	var findings []struct {
		Rule     string `json:"check_name"`
		Severity string
		Location struct {
			Path      string
			Positions struct{ Begin struct{ Line, Column int } }
		}
	}
	if err := runForJSON(programs, &findings, TyCommand(programs, sdk)...); err != nil {
		return nil, err
	}
	var found []Diagnostic
	for _, f := range findings {
		if begin := f.Location.Positions.Begin; f.Severity != "info" && f.Severity != "minor" {
			found = append(found, Diagnostic{File: filepath.ToSlash(f.Location.Path), Line: begin.Line, Column: begin.Column, Rule: f.Rule})
		}
	}
	return found, nil
}

// Pyright is a Checker, in pyright's default mode.
func Pyright(programs, sdk string) ([]Diagnostic, error) {
	config := filepath.Join(programs, "pyrightconfig.json")
	settings, err := json.Marshal(map[string][]string{"extraPaths": {sdk}})
	if err := errors.Join(err, os.WriteFile(config, settings, 0o644)); err != nil {
		return nil, err
	}
	defer os.Remove(config)
	var report struct {
		GeneralDiagnostics []struct {
			File, Severity, Rule string
			Range                struct{ Start struct{ Line, Character int } }
		}
	}
	err = runForJSON(programs, &report, installed("pyright"), "--outputjson", "--pythonpath", testenv.PulumiPythonPath())
	var found []Diagnostic
	for _, d := range report.GeneralDiagnostics {
		file, relErr := filepath.Rel(programs, d.File)
		if d.Severity == "error" && relErr == nil {
			found = append(found, Diagnostic{File: filepath.ToSlash(file), Line: d.Range.Start.Line + 1, Column: d.Range.Start.Character + 1, Rule: d.Rule})
		}
	}
	return found, err
}

// runForJSON goes by a program's output, since pyright exits with 1 when it finds something.
func runForJSON(dir string, result any, command ...string) error {
	program := exec.Command(command[0], command[1:]...)
	program.Dir = dir
	program.Env = append(program.Environ(), "PATH="+installed("")+string(os.PathListSeparator)+testenv.Path()) // pyright needs its node
	output, err := program.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = fmt.Errorf("%w\n%s", err, exit.Stderr)
	}
	if decodeErr := json.Unmarshal(output, result); decodeErr != nil {
		return fmt.Errorf("%s, which `.ci/install type-checkers` installs, gave no report: %w", command[0], errors.Join(err, decodeErr))
	}
	return nil
}
