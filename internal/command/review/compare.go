package review

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/compare"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/pullreq/prbody"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/summarize"
)

// report adds one move to the result.
func (r *reviewer) report(ctx context.Context, m move, result *Result) error {
	if m.summary != "" {
		result.Summaries = append(result.Summaries, m.summary)
	}
	if m.unseen != "" {
		result.Unseen = append(result.Unseen, Unseen{Name: m.title(), Reason: m.unseen})
	}
	if m.before == nil || m.after == nil {
		return nil
	}
	for _, s := range []*side{m.before, m.after} {
		defer s.close()
		err := s.open(ctx)
		if isFatal(ctx, err) {
			return err
		}
		if err != nil {
			r.req.Bot.Log.Infof("%s: %v", m.title(), err)
			result.Unseen = append(result.Unseen, Unseen{Name: m.title(), Reason: "It moves, but was not compared: " + publishable(err)})
			return nil
		}
	}
	if m.before.release != nil && m.after.release != nil {
		m.notices = append(m.notices, r.addSchemas(ctx, m))
	}

	report, err := r.compare(ctx, m)
	if err != nil {
		return err
	}
	if len(report.Files) > 0 || report.Bump != summarize.BumpNone || len(report.NotJudged()) > 0 || m.before.id() != m.after.id() {
		result.SDKs = append(result.SDKs, m.section(report))
	}
	return nil
}

// addSchemas gives two releases their schemas. It returns a notice if it cannot.
func (r *reviewer) addSchemas(ctx context.Context, m move) (notice string) {
	schemas := pydeps.Schemas{Index: r.req.Index, Catalog: r.req.Bot.Catalog, WebURL: r.req.Repo.WebURL}
	for _, s := range []*side{m.before, m.after} {
		var err error
		// The base's release names the repository, so that a pull request cannot choose what our token reads.
		s.schema, err = schemas.Of(ctx, *s.release, m.before.files)
		if err != nil {
			r.req.Bot.Log.Infof("%s: %v", m.name, err)
			return "Which inputs now force a replacement is unseen, because " + summarize.MarkdownText(publishable(err))
		}
	}
	return ""
}

func (r *reviewer) compare(ctx context.Context, m move) (*summarize.Report, error) {
	defer r.req.Bot.Log.Start("Comparing " + m.title()).Finish()
	program, err := r.program(ctx, m)
	if err != nil {
		return nil, err
	}
	options := summarize.Options{Rules: r.settings.Rules, Accept: r.settings.Accept}
	options.Languages = project.ShippedLanguages(m.after.folder, r.commits.before.tree, r.commits.after.tree)
	// A repository that only publishes the SDK has no program to report on.
	if packages := topFolders(m.before.files); len(packages) > 0 && (len(m.users) > 0 || importsAny(program, packages)) {
		options.Program = program
	}

	sideOf := func(s *side) upgrade.Side {
		side := upgrade.Side{Files: s.files, Schema: project.Schema{Data: s.schema}}
		side.Version, _ = config.ParseVersion(s.version)
		if s.version == "" {
			side.Version = command.RecordedVersion(s.files, ".")
		}
		return side
	}
	before, after := sideOf(m.before), sideOf(m.after)
	if before.Version == nil || after.Version == nil || before.Version.Equal(after.Version) {
		before.Version, after.Version = nil, nil // a provider's own SDK keeps one placeholder
	}
	report, err := upgrade.Compare(ctx, project.Workspace{Log: progress.Discard}, project.Package{SDK: "."}, before, after, options)
	if err != nil {
		return nil, err
	}
	// PEP 440 has versions that are no semantic ones.
	report.OldVersion, report.NewVersion = cmp.Or(m.before.version, report.OldVersion), cmp.Or(m.after.version, report.NewVersion)
	if (m.before.origin == "") != (m.after.origin == "") || compare.IsWheel(m.before.files) != compare.IsWheel(m.after.files) {
		compare.HidePackaging(report, m.before.files, m.after.files)
	}
	return report, nil
}

func topFolders(files fs.FS) []string {
	var names []string
	entries, _ := fs.ReadDir(files, ".")
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func importsAny(program fs.FS, packages []string) bool {
	imports := pydeps.Imports(program)
	return slices.ContainsFunc(packages, func(name string) bool { return imports[pypi.Normalize(name)] != pydeps.NotImported })
}

// maxNamedFiles keeps a bump in a hundred projects to one line.
const maxNamedFiles = 3

func (m move) section(report *summarize.Report) prbody.ReviewedSDK {
	sdk := prbody.ReviewedSDK{Name: m.title(), Folder: m.after.folder, Report: report, Title: "Changes to " + summarize.MarkdownCode(m.title())}
	if m.before.version != "" && m.after.version != "" {
		sdk.Title += summarize.MarkdownText(fmt.Sprintf(" from %s to %s", m.before.version, m.after.version))
	}
	var sentences []string
	if len(m.files) > 0 {
		named := prbody.AsCode(m.files[:min(len(m.files), maxNamedFiles)])
		if more := len(m.files) - len(named); more > 0 {
			named[len(named)-1] += fmt.Sprintf(" and %d more", more)
		}
		sentences = append(sentences, "It moves in "+strings.Join(named, ", ")+".")
	}
	if from := m.before.folder; from != "" && from != m.after.folder {
		sentences = append(sentences, "It was in "+summarize.MarkdownCode(from)+".")
	}
	if paragraph := strings.TrimSpace(strings.Join(append(sentences, m.notices...), " ")); paragraph != "" {
		sdk.Notices = []string{paragraph}
	}
	return sdk
}
