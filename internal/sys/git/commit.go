package git

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Person is a commit's author or committer. An empty Date means now.
type Person struct{ Name, Email, Date string }

// Commit is a commit as read, or one to write.
type Commit struct {
	ID, Tree string
	Parents  []string
	Author   Person
	// Committer has no date when it is read.
	Committer Person
	Message   string
}

// Subject returns the first line of the message.
func (c Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// Log returns the commits that head has and none of others has, parents first.
func (r *Repo) Log(ctx context.Context, head string, others ...string) ([]Commit, error) {
	const fields = 9
	args := []string{"log", "-z", "--reverse", "--topo-order", "--no-use-mailmap", "--date=raw",
		"--format=%H%x00%T%x00%P%x00%an%x00%ae%x00%ad%x00%cn%x00%ce%x00%B", "--end-of-options", head}
	for _, other := range others {
		args = append(args, "^"+other)
	}
	out, err := r.run(ctx, call{args: append(args, "--")})
	var commits []Commit
	for rest := records(out); len(rest) >= fields; rest = rest[fields:] {
		commits = append(commits, Commit{
			ID: rest[0], Tree: rest[1], Parents: strings.Fields(rest[2]),
			Author:    Person{Name: rest[3], Email: rest[4], Date: rest[5]},
			Committer: Person{Name: rest[6], Email: rest[7]}, Message: rest[8],
		})
	}
	return commits, err
}

// TreeID returns the id of a commit's tree, without fetching the tree.
func (r *Repo) TreeID(ctx context.Context, commit string) (string, error) {
	return r.text(ctx, "log", "-1", "--format=%T", "--end-of-options", commit, "--")
}

// MergeBase returns the best common ancestor of two commits, or "" when they have none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) (string, error) {
	id, err := r.text(ctx, "merge-base", "--end-of-options", a, b)
	if exitedWith(err, 1) {
		return "", nil
	}
	return id, err
}

// WriteCommit stores a commit and returns its id.
func (s *Scratch) WriteCommit(ctx context.Context, commit Commit) (string, error) {
	args := []string{"commit-tree"}
	for _, parent := range commit.Parents {
		args = append(args, "-p", parent)
	}
	env := append(commit.Author.variables("AUTHOR"), commit.Committer.variables("COMMITTER")...)
	id, err := s.runRetrying(ctx, call{args: append(args, commit.Tree), stdin: strings.NewReader(commit.Message), env: env})
	return strings.TrimSpace(string(id)), err
}

func (p Person) variables(role string) []string {
	return []string{"GIT_" + role + "_NAME=" + p.Name, "GIT_" + role + "_EMAIL=" + p.Email, "GIT_" + role + "_DATE=" + p.Date}
}

// Merged is the result of a merge. With conflicts, Tree holds conflict markers.
type Merged struct {
	Tree      string
	Conflicts []string
}

// Apply cherry-picks the change between the trees before and after onto a third tree.
func (s *Scratch) Apply(ctx context.Context, before, after, onto string) (Merged, error) {
	switch before {
	case onto:
		return Merged{Tree: after}, nil
	case after:
		return Merged{Tree: onto}, nil
	}
	// merge-tree takes a base of our choice only from git 2.40 on, so each tree gets a throwaway commit.
	nobody := Person{Name: "sdkregen", Email: "sdkregen@localhost"}
	var commits []string
	for _, tree := range []string{before, onto, after} {
		id, err := s.WriteCommit(ctx, Commit{Tree: tree, Parents: commits[:min(len(commits), 1)], Author: nobody, Committer: nobody})
		if err != nil {
			return Merged{}, err
		}
		commits = append(commits, id)
	}
	return s.Merge(ctx, commits[1], commits[2])
}

// Merge merges two commits as git would by itself.
func (s *Scratch) Merge(ctx context.Context, ours, theirs string) (Merged, error) {
	out, err := s.runRetrying(ctx, call{args: []string{
		"merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories", ours, theirs,
	}})
	if exitedWith(err, 129) {
		return Merged{}, fault.Failed("replaying commits needs git 2.38 or later: %w", err).Hint("install a newer git")
	}
	lines := records(out)
	if len(lines) == 0 || (err != nil && !exitedWith(err, 1)) {
		return Merged{}, errors.Join(fmt.Errorf("cannot merge the commits %.12s and %.12s", ours, theirs), err)
	}
	merged := Merged{Tree: lines[0], Conflicts: lines[1:]}
	if err != nil && len(merged.Conflicts) == 0 {
		merged.Conflicts = []string{"a renamed folder"}
	}
	return merged, nil
}

// ChangedPaths returns every path that differs between two trees.
func (s *Scratch) ChangedPaths(ctx context.Context, before, after string) ([]string, error) {
	out, err := s.runRetrying(ctx, call{args: []string{
		"diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", before, after, "--",
	}})
	return records(out), err
}
