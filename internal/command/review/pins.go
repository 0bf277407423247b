package review

import (
	"context"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/summarize"
)

// pinMoves finds the pins that move without their SDK, which git ignores or nobody generated again.
// known are the moves that were found already.
func (r *reviewer) pinMoves(ctx context.Context, known []move) ([]move, error) {
	moves := r.configPinMoves()
	for _, file := range r.commits.touchedFiles() {
		dir := path.Dir(file)
		if !pydeps.IsProjectFile(file) || !project.Within(dir, r.req.Scope.Dir) || r.commits.after.tree.ID(file) == "" {
			continue
		}
		before, _ := entriesOf(r.commits.before, file)
		after, err := entriesOf(r.commits.after, file)
		program, isPython := r.commits.before.deps.ProgramOf(dir)
		switch {
		case isFatal(ctx, err):
			return nil, err
		case !isPython || len(before) == 0:
			continue
		case err != nil:
			moves = append(moves, move{name: file, files: []string{file}, unseen: "The packages in this file cannot be read."})
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(before)) {
			if reflect.DeepEqual(before[key], after[key]) {
				continue
			}
			m := move{name: project.Package{Dir: dir, Name: key}.ID(), users: union([]string{dir}, []string{program}), files: []string{file}}
			distribution := "pulumi-" + pypi.Normalize(key)
			switch {
			case r.isCovered(dir, key, known):
				continue
			case after[key] == nil:
				err = r.describeRemoval(ctx, &m, distribution)
			case !r.addSides(&m, dir, key):
				continue
			}
			if err != nil {
				return nil, err
			}
			moves = append(moves, m)
		}
	}
	return moves, nil
}

// entriesOf returns what stands under packages in a project file.
func entriesOf(c *commit, name string) (map[string]any, error) {
	file, err := textfile.Read(c.tree, name)
	if err != nil {
		return nil, err
	}
	var document struct{ Packages map[string]any }
	err = yaml.Unmarshal([]byte(file.Text), &document)
	return document.Packages, err
}

// isCovered reports whether the Python of a project's package is among the known moves.
func (r *reviewer) isCovered(dir, key string, known []move) bool {
	pkg, _ := r.packageIn(r.commits.before, dir, key)
	return slices.ContainsFunc(known, func(m move) bool {
		if m.before == nil || m.after == nil {
			return false
		}
		isOfEntry := strings.HasSuffix("-"+m.name, "-"+pypi.Normalize(key)) && project.Within(m.before.folder, dir) && m.before.folder != ""
		if !m.before.isAt(pkg.SDK) && !isOfEntry {
			return false
		}
		// A change to the folder that leaves the SDK at its old version does not show what the pin brings.
		head, _ := r.packageIn(r.commits.after, dir, key)
		committed := command.RecordedVersion(m.after.files, ".")
		return head.Declared == nil || committed == nil || committed.Equal(head.Declared)
	})
}

// packageIn detects a project's package in one commit, with the base's config.
func (r *reviewer) packageIn(c *commit, dir, key string) (project.Package, bool) {
	packages, _ := r.detect(c, dir) // a broken entry is one that is not found
	at := slices.IndexFunc(packages, func(pkg project.Package) bool { return pkg.Dir == dir && pkg.Name == key })
	if at < 0 {
		return project.Package{}, false
	}
	return packages[at], true
}

// addSides gives m its sides, or says why they cannot be had. It returns false if the SDK stays as it is.
func (r *reviewer) addSides(m *move, dir, key string) bool {
	base, _ := r.packageIn(r.commits.base, dir, key)
	before, hasBefore := r.packageIn(r.commits.before, dir, key)
	after, hasAfter := r.packageIn(r.commits.after, dir, key)
	isCommitted := hasBefore && upgrade.HasSDK(r.commits.before.tree, before)
	switch {
	case !hasBefore || !hasAfter || after.Declared == nil || before.Declared == nil && !isCommitted:
		m.unseen = "Its entry under packages changes, but is none with an exact version that sdkregen can generate an SDK for."
		return true
	case after.Source != base.Source || before.Source != base.Source:
		m.unseen = "It moves to " + after.Declared.String() + " from a plugin or a provider that the base branch does not use, and a review runs none such."
		return true
	}

	m.before = r.generatedSide(r.commits.before, before, before.Declared)
	m.after = r.generatedSide(r.commits.after, after, after.Declared)
	if isCommitted {
		if after.Declared.Equal(command.RecordedVersion(r.commits.before.tree, before.SDK)) {
			return false
		}
		m.before = r.folderSide(r.commits.before, place{folder: before.SDK})
		m.notices = append(m.notices, "The pin moves, but the committed SDK does not. This is what "+summarize.MarkdownCode("pulumi install")+" will make of it.")
	}
	m.users = union(m.users, r.installers(after.SDK))
	return true
}

// configPinMoves finds the pins of the config that move while their SDK is not committed. Only the versions are the head's.
func (r *reviewer) configPinMoves() []move {
	var moves []move
	for _, pkg := range r.declared {
		if !pkg.PinnedInConfig || upgrade.HasSDK(r.commits.after.tree, pkg) {
			continue
		}
		from, to := r.configPin(r.commits.before, pkg), r.configPin(r.commits.after, pkg)
		if from == nil || to == nil || from.Equal(to) {
			continue
		}
		m := move{name: pkg.ID(), unseen: "It moves to " + to.String() + ", but only the repository's own commands can make its SDK, and a review runs none."}
		if !pkg.RunsCommands {
			m = move{name: pkg.ID(), before: r.generatedSide(r.commits.base, pkg, from), after: r.generatedSide(r.commits.base, pkg, to)}
		}
		moves = append(moves, m)
	}
	return moves
}

func (r *reviewer) configPin(c *commit, pkg project.Package) *semver.Version {
	settings, _ := config.Load(c.tree, r.req.Scope.Dir, r.req.Scope.ConfigPath)
	entry, _ := project.Search{Dir: r.req.Scope.Dir, Config: settings}.Entry(pkg.Name)
	version, _ := config.ParseVersion(entry.Version)
	return version
}

// generatedSide makes an SDK in memory. The provider's plugin runs without our tokens, and never for a fork. No command runs.
func (r *reviewer) generatedSide(c *commit, pkg project.Package, version *semver.Version) *side {
	s := &side{folder: pkg.SDK, origin: "generated", version: project.VersionText(version)}
	s.open = func(ctx context.Context) (err error) {
		if r.fromFork && pkg.RunsCode {
			// A stranger would choose which version of the provider runs beside a token that can write.
			return fault.Input("its SDK takes the provider's plugin to generate, and a review runs none for a fork").
				Hint("commit the SDK, or push the change to a branch of this repository")
		}
		ws := r.req.Bot.Workspace("", pkg)
		ws.Tree = c.tree
		generated := upgrade.Side{Version: version}
		if s.files, err = upgrade.SDK(ctx, ws, pkg, &generated); err != nil {
			// The comment gets only the first line, as the cause may quote the plugin.
			return fault.Failed("the SDK of %s cannot be generated; the job's log says why\n%w", version, err)
		}
		s.schema = generated.Schema.Data
		return nil
	}
	return s
}
