package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/command/demo"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/regen"
)

type demoFlags struct {
	keep       string
	references []string
}

func (a *app) demoCommand() *cobra.Command {
	var flags demoFlags
	cmd := &cobra.Command{
		Use:   "demo [OLD_SCHEMA NEW_SCHEMA]",
		Short: "Run the whole pass against a local GitHub, with no network or account",
		Long: `Start a local GitHub, publish a release of a sample provider, run the real pass and show the
pull request. Then publish another and show the update. Given two schemas, use those.`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 0 && len(args) != 2 {
				return errors.New("demo takes two schemas, or none")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return a.demo(cmd.Context(), args, flags) },
	}
	cmd.Flags().StringVar(&flags.keep, "keep", "", "leave the repository, with the pull request's branch, in this new `folder`")
	cmd.Flags().StringArrayVar(&flags.references, "ref", nil, "the schema `file` of a package that $refs point into; repeat for more")
	return cmd
}

func (a *app) demo(ctx context.Context, schemas []string, flags demoFlags) error {
	releases, references, err := a.demoInput(schemas, flags)
	if err != nil {
		return err
	}
	if flags.keep != "" {
		if flags.keep, err = a.newFolder(flags.keep); err != nil {
			return err
		}
	}
	scratch, err := os.MkdirTemp("", "sdkregen-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	server, err := ghfake.Start(ghfake.Options{})
	if err != nil {
		return err
	}
	defer server.Close()

	a.log.Infof("Starting a local GitHub, with a provider at %s and a repository that keeps its SDK.", releases[0].Version)
	stage, err := demo.NewStage(ctx, server, releases[0], references...)
	if err != nil {
		return fmt.Errorf("the SDK of %s: %w", releases[0].Version, err)
	}
	for i, release := range releases[1:] {
		a.log.Infof("\n%s publishes %s. Running `sdkregen run`.", stage.Upstream.FullName(), release.Version)
		stage.Publish(release)
		pass := runFlags{report: filepath.Join(scratch, "report.md")}
		if !semver.MustParse(release.Version).GreaterThan(semver.MustParse(releases[i].Version)) || strings.Contains(release.Version, "-") {
			pass.to = release.Version
		}
		if _, err := a.inDemo(server, stage, scratch).run(ctx, pass); err != nil {
			return err
		}
		for _, pr := range stage.Repo.PullRequests() {
			a.print(showPullRequest(pr))
		}
	}
	if flags.keep != "" {
		stage.Repo.Git("clone", "--quiet", "--", stage.Repo.Dir(), flags.keep)
		a.log.Infof("The repository is in %s. `git branch --all` there lists the pull request's branch.", flags.keep)
	}
	return server.Err()
}

// inDemo returns the app as a workflow in the stage's repository would find it. Nothing of the
// user's own environment reaches the local GitHub.
func (a *app) inDemo(server *ghfake.Server, stage *demo.Stage, dir string) *app {
	inner := *a
	inner.Dir, inner.directory = dir, ""
	inner.Environ = []string{
		"GITHUB_API_URL=" + server.APIURL, "GITHUB_SERVER_URL=" + server.URL, "GITHUB_REPOSITORY=" + stage.Repo.FullName(),
		"GITHUB_TOKEN=" + stage.Repo.ActionsToken(ghfake.ReadWrite),
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir),
		"PATH=" + a.getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
	}
	return &inner
}

func (a *app) demoInput(schemas []string, flags demoFlags) (releases []demo.Release, references [][]byte, err error) {
	for _, name := range slices.Concat(schemas, flags.references) {
		schema, err := a.readSchema(name)
		if err != nil {
			return nil, nil, err
		}
		info, err := regen.Inspect(schema)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", name, err)
		}
		if len(releases) == len(schemas) {
			references = append(references, schema)
		} else {
			releases = append(releases, demo.Release{Version: guessVersion(name, info), Schema: schema})
		}
	}
	if len(releases) == 0 {
		return demo.SampleReleases(), references, nil
	}
	if releases[0].Version == releases[1].Version {
		releases[1].Version = semver.MustParse(releases[0].Version).IncMinor().String()
	}
	return releases, references, nil
}

var versionInName = regexp.MustCompile(`\d+\.\d+\.\d+`)

func guessVersion(file string, info regen.Info) string {
	for _, text := range []string{versionInName.FindString(filepath.Base(file)), info.Version} {
		if version, err := semver.NewVersion(text); err == nil {
			return version.String()
		}
	}
	return "1.0.0"
}

var hiddenComment = regexp.MustCompile(`<!-- sdkregen:.*-->`)

func showPullRequest(pr ghfake.PullRequest) string {
	rule := strings.Repeat("─", 78)
	shown := func(body string) string { return strings.TrimSpace(hiddenComment.ReplaceAllString(body, "")) }
	text := fmt.Sprintf("\n%s\n#%d %s\n%s wants to merge %s into %s\n%[1]s\n%[7]s\n", rule, pr.Number, pr.Title, pr.Author, pr.Head, pr.Base, shown(pr.Body))
	for _, comment := range pr.Comments {
		text += fmt.Sprintf("%s\n%s commented:\n\n%s\n", rule, comment.Author, shown(comment.Body))
	}
	return text + rule + "\n"
}

// newFolder returns the absolute path of a folder that does not exist yet.
func (a *app) newFolder(name string) (string, error) {
	if _, err := os.Lstat(a.path(name)); err == nil {
		return "", fault.Input("%s exists already", name).Hint("name a new folder")
	}
	return filepath.Abs(a.path(name))
}
