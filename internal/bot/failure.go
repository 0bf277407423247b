package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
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
	fmt.Fprintf(&text, "sdkregen could not upgrade %s to %s on %s, and pushed nothing.\n\n%s\n\n",
		summarize.MarkdownCode(pkg.ID()), move.To.Version, summarize.MarkdownCode(p.base), summarize.MarkdownCodeBlock(fmt.Sprintf("%.6000s", err)))
	if program, ok := errors.AsType[*proc.Error](err); ok && program.Tail != "" {
		fmt.Fprintf(&text, "The output of %s ends with:\n\n%s\n\n", summarize.MarkdownCode(fmt.Sprintf("%.500s", program.Command)), summarize.MarkdownCodeBlock(program.Tail))
	}
	byHand := proc.Command{Args: []string{"sdkregen", "run", "--local", "--package", pkg.ID(), "--to", move.To.Version.String()}}
	if p.request.Scope.Dir != "." {
		byHand.Args = append(byHand.Args, "--directory", p.request.Scope.Dir)
	}
	fmt.Fprintf(&text, "To go on by hand, run this at the top of a checkout, mend what fails, and open a pull request:\n\n%s\n\n", summarize.MarkdownCodeBlock(byHand.String()))
	if p.repo.RunURL != "" {
		fmt.Fprintf(&text, "The whole log is in [the run](%s). ", p.repo.RunURL)
	}
	text.WriteString("Each run tries again, and closes this issue once the upgrade works or is no longer due.")
	return text.String()
}

// resolveFailure plans to close the package's issue, if it has one.
func (p *pass) resolveFailure(subject pullreq.Subject) error {
	issues, err := p.openIssues()
	if slices.ContainsFunc(issues, subject.IsFailureIssue) {
		p.planned.Plan.Steps = append(p.planned.Plan.Steps, pullreq.Step{Subject: subject, Issue: &pullreq.Issue{}})
	}
	return err
}
