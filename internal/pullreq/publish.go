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
	Forge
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

// Result is what one step came to.
type Result struct {
	Package    string    `json:"package"`
	Operation  Operation `json:"operation"`
	Number     int       `json:"number,omitempty"`
	URL        string    `json:"url,omitempty"`
	Branch     string    `json:"branch,omitempty"`
	OldVersion string    `json:"old_version,omitempty"`
	NewVersion string    `json:"new_version,omitempty"`
	Breaking   int       `json:"breaking"`
	Bump       string    `json:"bump,omitempty"`
	// Message is a sentence of safe Markdown.
	Message string `json:"message"`
}

// Result returns what a step comes to when nothing is written.
func (s Step) Result(defaultBranch string) Result {
	result := Result{
		Package: s.ID(), Operation: None, Number: s.Number, URL: s.URL,
		OldVersion: s.From, NewVersion: s.To, Breaking: s.Breaking, Bump: s.Bump, Message: s.Reason,
	}
	if defaultBranch != "" && (s.Number != 0 || s.Propose != nil) {
		result.Branch = s.Branch(defaultBranch)
	}
	if s.Propose != nil {
		result.Breaking, result.Bump = s.Propose.Breaking, s.Propose.Bump
	}
	return result
}

// Writes reports whether the step does more than report.
func (s Step) Writes() bool {
	return s.Propose != nil || s.Close != "" || s.Issue != nil || s.Reply != nil
}

// Publish takes each step in turn. A step that fails does not stop the others.
func (p *Publisher) Publish(ctx context.Context, plan *Plan) ([]Result, error) {
	if named, err := ghclient.ParseRepo(plan.Repository); err != nil || !named.Equal(p.Repo) {
		return nil, fault.Input("the plan is for %q, not for %s", plan.Repository, p.Repo).
			Hint("publish it in the repository that it was made in, or pass --repo")
	}
	var results []Result
	var failures []error
	for _, step := range plan.Steps {
		result, err := step.Result(plan.DefaultBranch), error(nil)
		if step.Reply != nil {
			step.Reply = step.Reply.after(results, failures)
		}
		if step.Writes() {
			result, err = p.take(ctx, step)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", step.ID(), err))
		} else if result.Message != "" {
			results = append(results, result)
		}
	}
	return results, errors.Join(failures...)
}

// job is one step being carried out, in a clone that holds nothing else.
type job struct {
	*Publisher
	Step
	clone    *git.Scratch
	branches git.Branches
	branch   string
	me       ghclient.User
	result   Result
}

func (p *Publisher) take(ctx context.Context, step Step) (Result, error) {
	clone, err := git.NewScratch(ctx, p.Remote, p.Environ)
	if err != nil {
		return Result{}, err
	}
	defer clone.Close()
	j := &job{Publisher: p, Step: step, clone: clone}
	if j.branches, err = p.Branches(ctx, clone); err != nil {
		return Result{}, err
	}
	if j.me, err = p.identity(ctx); err != nil {
		return Result{}, err
	}
	j.branch, j.result = step.Branch(j.branches.Default), step.Result(j.branches.Default)
	switch {
	case step.Propose != nil:
		err = j.propose(ctx)
	case step.Close != "":
		err = j.close(ctx)
	case step.Issue != nil:
		err = j.report(ctx)
	default:
		err = j.reply(ctx)
	}
	if errors.Is(err, git.ErrRefMoved) {
		j.say(None, "Someone pushed to `%s` during this run. Their push stands, and the next run goes on from it.", j.branch)
		err = nil
	}
	return j.result, err
}

// Branches lists the remote's branches and makes sure that the default one is known.
func (f Forge) Branches(ctx context.Context, clone *git.Scratch) (git.Branches, error) {
	branches, err := clone.Branches(ctx)
	if err != nil || branches.Default != "" {
		return branches, err
	}
	repository, err := f.Client.Repository(ctx, f.Repo)
	branches.Default = repository.DefaultBranch
	if usual := usualDefault(branches); branches.Default == "" && usual != "" && (err == nil || refused(err)) {
		branches.Default, err = usual, nil
	}
	return branches, err
}

// usualDefault stands in where neither git nor the API names the default branch.
func usualDefault(branches git.Branches) string {
	for _, name := range []string{"main", "master"} {
		if branches.Tips[name] != "" {
			return name
		}
	}
	return ""
}

// identity is who the token acts as. Only a workflow's own token may be unable to ask.
func (f Forge) identity(ctx context.Context) (ghclient.User, error) {
	me, err := f.Client.Viewer(ctx)
	if me.Login == "" && (err == nil || refused(err)) && !errors.Is(err, ghclient.ErrUnauthorized) {
		return ghclient.User{Login: "github-actions[bot]", ID: 41898282, Bot: true}, nil
	}
	return me, err
}

func (j *job) person() git.Person {
	return git.Person{Name: j.me.Login, Email: fmt.Sprintf("%d+%s@users.noreply.github.com", j.me.ID, j.me.Login)}
}

// isOurs reports whether we wrote something that carries our marker.
func (j *job) isOurs(author ghclient.User) bool {
	return author.Bot || strings.EqualFold(author.Login, j.me.Login)
}

func (j *job) say(operation Operation, format string, args ...any) {
	j.result.Operation, j.result.Message = operation, fmt.Sprintf(format, args...)
}

// refused reports whether GitHub answered no, so that asking again would change nothing.
func refused(err error) bool {
	failure, ok := errors.AsType[*ghclient.Error](err)
	return ok && failure.Status < 500 && failure.Unwrap() == nil && !errors.Is(err, ghclient.ErrRateLimited)
}
