package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/run"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/regen"
)

// Options are the command's flags.
type Options struct {
	Keep       string
	References []string
}

// Run plays the releases of two schema files, or without any those of the sample provider.
func Run(ctx context.Context, env command.Env, schemas []string, opts Options) error {
	releases, references, err := readReleases(env, schemas, opts)
	if err != nil {
		return err
	}
	if opts.Keep != "" {
		if opts.Keep, err = newFolder(env, opts.Keep); err != nil {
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

	env.Log.Infof("Starting a local GitHub, with a provider at %s and a repository that keeps its SDK.", releases[0].Version)
	stage, err := NewStage(ctx, server, releases[0], references...)
	if err != nil {
		return fmt.Errorf("the SDK of %s: %w", releases[0].Version, err)
	}
	if len(schemas) == 0 {
		stage.Repo.CommitFiles(sampleProgram)
	}
	for i, release := range releases[1:] {
		env.Log.Infof("\n%s publishes %s. Running `sdkregen run`.", stage.Upstream.FullName(), release.Version)
		stage.Publish(release)
		pass := run.Options{Report: filepath.Join(scratch, "report.md")}
		if !semver.MustParse(release.Version).GreaterThan(semver.MustParse(releases[i].Version)) || strings.Contains(release.Version, "-") {
			pass.To = release.Version
		}
		if _, err := run.Run(ctx, workflowEnv(env, server, stage, scratch), pass); err != nil {
			return err
		}
		for _, pr := range stage.Repo.PullRequests() {
			env.Print(showPullRequest(pr))
		}
	}
	if opts.Keep != "" {
		stage.Repo.Git("clone", "--quiet", "--", stage.Repo.Dir(), opts.Keep)
		env.Log.Infof("The repository is in %s. `git branch --all` there lists the pull request's branch.", opts.Keep)
	}
	return server.Err()
}

// workflowEnv returns what a workflow in the stage's repository would get. Nothing of the user's
// own environment reaches the local GitHub.
func workflowEnv(env command.Env, server *ghfake.Server, stage *Stage, dir string) command.Env {
	env.Dir, env.AddSummary = dir, func(func(int) string) {}
	env.GitHub = command.GitHub{
		APIURL: server.APIURL, WebURL: server.URL, UserAgent: env.GitHub.UserAgent,
		Repository: stage.Repo.FullName(), Token: stage.Repo.ActionsToken(ghfake.ReadWrite),
	}
	env.Environ = []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir),
		"PATH=" + env.Getenv("PATH"), "SYSTEMROOT=" + env.Getenv("SYSTEMROOT"),
	}
	return env
}

func readReleases(env command.Env, schemas []string, opts Options) (releases []Release, references [][]byte, err error) {
	for _, name := range slices.Concat(schemas, opts.References) {
		schema, err := command.ReadSchema(env, name)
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
			releases = append(releases, Release{Version: guessVersion(name, info), Schema: schema})
		}
	}
	if len(releases) == 0 {
		return SampleReleases(), references, nil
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
func newFolder(env command.Env, name string) (string, error) {
	if _, err := os.Lstat(env.Path(name)); err == nil {
		return "", fault.Input("%s exists already", name).Hint("name a new folder")
	}
	return filepath.Abs(env.Path(name))
}
