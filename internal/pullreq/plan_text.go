package pullreq

import (
	"fmt"
	"io"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// Describe returns the plan for a person to read.
func (p *Plan) Describe(withBodies bool) string {
	w := new(strings.Builder)
	for _, step := range p.Steps {
		branch := step.Branch(p.DefaultBranch)
		switch {
		case step.Propose != nil:
			step.describeProposal(w, branch)
			if withBodies {
				fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(step.Propose.Body))
			}
		case step.Close != "":
			fmt.Fprintf(w, "%s: would close #%d and delete %s. %s\n", step.ID(), step.Number, branch, step.Reason)
		case step.Issue != nil && step.Issue.Title == "":
			fmt.Fprintf(w, "%s: would close the issue about its failing upgrade.\n", step.ID())
		case step.Issue != nil:
			fmt.Fprintf(w, "%s: would report in an issue: %s\n", step.ID(), step.Issue.Title)
		case step.Reply != nil:
			fmt.Fprintf(w, "%s: would answer the command in #%d.\n", step.ID(), step.Number)
		case step.Retry:
			fmt.Fprintf(w, "%s: %s Would try again to set what GitHub refused.\n", step.ID(), step.Reason)
		default:
			fmt.Fprintf(w, "%s: %s\n", step.ID(), step.Reason)
		}
	}
	return w.String()
}

func (s Step) describeProposal(w io.Writer, branch string) {
	action := "open a pull request"
	if s.Propose.Failing {
		action = "open a draft"
	}
	if s.Number != 0 {
		action = fmt.Sprintf("update #%d", s.Number)
	}
	fmt.Fprintf(w, "%s: would %s from %s into %s\n  title:  %s\n", s.ID(), action, branch, s.Base, s.Propose.Title)
	if len(s.Propose.Labels) > 0 {
		fmt.Fprintf(w, "  labels: %s\n", strings.Join(s.Propose.Labels, ", "))
	}
	for _, commit := range s.Propose.Commits {
		fmt.Fprintf(w, "  commit: %s\n", git.Commit{Message: commit.Message}.Subject())
	}
}
