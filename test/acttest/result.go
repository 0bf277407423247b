package acttest

import (
	"encoding/json"
	"strings"
)

// Result is what a workflow run came to.
type Result struct {
	Failed bool
	// Log is all that act and the steps printed.
	Log string
	// Outputs are the outputs that steps set, by job ID and name. The last step to set one wins.
	Outputs map[string]map[string]string
	// Errors and Warnings are the annotations' messages.
	Errors, Warnings []string
	// Summary is the step summaries of all jobs.
	Summary string
	// Artifacts is a folder with one folder for each uploaded artifact.
	Artifacts string
}

// readLog reads what act prints with --json.
func readLog(output string) Result {
	result := Result{Outputs: map[string]map[string]string{}}
	var log strings.Builder
	for line := range strings.Lines(output) {
		var entry struct{ Msg, JobID, Command, Name, Arg, Content string }
		if json.Unmarshal([]byte(line), &entry) != nil {
			log.WriteString(line)
			continue
		}
		log.WriteString(strings.TrimRight(entry.Msg, "\n") + "\n")
		switch entry.Command {
		case "set-output":
			if result.Outputs[entry.JobID] == nil {
				result.Outputs[entry.JobID] = map[string]string{}
			}
			result.Outputs[entry.JobID][entry.Name] = entry.Arg
		case "error":
			result.Errors = append(result.Errors, entry.Arg)
		case "warning":
			result.Warnings = append(result.Warnings, entry.Arg)
		case "summary":
			result.Summary += entry.Content
		}
	}
	result.Log = log.String()
	return result
}
