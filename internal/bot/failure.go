package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/summarize"
)

// reportFailure plans the package's issue, for a failure that a person has to look into: a
// program that failed, or anything in a provider's build.
func (p *pass) reportFailure(ctx context.Context, pkg project.Package, move project.Move, step pullreq.Step, err error) {
	_, programFailed := errors.AsType[*proc.Error](err)
	if ctx.Err() != nil || (!programFailed && len(pkg.Programs) == 0) {
		return
	}
	step.Number, step.URL = 0, ""
	step.Issue = &pullreq.Issue{
		Title: fmt.Sprintf("Upgrading %.150s to %.50s fails", pkg.ID(), move.To.Version),
		Body:  p.failureText(pkg, move, err),
	}
	p.planned.Plan.Steps = append(p.planned.Plan.Steps, step)
}

func (p *pass) failureText(pkg project.Package, move project.Move, err error) string {
	var text strings.Builder
	fmt.Fprintf(&text, "sdkregen could not upgrade %s to %s on %s, and pushed nothing.\n\n",
		summarize.MarkdownCode(pkg.ID()), move.To.Version, summarize.MarkdownCode(p.base))
	if reason := publicReason(err); reason != "" {
		fmt.Fprintf(&text, "%s\n\n", summarize.MarkdownCodeBlock(fmt.Sprintf("%.6000s", reason)))
	}
	if p.repo.RunURL == "" {
		text.WriteString("The output is only in the run's log.\n\n")
	} else {
		fmt.Fprintf(&text, "The output is only in [the run's log](%s).\n\n", p.repo.RunURL)
	}
	byHand := proc.Command{Args: []string{"sdkregen", "run", "--local", "--package", pkg.ID(), "--to", move.To.Version.String()}}
	if p.request.Scope.Dir != "." {
		byHand.Args = append(byHand.Args, "--directory", p.request.Scope.Dir)
	}
	fmt.Fprintf(&text, "To repeat the upgrade, run this at the top of a checkout. Once it works, open a pull request:\n\n%s\n\n", summarize.MarkdownCodeBlock(byHand.String()))
	text.WriteString("Each run tries again, and closes this issue once the upgrade works or is no longer due.")
	return text.String()
}

// publicReason returns an error's text if we wrote all of it. A program's output may hold secrets
// that no rule can recognize, and a runner masks them in its log alone.
func publicReason(err error) string {
	_, ours := fault.KindOf(err)
	_, programFailed := errors.AsType[*proc.Error](err)
	_, quotesGit := errors.AsType[*git.Error](err)
	if quotesGit || !ours && !programFailed {
		return ""
	}
	return err.Error()
}

// resolveFailure plans to close the package's issue, if it has one.
func (p *pass) resolveFailure(subject pullreq.Subject) error {
	issues, err := p.openIssues()
	if slices.ContainsFunc(issues, subject.IsFailureIssue) {
		p.planned.Plan.Steps = append(p.planned.Plan.Steps, pullreq.Step{Subject: subject, Issue: &pullreq.Issue{}})
	}
	return err
}
