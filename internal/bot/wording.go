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
	"github.com/sdkregen/sdkregen/summarize"
)

const (
	// titleLimit is GitHub's, in characters.
	titleLimit = 256

	footer = "<sub>sdkregen keeps this text and the branch up to date, and keeps your commits on top. " +
		"Close this pull request to skip the version. Comment `/sdkregen help` for commands.</sub>"
)

func (c change) content() prbody.Content {
	return prbody.Content{
		Name: c.pkg.ID(), OldVersion: project.VersionText(c.move.From), NewVersion: c.move.To.Version.String(),
		Upstream: upstreamName(c.pkg), Report: c.report, SDK: c.pkg.SDK, Notices: c.outcome.Notices,
	}
}

// proposal holds what follows from the config and the report.
func (c change) proposal() *pullreq.Proposal {
	options := c.config.PullRequest
	report := c.report
	proposal := &pullreq.Proposal{
		Title:    c.title(),
		Breaking: report.Count(summarize.LevelBreaking), Bump: string(report.Bump),
		Labels:    options.Labels,
		Assignees: union(options.Assignees, c.pkg.Assignees),
		Draft:     options.Draft || c.outcome.Unfinished,
		SignOff:   options.SignOff, SignCommits: options.SignCommits, MergeMethod: options.MergeMethod,

		TeamReviewers: options.TeamReviewers,
	}
	for _, reviewer := range union(options.Reviewers, c.pkg.Reviewers) {
		if _, team, isTeam := strings.Cut(reviewer, "/"); isTeam {
			proposal.TeamReviewers = union(proposal.TeamReviewers, []string{team})
		} else {
			proposal.Reviewers = append(proposal.Reviewers, reviewer)
		}
	}
	if len(report.Changes) > 0 {
		if label := options.LevelLabels[string(report.Changes[0].Level)]; label != "" {
			proposal.Labels = union(proposal.Labels, []string{label})
		}
	}
	if options.AutoMerge != config.AutoMergeNever {
		warned := options.AutoMerge == config.AutoMergeSafe && report.Count(summarize.LevelWarning) > 0
		proposal.AutoMerge = new(proposal.Breaking == 0 && !warned)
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
	case c.move.From == nil:
		return "Generate {name} {new}"
	case c.move.To.Version.LessThan(c.move.From):
		return "Downgrade {name} from {old} to {new}"
	}
	return "Upgrade {name} from {old} to {new}"
}

func (c change) expand(template string) string {
	return strings.NewReplacer(
		"{name}", c.pkg.ID(), "{old}", project.VersionText(c.move.From), "{new}", c.move.To.Version.String(),
		"{upstream}", upstreamName(c.pkg), "{bump}", string(c.report.Bump),
	).Replace(template)
}

func (p *pass) whereTheReportIs(c change, step pullreq.Step) string {
	command := summarize.MarkdownCode(fmt.Sprintf("sdkregen diff origin/%s:%s origin/%s:%[2]s", p.base, c.pkg.SDK, step.Branch(p.branches.Default)))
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
