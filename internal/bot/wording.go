package bot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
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

func (u *upgrade) content(report *summarize.Report) prbody.Content {
	return prbody.Content{
		Name: u.pkg.ID(), OldVersion: versionText(u.pinned), NewVersion: u.to.Version.String(),
		Upstream: upstreamName(u.pkg), Report: report, SDK: u.sdk, Notices: u.outcome.Notices,
	}
}

// proposal holds what follows from the config and the report.
func (u *upgrade) proposal(report *summarize.Report, tree string) *pullreq.Proposal {
	options := u.settings.PullRequest
	title := strings.Join(strings.Fields(u.expand(cmp.Or(options.Title, u.defaultTitle()), report)), " ")
	title = string([]rune(title)[:min(titleLimit, len([]rune(title)))])
	proposal := &pullreq.Proposal{
		Title:    title,
		Commits:  []pullreq.Commit{{Tree: tree, Message: cmp.Or(u.expand(options.CommitMessage, report), title)}},
		Breaking: report.Count(summarize.LevelBreaking), Bump: string(report.Bump),
		Labels:    options.Labels,
		Assignees: union(options.Assignees, u.pkg.Assignees),
		Draft:     options.Draft || u.outcome.Unfinished,
		SignOff:   options.SignOff, SignCommits: options.SignCommits, MergeMethod: options.MergeMethod,

		TeamReviewers: options.TeamReviewers,
	}
	for _, reviewer := range union(options.Reviewers, u.pkg.Reviewers) {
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

func (u *upgrade) defaultTitle() string {
	switch {
	case u.pinned == nil:
		return "Generate {name} {new}"
	case u.to.Version.LessThan(u.pinned):
		return "Downgrade {name} from {old} to {new}"
	}
	return "Upgrade {name} from {old} to {new}"
}

func (u *upgrade) expand(template string, report *summarize.Report) string {
	return strings.NewReplacer(
		"{name}", u.pkg.ID(), "{old}", versionText(u.pinned), "{new}", u.to.Version.String(),
		"{upstream}", upstreamName(u.pkg), "{bump}", string(report.Bump),
	).Replace(template)
}

func (p *pass) whereTheReportIs(u *upgrade, step pullreq.Step) string {
	command := prbody.Code(fmt.Sprintf("sdkregen diff origin/%s:%s origin/%s:%[2]s", p.base, u.sdk, step.Branch(p.branches.Default)))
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
