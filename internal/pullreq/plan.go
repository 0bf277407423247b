package pullreq

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

const (
	// planFormat is the highest format that this program reads.
	planFormat = 2
	// maxPlanSize bounds a plan file. Rewriting all of the largest SDK takes about 70 MB.
	maxPlanSize = 512 << 20
	// planAgain is the hint for a plan that does not fit the repository.
	planAgain = "make the plan again with `sdkregen run --plan-out`"
)

// Plan is everything that a pass wants to write. It holds data only, and publishing trusts none of it.
type Plan struct {
	FormatVersion int    `json:"format_version"`
	Repository    string `json:"repository"`
	// DefaultBranch is for showing the plan. Publishing asks the remote.
	DefaultBranch string `json:"default_branch"`
	Steps         []Step `json:"steps"`
}

// NewPlan returns a plan with nothing to do.
func NewPlan(repository string) *Plan {
	return &Plan{FormatVersion: 1, Repository: repository, Steps: []Step{}}
}

// Add appends a step, and raises the format if a reader of format 1 would carry it out wrongly: on the
// provider's branch, with people's work in a commit of ours, or as a finished upgrade.
func (p *Plan) Add(step Step) {
	p.Steps = append(p.Steps, step)
	if step.Pin != "" || step.Propose != nil && (step.Propose.Sources != nil || step.Propose.Failing) {
		p.FormatVersion = 2
	}
}

// Writes reports whether publishing the plan would write anything.
func (p *Plan) Writes() bool { return slices.ContainsFunc(p.Steps, Step.Writes) }

// Step is what happens to one subject. With none of its actions set, it only reports.
type Step struct {
	// Subject is embedded because its fields lie at the top of the stored JSON.
	Subject
	// Number is the pull request that the plan saw, or 0.
	Number int    `json:"number,omitempty"`
	URL    string `json:"url,omitempty"`
	// Last is the latest pull request that the plan saw on the branch, open or not, or 0.
	Last int `json:"last,omitempty"`
	// Tip is where the plan saw the branch, or "" when it did not exist.
	Tip  string `json:"tip,omitempty"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Breaking, Bump and BrokenLines describe an open pull request that the step leaves as it is.
	Breaking    int    `json:"breaking,omitempty"`
	Bump        string `json:"bump,omitempty"`
	BrokenLines int    `json:"broken_lines,omitempty"`
	// Reason says why, in a sentence of safe Markdown.
	Reason string `json:"reason,omitempty"`

	Propose *Proposal `json:"propose,omitempty"`
	Close   Closing   `json:"close,omitempty"`
	Issue   *Issue    `json:"issue,omitempty"`
	Reply   *Reply    `json:"reply,omitempty"`
	// Retry sets what the marker says that GitHub refused before: labels or auto-merge.
	Retry bool `json:"retry,omitempty"`
}

// Proposal opens a pull request or brings it up to date.
type Proposal struct {
	BaseCommit string `json:"base_commit"`
	// Inputs is a fingerprint of what the SDK is made from.
	Inputs    string `json:"inputs"`
	HeldUntil string `json:"held_until,omitempty"`
	// Sources is set where people have changed the branch, and the SDK could depend on that.
	Sources *Sources `json:"sources,omitempty"`
	// Failing is set where the pin has moved but the build failed. Each run then tries again.
	Failing bool `json:"failing,omitempty"`
	// Commits go on top of BaseCommit and people's source commits. Pack is a git pack with their content.
	Commits []Commit `json:"commits"`
	Pack    []byte   `json:"pack"`
	// Rebase pushes even when the change itself is as before. Recreate also sets people's commits aside.
	Rebase   bool `json:"rebase,omitempty"`
	Recreate bool `json:"recreate,omitempty"`

	Title string `json:"title"`
	// Body links the last commit by its tree's id, which publishing replaces with the commit's.
	Body string `json:"body"`
	// Comment says what is new since the last push, which was the commit Since.
	Since    string `json:"since,omitempty"`
	Comment  string `json:"comment,omitempty"`
	Breaking int    `json:"breaking"`
	Bump     string `json:"bump"`
	// BrokenLines counts the lines of the repository's own programs that the change breaks.
	BrokenLines int `json:"broken_lines,omitempty"`

	Labels        []string `json:"labels,omitempty"`
	Reviewers     []string `json:"reviewers,omitempty"`
	TeamReviewers []string `json:"team_reviewers,omitempty"`
	Assignees     []string `json:"assignees,omitempty"`
	Draft         bool     `json:"draft,omitempty"`
	SignOff       bool     `json:"sign_off,omitempty"`
	SignCommits   bool     `json:"sign_commits,omitempty"`
	// AutoMerge is whether the change meets the policy, and nil without one.
	AutoMerge   *bool  `json:"auto_merge,omitempty"`
	MergeMethod string `json:"merge_method,omitempty"`
	// Safe is whether the change may merge unread: it meets the config's policy, or `safe` when the
	// config has none. WhyNotSafe is a clause of safe Markdown, such as "it has 2 breaking changes".
	Safe       bool   `json:"safe,omitempty"`
	WhyNotSafe string `json:"why_not_safe,omitempty"`
}

// Commit is a commit without the parent and the author that publishing gives it.
type Commit struct {
	Message string `json:"message"`
	Tree    string `json:"tree"`
}

// Issue is a package's one issue about a failing upgrade. An empty one closes it.
type Issue struct {
	Title string `json:"title,omitempty"`
	Body  string `json:"body,omitempty"`
}

// Reply answers a command in a comment.
type Reply struct {
	CommentID int64  `json:"comment_id"`
	Reaction  string `json:"reaction"`
	// Text is the answer. When it is empty, the answer is the outcome of the steps before.
	Text string `json:"text,omitempty"`
	// RunURL is the workflow run that the answer links if a step fails, or "".
	RunURL string `json:"run_url,omitempty"`
}

// ReadPlan reads a plan file. name is for messages.
func ReadPlan(r io.Reader, name string) (*Plan, error) {
	const hint = "pass the file that `sdkregen run --plan-out` wrote, with the same version of sdkregen"
	var plan Plan
	limited := &io.LimitedReader{R: r, N: maxPlanSize}
	err := json.NewDecoder(limited).Decode(&plan)
	switch {
	case limited.N == 0:
		return nil, fault.Input("%s is over the limit of %d MiB", name, maxPlanSize>>20).Hint(hint)
	case plan.FormatVersion > planFormat:
		return nil, fault.Input("%s has format %d, which a later sdkregen wrote", name, plan.FormatVersion).Hint(hint)
	case err != nil:
		return nil, fault.Input("%s is not a plan: %w", name, err).Hint(hint)
	case plan.FormatVersion < 1 || plan.Repository == "":
		return nil, fault.Input("%s is not a plan: it lacks format_version or repository", name).Hint(hint)
	}
	for i, step := range plan.Steps {
		if problem := step.validate(); problem != "" {
			return nil, fault.Input("%s: step %d %s", name, i+1, problem).Hint(hint)
		}
	}
	return &plan, nil
}

// validate says what is wrong with a step's form, or "".
func (s Step) validate() string {
	if s.Package == "" || s.Dir == "" || s.Base == "" {
		return "lacks its package, dir or base"
	}
	if !pinName.MatchString(s.Pin) {
		return "has a pin that is no plain word"
	}
	if s.Tip != "" && !git.IsID(s.Tip) {
		return "has a tip that is no commit id"
	}
	if !slices.Contains([]Closing{"", ClosedObsolete, ClosedIgnoredVersion, ClosedIgnoredMajor}, s.Close) {
		return "has an unknown reason to close"
	}
	p := s.Propose
	if p == nil {
		return ""
	}
	draft := marker{Format: markerFormat, Version: s.To, Generated: p.BaseCommit}
	for _, commit := range p.Commits {
		draft.Stamps = append(draft.Stamps, stamp{Before: commit.Tree, After: commit.Tree})
	}
	if !draft.valid() {
		return "lacks a version, a base commit or commits"
	}
	if p.Sources != nil && (s.Tip == "" || p.Recreate || !git.IsID(p.Sources.Tree)) {
		return "has sources without a branch or a tree"
	}
	if p.Comment != "" && !git.IsID(p.Since) {
		return "has a comment without the commit that it compares with"
	}
	if beginMarker.MatchString(p.Body) || strings.Contains(p.Body, endMarker) {
		return "has a marker in its body"
	}
	return ""
}

// Writes reports whether the step does more than report.
func (s Step) Writes() bool {
	return s.Propose != nil || s.Close != "" || s.Issue != nil || s.Reply != nil || s.Retry
}
