package scaffold

import (
	"io/fs"
	"path"

	"go.yaml.in/yaml/v3"
)

// foundWorkflow is a workflow or a composite action that the repository has already.
type foundWorkflow struct {
	path string
	// On is an event's name, a list of names, or a map by name.
	On   any
	Jobs map[string]foundJob
	// Runs is set in an action, in place of Jobs.
	Runs foundJob
}

type foundJob struct {
	// Uses and With are set where the job calls another workflow.
	Uses  string
	With  map[string]any
	Steps []foundStep
}

type foundStep struct {
	Name, Uses, Run string
	With            map[string]any
}

// readWorkflows returns the YAML files that match a pattern. It leaves out those that GitHub could not run either.
func readWorkflows(tree fs.FS, pattern string) []foundWorkflow {
	var workflows []foundWorkflow
	names, _ := fs.Glob(tree, pattern)
	for _, name := range names {
		found := foundWorkflow{path: name}
		isYAML := path.Ext(name) == ".yml" || path.Ext(name) == ".yaml"
		if isYAML && yaml.Unmarshal([]byte(textOf(tree, name)), &found) == nil {
			workflows = append(workflows, found)
		}
	}
	return workflows
}

// allSteps counts the call of another workflow as the job's one step.
func (j foundJob) allSteps() []foundStep {
	if j.Uses != "" {
		return []foundStep{{Uses: j.Uses, With: j.With}}
	}
	return j.Steps
}

// isScheduled reports whether the workflow starts by itself.
func (w foundWorkflow) isScheduled() bool {
	events, _ := w.On.(map[string]any)
	return events["schedule"] != nil
}
