package bot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/summarize"
)

const (
	// titleLimit is GitHub's, in characters.
	titleLimit = 256

	footer = "<sub>sdkregen keeps this text and the branch up to date, and keeps your commits. " +
		"Close this pull request to skip the version. Comment `/sdkregen help` for commands.</sub>"
)

// NothingDue is the sentence for a pin with no upgrade to make. pinned is "" where there is no pin yet.
func NothingDue(pinned string) string {
	if pinned == "" {
		return "The upstream has no release that the config accepts."
	}
	return "Up to date at " + pinned + "."
}

func (c change) content() prbody.Content {
	pkg, move := c.result.Package, c.result.Move
	return prbody.Content{
		Name: pinID(pkg, move.Pin), OldVersion: project.VersionText(move.From), NewVersion: move.To.Version.String(),
		Upstream: upstreamName(move.Pin), Report: c.report, SDK: pkg.SDK, Notices: c.notices(),
	}
}

// proposal holds what follows from the config and the report.
func (c change) proposal() *pullreq.Proposal {
	options, whyNotSafe := c.config.PullRequest, c.whyNotSafe()
	proposal := &pullreq.Proposal{
		Title:     c.title(),
		Labels:    options.Labels,
		Assignees: union(options.Assignees, c.result.Package.Assignees),
		Draft:     options.Draft || c.needsWork(),
		Sources:   c.start.Sources, Failing: c.failure != nil,
		Safe: whyNotSafe == "", WhyNotSafe: whyNotSafe,
		SignOff: options.SignOff, SignCommits: options.SignCommits, MergeMethod: options.MergeMethod,

		TeamReviewers: options.TeamReviewers,
	}
	if options.AutoMerge != config.AutoMergeNever {
		proposal.AutoMerge = new(proposal.Safe)
	}
	for _, reviewer := range union(options.Reviewers, c.result.Package.Reviewers) {
		if _, team, isTeam := strings.Cut(reviewer, "/"); isTeam {
			proposal.TeamReviewers = union(proposal.TeamReviewers, []string{team})
		} else {
			proposal.Reviewers = append(proposal.Reviewers, reviewer)
		}
	}
	if c.report == nil {
		return proposal
	}
	proposal.Breaking, proposal.Bump = c.report.Count(summarize.LevelBreaking), string(c.report.Bump)
	if c.report.Impact != nil {
		proposal.BrokenLines = c.report.Impact.BrokenLines
	}
	levels := summarize.Levels()
	worst := slices.IndexFunc(levels, func(level summarize.Level) bool { return c.report.Count(level) > 0 })
	if worst >= 0 && options.LevelLabels[string(levels[worst])] != "" {
		proposal.Labels = union(proposal.Labels, []string{options.LevelLabels[string(levels[worst])]})
	}
	return proposal
}

func (c change) title() string {
	title := []rune(strings.Join(strings.Fields(c.expand(cmp.Or(c.config.PullRequest.Title, c.defaultTitle()))), " "))
	return string(title[:min(titleLimit, len(title))])
}

func (c change) commitMessage() string {
	return cmp.Or(c.expand(c.config.PullRequest.CommitMessage), c.title())
}

func (c change) defaultTitle() string {
	switch {
	case c.result.Move.From == nil:
		return "Generate {name} {new}"
	case upstream.CompareVersions(c.result.Move.To.Version, c.result.Move.From) < 0:
		return "Downgrade {name} from {old} to {new}"
	}
	return "Upgrade {name} from {old} to {new}"
}

func (c change) expand(template string) string {
	bump := "unknown"
	if c.report != nil {
		bump = string(c.report.Bump)
	}
	name := c.result.Package.ID()
	if pin := c.result.Move.Pin.Name; pin != "" {
		name = fmt.Sprintf("the %s of %s", pin, name)
	}
	return strings.NewReplacer(
		"{name}", name, "{old}", project.VersionText(c.result.Move.From), "{new}", c.result.Move.To.Version.String(),
		"{upstream}", upstreamName(c.result.Move.Pin), "{bump}", bump,
	).Replace(template)
}

func (p *pass) whereTheReportIs(c change, step pullreq.Step) string {
	if c.failure != nil {
		return ""
	}
	command := summarize.MarkdownCode(fmt.Sprintf("sdkregen diff origin/%s:%s origin/%s:%[2]s", p.base, c.result.Package.SDK, step.Branch(p.branches.Default)))
	if p.repo.RunURL == "" {
		return "For the full report, run " + command + "."
	}
	return fmt.Sprintf("The full report is in [the run's summary](%s), or run %s.", p.repo.RunURL, command)
}

func union(first, second []string) []string {
	all := slices.Clone(first)
	for _, name := range second {
		if !slices.ContainsFunc(all, func(known string) bool { return strings.EqualFold(known, name) }) {
			all = append(all, name)
		}
	}
	return all
}
