package review

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/summarize"
)

// Options are the command's flags.
type Options struct {
	Scope                     command.Scope
	PullRequest               int
	Repo, SDK, FailOn, Report string
	DryRun                    bool
}

// Run reviews a pull request and prints the report. It also returns the result when --fail-on
// trips, so that the Action can set its outputs.
func Run(ctx context.Context, env command.Env, opts Options) (*Result, error) {
	request, err := newRequest(ctx, env, opts)
	if err != nil {
		return nil, err
	}
	result, err := request.Review(ctx)
	if err != nil {
		return nil, err
	}
	whole := result.Markdown(0, "")
	env.Print(whole)
	if opts.Report != "" {
		if err := env.WriteFile(opts.Report, []byte(whole)); err != nil {
			return nil, err
		}
	}
	env.AddSummary(func(limit int) string { return result.Markdown(limit, "The log has all of it.") })
	annotate(env, result)
	var unseen []string
	for _, entry := range result.Unseen {
		env.Log.Warnf("%s was not checked. %s", entry.Name, entry.Reason)
		unseen = append(unseen, entry.Name)
	}
	if err := command.CheckGate(prbody.Total(result.SDKs), opts.FailOn); err != nil || opts.FailOn == "" || len(unseen) == 0 {
		return result, err
	}
	return result, fault.Gate("--fail-on %s: could not check %s", opts.FailOn, strings.Join(unseen, ", ")).Hint("the report says why")
}

// maxAnnotations is what GitHub keeps of one job.
const maxAnnotations = 50

// annotate marks the program's lines, those that certainly break first.
func annotate(env command.Env, result *Result) {
	var certain, others []command.Annotation
	for _, sdk := range result.SDKs {
		for _, change := range sdk.Report.Changes {
			for _, use := range change.Uses {
				annotation := command.Annotation{File: use.File, Line: use.Line, Column: use.Column, Title: sdk.Name + ": " + change.Rule, Message: change.Message()}
				switch {
				case change.Level == summarize.LevelBreaking && use.Certain:
					annotation.IsError = true
					certain = append(certain, annotation)
				case change.Level == summarize.LevelBreaking || change.Level == summarize.LevelWarning:
					others = append(others, annotation)
				}
			}
		}
	}
	all := slices.Concat(certain, others)
	for _, annotation := range all[:min(len(all), maxAnnotations)] {
		env.Annotate(annotation)
	}
}

func newRequest(ctx context.Context, env command.Env, opts Options) (req Request, err error) {
	req = Request{Number: opts.PullRequest, DryRun: opts.DryRun, Index: pypi.NewClient(env.Getenv, env.Log)}
	if req.Number <= 0 {
		return req, fault.Input("there is no pull request to review").Hint("pass --pull-request NUMBER, or run on a pull_request event")
	}
	if _, req.Scope, err = opts.Scope.Open(ctx, env); err != nil {
		return req, err
	}
	if opts.SDK != "" {
		req.SDK = path.Join(req.Scope.Dir, filepath.ToSlash(opts.SDK))
		if filepath.IsAbs(opts.SDK) || !fs.ValidPath(req.SDK) {
			return req, fault.Input("--sdk %s is not a relative path inside the repository", opts.SDK).Hint("write it like sdk/python")
		}
	}
	if req.Repo, err = command.OpenRepository(ctx, env, opts.Repo); err != nil {
		return req, err
	}
	req.Bot, err = command.NewBot(env, req.Repo.Forge.Client)
	return req, err
}
