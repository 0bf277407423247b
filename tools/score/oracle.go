package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/tools/internal/examples"
)

var (
	//go:embed oracle/run_programs.py
	runnerSource []byte
	//go:embed oracle/provider.py
	providerSource []byte
)

// outcome is what became of a program on Pulumi's runtime.
type outcome struct {
	Failures []failure
	// Sent is a hash of the values that reached the provider, without their names and their nesting.
	Sent string
}

func (o outcome) runs() bool { return len(o.Failures) == 0 }

// failure is a top-level statement that did not go through.
type failure struct {
	Kind    failureKind
	Message string
	// Culprit is the call or the attribute that raised, or else the whole statement.
	Statement, Culprit lines
}

type failureKind string

const (
	raises   failureKind = "raises"   // Python raises an exception
	rejected failureKind = "rejected" // what is sent does not fit the provider's schema
	blocked  failureKind = "blocked"  // it needs an earlier statement that failed, so nothing is known of it
)

type lines struct{ First, Last int }

func (l lines) contain(line int) bool { return l.First <= line && line <= l.Last }

// runPrograms returns the outcome of each program on a release, by the program's name.
func (s settings) runPrograms(r release, programs []examples.Example) (map[string]outcome, error) {
	return cached(s, func() (map[string]outcome, error) {
		dir, err := os.MkdirTemp("", "sdkregen-score")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		return runIn(dir, r, programs)
	}, runnerSource, providerSource, filepath.Base(r.sdk), programs)
}

func runIn(dir string, r release, programs []examples.Example) (map[string]outcome, error) {
	runner := filepath.Join(dir, "run_programs.py")
	err := errors.Join(writePrograms(dir, programs), writeFile(runner, runnerSource), writeFile(filepath.Join(dir, "provider.py"), providerSource))
	if err != nil {
		return nil, err
	}
	command := []string{testenv.PulumiPythonPath(), "-E", "-s", "-B", runner, r.sdk, r.schema}
	for _, program := range programs {
		command = append(command, filepath.Join(dir, program.Name, mainFile))
	}
	text, err := output(dir, command...)
	if err != nil {
		return nil, fmt.Errorf("running programs, which needs `.ci/install pulumi-runtime`: %w", err)
	}
	outcomes, answers := map[string]outcome{}, json.NewDecoder(bytes.NewReader(text))
	for _, program := range programs {
		var answer outcome
		if err := answers.Decode(&answer); err != nil {
			return nil, fmt.Errorf("the outcome of %s: %w", program.Name, err)
		}
		outcomes[program.Name] = answer
	}
	return outcomes, nil
}
