package pullreq

import (
	"context"
	"errors"
	"slices"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// Sources says which of people's changes on the branch the SDK was made with. It holds no author and no
// content: publishing takes those from the branch again, and checks that it arrives at the same tree.
type Sources struct {
	// Files are those whose changes go below our commits. Changes to other files go on top.
	Files []string `json:"files"`
	// Tree is the base with those changes.
	Tree string `json:"tree"`
	// Generated are the generator's files that people have changed.
	Generated []string `json:"generated,omitempty"`
	// SchemaFile is one that nobody edits by hand, so a commit that changes it has run the generator.
	SchemaFile string `json:"schema_file,omitempty"`
}

// Layout tells a package's files apart.
type Layout struct {
	// IsSource is also told whether our own commits on the branch wrote the file.
	IsSource    func(name string, written bool) bool
	IsGenerated func(name string) bool
	SchemaFile  string
}

// Start is what an upgrade is made from: the base, with the source commits of the branch.
type Start struct {
	Commit string
	// Sources is nil where people have changed nothing, or where Conflict is set.
	Sources *Sources
	// Mends are the subjects of our earlier mends, which lie below people's commits.
	Mends []string
	// AddsAPI is whether a mend of ours chose a public name that people's commits now hold or build on.
	AddsAPI bool
	// Conflict is the id of a source commit that does not apply to the base, or "".
	Conflict string
}

// FindStart puts the source commits of the decision's branch on the base, in clone.
func (d Decision) FindStart(ctx context.Context, clone *git.Scratch, branches git.Branches, layout Layout) (Start, error) {
	start := Start{Commit: branches.Tips[d.Step.Base]}
	if d.Recreate {
		return start, nil
	}
	// These commits are never pushed, so their committer does not matter.
	j := &job{step: d.Step, clone: clone, branches: branches, branchName: d.Step.Branch(branches.Default), me: ghclient.User{Login: "sdkregen"}}
	found, err := j.inspectBranch(ctx, d.Step.Tip, d.pulls)
	if err != nil || len(found.edits) == 0 {
		return start, err
	}
	sources, err := j.classifyFiles(ctx, found, layout)
	if err != nil {
		return start, err
	}
	below, err := j.applySources(ctx, start.Commit, d.Step.Tip, found, sources)
	if conflict, ok := errors.AsType[*replayConflict](err); ok {
		start.Conflict = conflict.commit.ID
		return start, nil
	}
	sources.Tree = below.tree
	return Start{Commit: below.commit, Sources: sources, Mends: below.mends, AddsAPI: found.addsAPI && below.people+len(below.mends) > 0}, err
}

// classifyFiles finds the sources and the generated files among those that the branch's edits change.
func (j *job) classifyFiles(ctx context.Context, found branchCommits, layout Layout) (*Sources, error) {
	written := map[string]bool{}
	for _, ours := range found.stamps {
		names, err := j.clone.ChangedPaths(ctx, ours.Before, ours.After)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			written[name] = true
		}
	}
	var files []string
	for _, edit := range found.editsAndMends {
		names, err := j.changedFiles(ctx, edit)
		if err != nil {
			return nil, err
		}
		files = append(files, names...)
	}
	sources := &Sources{SchemaFile: layout.SchemaFile}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(files))) {
		if layout.IsGenerated(name) {
			sources.Generated = append(sources.Generated, name)
		} else if layout.IsSource(name, written[name]) {
			sources.Files = append(sources.Files, name)
		}
	}
	return sources, nil
}

func (j *job) changedFiles(ctx context.Context, edit manualEdit) ([]string, error) {
	if edit.before == "" {
		return nil, nil
	}
	return j.clone.ChangedPaths(ctx, edit.before, edit.commit.Tree)
}

// appliedSources is the part of a branch below our commits.
type appliedSources struct {
	commit, tree string
	people       int
	mends        []string
	// fromTip are files that were taken as the branch's tip has them, because a commit to them did not apply.
	fromTip []string
	// rest are the edits that are left to go on top of our commits.
	rest []manualEdit
}

// applySources commits the changes to the sources' files on top of base, with their authors and messages.
func (j *job) applySources(ctx context.Context, base, tip string, found branchCommits, sources *Sources) (below appliedSources, err error) {
	below.commit = base
	if below.tree, err = j.clone.TreeID(ctx, base); err != nil {
		return below, err
	}
	var parts []manualEdit
	if parts, below.rest, err = j.splitEdits(ctx, found.editsAndMends, sources); err != nil {
		return below, err
	}
	for _, part := range parts {
		applied, err := j.clone.Apply(ctx, part.before, part.commit.Tree, below.tree)
		if err != nil {
			return below, err
		}
		if len(applied.Conflicts) > 0 && part.isOurs {
			// The upgrade makes the mend again if it is still needed.
			continue
		}
		if len(applied.Conflicts) > 0 {
			var at string
			if applied.Tree, at, err = j.settleFromBranch(ctx, applied, base, part.commit, tip); err != nil {
				return below, err
			}
			if at != part.commit.ID {
				below.fromTip = append(below.fromTip, applied.Conflicts...)
			}
		}
		if applied.Tree == below.tree {
			continue
		}
		commit := git.Commit{Tree: applied.Tree, Parents: []string{below.commit}, Author: part.commit.Author, Committer: j.committer(), Message: part.commit.Message}
		if below.commit, err = j.clone.WriteCommit(ctx, commit); err != nil {
			return below, err
		}
		below.tree = applied.Tree
		if isMend(commit.Message) {
			below.mends = append(below.mends, commit.Subject())
		} else {
			below.people++
		}
	}
	return below, nil
}

// splitEdits divides each edit into its changes to the sources' files and the rest. A mend is kept
// only below a person's source commit, which may build on it.
func (j *job) splitEdits(ctx context.Context, edits []manualEdit, sources *Sources) (parts, rest []manualEdit, _ error) {
	needed, ranGenerator := 0, false
	for _, edit := range edits {
		names, err := j.changedFiles(ctx, edit)
		if err != nil {
			return nil, nil, err
		}
		part, other, err := j.splitEdit(ctx, edit, sources.Files)
		if err != nil {
			return nil, nil, err
		}
		hasSources := part.commit.Tree != part.before
		if hasSources {
			parts = append(parts, part)
		}
		if edit.isOurs {
			continue
		}
		if hasSources {
			needed = len(parts)
		}
		ranGenerator = ranGenerator || slices.Contains(names, sources.SchemaFile)
		other.isRegenerated = hasSources || ranGenerator
		if !hasSources || other.commit.Tree != other.before {
			rest = append(rest, other)
		}
	}
	return parts[:needed], rest, nil
}

// splitEdit returns an edit's changes to files, and those that follow them to make it whole.
func (j *job) splitEdit(ctx context.Context, edit manualEdit, files []string) (part, other manualEdit, err error) {
	between := edit.before
	if edit.before != "" && len(files) > 0 {
		between, err = j.clone.Graft(ctx, edit.before, edit.commit.Tree, files)
	}
	part, other = edit, edit
	part.commit.Tree, other.before = between, between
	return part, other, err
}

// settleFromBranch takes the files of a conflict as the branch has them, and says at which commit. A person's
// line may lie beside one that our upgrade changed, or they have settled it with the base in a later merge.
func (j *job) settleFromBranch(ctx context.Context, applied git.Merged, base string, commit git.Commit, tip string) (tree, at string, _ error) {
	for _, at := range []string{commit.ID, tip} {
		merged, err := j.clone.Merge(ctx, base, at)
		if err != nil {
			return "", "", err
		}
		if !slices.ContainsFunc(applied.Conflicts, func(name string) bool { return slices.Contains(merged.Conflicts, name) }) {
			tree, err := j.clone.Graft(ctx, applied.Tree, merged.Tree, applied.Conflicts)
			return tree, at, err
		}
	}
	return "", "", &replayConflict{commit: commit, paths: applied.Conflicts}
}

// verifiedSources does again what the plan says that it did, so that no plan can put its own content
// under a person's name, or past the check of what our commits change.
func (j *job) verifiedSources(ctx context.Context, tip string, found branchCommits) (appliedSources, error) {
	proposal := j.step.Propose
	if proposal.Sources == nil {
		return appliedSources{commit: proposal.BaseCommit, rest: found.edits}, nil
	}
	below, err := j.applySources(ctx, proposal.BaseCommit, tip, found, proposal.Sources)
	if _, conflicts := errors.AsType[*replayConflict](err); conflicts || err == nil && below.tree != proposal.Sources.Tree {
		return below, fault.Input("the plan starts from files that the commits on %s do not give", j.branchName).Hint(planAgain)
	}
	return below, err
}

// holdsTheResult reports whether merging the branch as it is gives what pushing would, as it does
// after a person has run the generator themselves.
func (j *job) holdsTheResult(ctx context.Context, tip string, below appliedSources) (bool, error) {
	commits := j.step.Propose.Commits
	generated, err := j.clone.WriteCommit(ctx, git.Commit{Tree: commits[len(commits)-1].Tree, Author: j.committer(), Committer: j.committer()})
	if err != nil {
		return false, err
	}
	trial := builtBranch{generated: generated}
	err = j.replay(ctx, &trial, below.rest)
	if _, conflicts := errors.AsType[*replayConflict](err); conflicts {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	wanted, err := j.clone.TreeID(ctx, trial.tip)
	if err != nil {
		return false, err
	}
	merged, err := j.clone.Merge(ctx, j.step.Propose.BaseCommit, tip)
	return len(merged.Conflicts) == 0 && merged.Tree == wanted, err
}
