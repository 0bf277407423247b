package pullreq

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// Publisher carries out plans. It runs git and nothing else, in clones of its own.
type Publisher struct {
	Forge   Forge
	Remote  git.Remote
	Environ []string
	Log     progress.Log
	// MayAutoMerge comes from the publisher's own reading of the config, never from a plan.
	MayAutoMerge bool
}

// Operation is what happened to a pull request.
type Operation string

// The operations.
const (
	Created Operation = "created"
	Updated Operation = "updated"
	Closed  Operation = "closed"
	None    Operation = "none"
)

// Result is the outcome of one step.
type Result struct {
	Package     string    `json:"package"`
	Operation   Operation `json:"operation"`
	Number      int       `json:"number,omitempty"`
	URL         string    `json:"url,omitempty"`
	Branch      string    `json:"branch,omitempty"`
	OldVersion  string    `json:"old_version,omitempty"`
	NewVersion  string    `json:"new_version,omitempty"`
	Breaking    int       `json:"breaking"`
	Bump        string    `json:"bump,omitempty"`
	BrokenLines int       `json:"broken_lines,omitempty"`
	// Message is a sentence of safe Markdown.
	Message string `json:"message"`
}

// Result returns the outcome of a step that writes nothing.
func (s Step) Result(defaultBranch string) Result {
	result := Result{
		Package: s.ID(), Operation: None, Number: s.Number, URL: s.URL,
		OldVersion: s.From, NewVersion: s.To, Breaking: s.Breaking, Bump: s.Bump, BrokenLines: s.BrokenLines, Message: s.Reason,
	}
	if defaultBranch != "" && (s.Number != 0 || s.Propose != nil) {
		result.Branch = s.Branch(defaultBranch)
	}
	if s.Propose != nil {
		result.Breaking, result.Bump, result.BrokenLines = s.Propose.Breaking, s.Propose.Bump, s.Propose.BrokenLines
	}
	return result
}

// Publish takes each step in turn. A step that fails does not stop the others.
func (p *Publisher) Publish(ctx context.Context, plan *Plan) ([]Result, error) {
	if named, err := ghclient.ParseRepo(plan.Repository); err != nil || !named.Equal(p.Forge.Repo) {
		return nil, fault.Input("the plan is for %q, not for %s", plan.Repository, p.Forge.Repo).
			Hint("publish it in the repository that it was made in, or pass --repo")
	}
	var results []Result
	var failures []error
	for _, step := range plan.Steps {
		var err error
		result := step.Result(plan.DefaultBranch)
		if step.Reply != nil {
			step.Reply = step.Reply.withOutcome(results, failures)
		}
		if step.Writes() {
			result, err = p.runStep(ctx, step)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", step.ID(), err))
		} else if result.Message != "" {
			results = append(results, result)
		}
	}
	return results, errors.Join(failures...)
}

// job carries out one step of a plan, in a clone of its own.
type job struct {
	client       *ghclient.Client
	repo         ghclient.Repo
	log          progress.Log
	mayAutoMerge bool
	step         Step
	clone        *git.Scratch
	branches     git.Branches
	branchName   string
	me           ghclient.User
	result       Result
}

func (p *Publisher) runStep(ctx context.Context, step Step) (Result, error) {
	clone, err := git.NewScratch(ctx, p.Remote, p.Environ)
	if err != nil {
		return Result{}, err
	}
	defer clone.Close()
	j := &job{client: p.Forge.Client, repo: p.Forge.Repo, log: p.Log, mayAutoMerge: p.MayAutoMerge, step: step, clone: clone}
	if j.branches, err = p.Forge.Branches(ctx, clone); err != nil {
		return Result{}, err
	}
	if j.me, err = p.Forge.identity(ctx); err != nil {
		return Result{}, err
	}
	j.branchName, j.result = step.Branch(j.branches.Default), step.Result(j.branches.Default)
	switch {
	case step.Propose != nil:
		err = j.openOrUpdate(ctx)
	case step.Close != "":
		err = j.closePull(ctx)
	case step.Issue != nil:
		err = j.syncIssue(ctx)
	case step.Retry:
		err = j.retryRefused(ctx)
	default:
		err = j.reply(ctx)
	}
	switch {
	case errors.Is(err, git.ErrMergeQueue):
		j.setResult(None, queuedReason, step.Number)
	case errors.Is(err, git.ErrRefMoved):
		j.setResult(None, "Someone pushed to `%s` during this run. Their push stands, and the next run goes on from it.", j.branchName)
	default:
		return j.result, err
	}
	return j.result, nil
}

func (j *job) committer() git.Person {
	return git.Person{Name: j.me.Login, Email: fmt.Sprintf("%d+%s@users.noreply.github.com", j.me.ID, j.me.Login)}
}

// isOurs reports whether an author may be sdkregen. Anyone can copy a marker, so that alone proves nothing.
func (j *job) isOurs(author ghclient.User) bool {
	return author.Bot || strings.EqualFold(author.Login, j.me.Login)
}

func (j *job) setResult(operation Operation, format string, args ...any) {
	j.result.Operation, j.result.Message = operation, fmt.Sprintf(format, args...)
}
