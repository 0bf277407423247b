package fleet

import (
	"errors"
	"fmt"
	"os/exec"

	"github.com/sdkregen/sdkregen/internal/pullreq"
)

// rowState is what a row came to.
type rowState string

const (
	stateCreated = rowState(pullreq.Created)
	stateUpdated = rowState(pullreq.Updated)
	stateClosed  = rowState(pullreq.Closed)

	stateUnchanged rowState = "unchanged"
	// stateDue is a write that a dry run or a survey left undone.
	stateDue rowState = "due"
	// stateHeld is an upgrade that the Policy does not let run.
	stateHeld    rowState = "held"
	stateSkipped rowState = "skipped"
	stateFailed  rowState = "failed"
)

// tableRow is what happened to one pull request, package or repository.
type tableRow struct {
	Repository string `json:"repository"`
	// Package is "" for a skipped repository and for a failure, whose message names it.
	Package     string   `json:"package,omitempty"`
	State       rowState `json:"state"`
	OldVersion  string   `json:"old_version,omitempty"`
	NewVersion  string   `json:"new_version,omitempty"`
	Breaking    int      `json:"breaking,omitempty"`
	BrokenLines int      `json:"broken_lines,omitempty"`
	Bump        string   `json:"bump,omitempty"`
	Number      int      `json:"number,omitempty"`
	URL         string   `json:"url,omitempty"`
	Message     string   `json:"message"`
	// summary, if set, stands for Message in the step summary.
	summary string
}

func (m member) row(state rowState, message string) tableRow {
	return tableRow{Repository: m.name, State: state, Message: message}
}

func (m member) stepRow(result pullreq.Result, state rowState) tableRow {
	return tableRow{
		Repository: m.name, Package: result.Package, State: state, Message: result.Message,
		OldVersion: result.OldVersion, NewVersion: result.NewVersion, Breaking: result.Breaking, BrokenLines: result.BrokenLines, Bump: result.Bump,
		Number: result.Number, URL: result.URL,
	}
}

// plannedRow is the row of a step that is not carried out.
func (m member) plannedRow(step pullreq.Step) tableRow {
	if !step.Writes() {
		return m.stepRow(step.Result(""), stateUnchanged)
	}
	return m.dueRow(step)
}

func (m member) dueRow(step pullreq.Step) tableRow {
	row := m.stepRow(step.Result(""), stateDue)
	switch {
	case step.Close != "":
		row.Message = fmt.Sprintf("Would close #%d. %s", step.Number, step.Reason)
	case step.Issue != nil:
		row.Message = "Would update the issue about its failing upgrade."
	case step.Number != 0:
		row.Message = fmt.Sprintf("Would update #%d.", step.Number)
	default:
		row.Message = "Would open a pull request."
	}
	return row
}

// failures returns a row for each of the errors that err joins.
func (m member) failures(err error) []tableRow {
	if err == nil {
		return nil
	}
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		row := m.row(stateFailed, err.Error())
		if m.mayRunCode {
			row.summary = withoutProgramText(err)
		}
		return []tableRow{row}
	}
	var rows []tableRow
	for _, part := range joined.Unwrap() {
		rows = append(rows, m.failures(part)...)
	}
	return rows
}

// withoutProgramText describes a failure by its exit status alone. An error's text can repeat what a
// program wrote or was started with, secrets included, and that belongs only in the log.
func withoutProgramText(err error) string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return fmt.Sprintf("A command ended with exit status %d. Its output is in the log.", exit.ExitCode())
	}
	return "The cause is in the log."
}
