package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sdkregen/sdkregen/internal/ghfake"
)

const pinnedConfig = `packages:
  - name: provider
    version: 1.0.0
    upstream:
      github: upstream/provider
    schema:
      asset: schema.json
    sdk: sdk
`

// repositories has a checkout that is pinned to an upstream's first release, with both repositories on a local GitHub.
type repositories struct {
	upstream, own *ghfake.Repo
	checkout      string
	env           []string
}

// withRepositories commits the files of sdk, if that is not "", and calls use.
func (b *bench) withRepositories(name, sdk string, use func(repositories) error) error {
	github, err := ghfake.Start(ghfake.Options{})
	if err != nil {
		return err
	}
	defer github.Close()
	r := repositories{upstream: github.CreateRepo("upstream/provider"), own: github.CreateRepo("acme/sdk"), checkout: b.path(name)}
	r.env = []string{"GITHUB_API_URL=" + github.APIURL, "GITHUB_SERVER_URL=" + github.URL, "GITHUB_GRAPHQL_URL=" + github.GraphQLURL,
		"GITHUB_REPOSITORY=acme/sdk", "GITHUB_TOKEN=" + r.own.ActionsToken(ghfake.ReadWrite)}
	r.upstream.Publish(ghfake.Release{Tag: "v1.0.0", Files: ghfake.Files{"README.md": "A provider.\n"}})

	source := b.path(name + "-source")
	err = writeFile(filepath.Join(source, ".sdkregen.yml"), []byte(pinnedConfig))
	if err == nil && sdk != "" {
		err = os.CopyFS(filepath.Join(source, "sdk"), os.DirFS(sdk))
	}
	for _, args := range [][]string{
		{"init", "--initial-branch=main"},
		{"add", "--all", "--force"},
		{"-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "--message=Start"},
		{"push", r.own.Dir(), "main"},
		{"clone", "--depth=1", r.own.CloneURL(), r.checkout}, // as actions/checkout leaves it
	} {
		if err == nil {
			err = prepare(append([]string{"git", "-C", source}, args...)...)
		}
	}
	if err == nil {
		err = use(r)
	}
	return errors.Join(err, github.Err())
}

// replaceFiles makes the repository one with these files and no config.
func (r repositories) replaceFiles(files ghfake.Files) error {
	r.own.Commit(ghfake.Commit{Files: files, Delete: []string{".sdkregen.yml"}})
	return errors.Join(prepare("git", "-C", r.checkout, "fetch"), prepare("git", "-C", r.checkout, "reset", "--hard", "origin/main"))
}

func (b *bench) wholePass() error {
	sdk, _, err := b.sdk(b.azure())
	if err != nil {
		return err
	}
	next, err := b.schema(b.azure().nextRelease())
	if err != nil {
		return err
	}
	schema, err := os.ReadFile(next)
	if err != nil {
		return err
	}
	peer, err := b.plainCalls(b.azure())
	if err != nil {
		return err
	}
	return b.withRepositories("pass", sdk, func(r repositories) error {
		r.upstream.Publish(ghfake.Release{Tag: "v1.1.0", Notes: "A small change.", Assets: ghfake.Files{"schema.json": string(schema)}})
		ours, err := measure(r.env, b.binary, "-C", r.checkout, "run")
		if err != nil {
			return err
		}
		if opened := r.own.PullRequests(); len(opened) != 1 || !strings.Contains(opened[0].Body, "benchmark_tag") {
			return errors.New("the pass opened no pull request that names the new input")
		}
		b.print(timeRow(fmt.Sprintf("`run` on %s, up to the pull request, against the plain calls", b.azure()), ours, peer, 1))
		return nil
	})
}

// idleCheck measures `check` when there is no new release. The time includes its requests, on loopback.
func (b *bench) idleCheck() error {
	return b.withRepositories("check", "", func(r repositories) error {
		costs, err := medians(r.env, []string{b.binary, "-C", r.checkout, "check"})
		if err == nil {
			b.print(deadlineRow("`check` with nothing to do, its requests included", costs[0], 150*time.Millisecond))
		}
		return err
	})
}
