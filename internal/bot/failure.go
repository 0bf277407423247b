package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
)

// reportFailure plans the package's issue, for a failure that a person has to look into: a
// program that failed, or anything in a bridged provider. A package has one, so the first wins.
func (p *pass) reportFailure(ctx context.Context, u *upgrade, step pullreq.Step, err error, first bool) {
	_, programFailed := errors.AsType[*proc.Error](err)
	if !first || ctx.Err() != nil || (!programFailed && u.pkg.Kind != project.KindBridged) {
		return
	}
	step.Number, step.URL = 0, ""
	step.Issue = &pullreq.Issue{
		Title: fmt.Sprintf("Upgrading %.150s to %.50s fails", u.pkg.ID(), u.to.Version),
		Body:  p.failureText(u, err),
	}
	p.Plan.Steps = append(p.Plan.Steps, step)
}

func (p *pass) failureText(u *upgrade, err error) string {
	var text strings.Builder
	fmt.Fprintf(&text, "sdkregen could not upgrade %s to %s on %s, and pushed nothing.\n\n%s\n\n",
		prbody.Code(u.pkg.ID()), u.to.Version, prbody.Code(p.base), prbody.CodeBlock(fmt.Sprintf("%.6000s", err)))
	if program, ok := errors.AsType[*proc.Error](err); ok && program.Tail != "" {
		fmt.Fprintf(&text, "The output of %s ends with:\n\n%s\n\n", prbody.Code(fmt.Sprintf("%.500s", program.Command)), prbody.CodeBlock(program.Tail))
	}
	byHand := proc.Command{Args: []string{"sdkregen", "run", "--local", "--package", u.pkg.ID(), "--to", u.to.Version.String()}}
	if p.request.Dir != "." {
		byHand.Args = append(byHand.Args, "--directory", p.request.Dir)
	}
	fmt.Fprintf(&text, "To go on by hand, run this at the top of a checkout, mend what fails, and open a pull request:\n\n%s\n\n", prbody.CodeBlock(byHand.String()))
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
		p.Plan.Steps = append(p.Plan.Steps, pullreq.Step{Subject: subject, Issue: &pullreq.Issue{}})
	}
	return err
}
