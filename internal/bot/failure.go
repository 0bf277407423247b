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
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/summarize"
)

// reportFailure plans the pin's issue, for a failure that a person has to look into: a
// program that failed, or anything in a provider's build.
func (p *pass) reportFailure(ctx context.Context, pkg project.Package, move project.Move, step pullreq.Step, err error) {
	_, programFailed := errors.AsType[*proc.Error](err)
	if ctx.Err() != nil || (!programFailed && len(pkg.Programs) == 0) {
		return
	}
	step.Number, step.URL = 0, ""
	step.Issue = &pullreq.Issue{
		Title: fmt.Sprintf("Upgrading %.150s to %.50s fails", pinID(pkg, move.Pin), move.To.Version),
		Body:  p.failureText(pkg, move, err),
	}
	p.planned.Plan.Add(step)
}

func (p *pass) failureText(pkg project.Package, move project.Move, err error) string {
	var text strings.Builder
	fmt.Fprintf(&text, "sdkregen could not upgrade %s to %s on %s, and pushed nothing.\n\n",
		summarize.MarkdownCode(pinID(pkg, move.Pin)), move.To.Version, summarize.MarkdownCode(p.base))
	if reason := publicReason(err); reason != "" {
		fmt.Fprintf(&text, "%s\n\n", summarize.MarkdownCodeBlock(fmt.Sprintf("%.6000s", reason)))
	}
	text.WriteString(p.whereTheOutputIs() + "\n\n")
	byHand := proc.Command{Args: []string{"sdkregen", "run", "--local", "--package", pinID(pkg, move.Pin), "--to", move.To.Version.String()}}
	if p.request.Scope.Dir != "." {
		byHand.Args = append(byHand.Args, "--directory", p.request.Scope.Dir)
	}
	fmt.Fprintf(&text, "To repeat the upgrade, run this at the top of a checkout. Once it works, open a pull request:\n\n%s\n\n", summarize.MarkdownCodeBlock(byHand.String()))
	text.WriteString("Each run tries again, and closes this issue once the upgrade works or is no longer due.")
	return text.String()
}

func (p *pass) whereTheOutputIs() string {
	if p.repo.RunURL == "" {
		return "The output is only in the run's log."
	}
	return fmt.Sprintf("The output is only in [the run's log](%s).", p.repo.RunURL)
}

// failureNotices say what a failed build needs. They hold the driver's own words, and no output.
func (c change) failureNotices() []string {
	notice := fmt.Sprintf("**The pin has moved, but %s fails**, so this branch has no new SDK yet.", summarize.MarkdownCode(c.failure.Step))
	var needs []string
	for _, need := range c.failure.Needs {
		needs = append(needs, summarize.MarkdownCode(need.File)+": "+summarize.MarkdownText(fmt.Sprintf("%.400s", need.Text)))
	}
	if len(needs) > 0 {
		notice += " It needs:" + prbody.Bullets(needs, 40)
	}
	return []string{notice, "Push the fix to this branch. The next run builds with it, adds the SDKs and marks the pull request ready."}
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
		p.planned.Plan.Add(pullreq.Step{Subject: subject, Issue: &pullreq.Issue{}})
	}
	return err
}
