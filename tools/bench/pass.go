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

// scene is a checkout pinned to an upstream's first release, with both repositories on a local GitHub.
type scene struct {
	upstream, own *ghfake.Repo
	checkout      string
	env           []string
}

// withScene commits the files of sdk, if that is not "", and calls play.
func (b *bench) withScene(name, sdk string, play func(scene) error) error {
	github, err := ghfake.Start(ghfake.Options{})
	if err != nil {
		return err
	}
	defer github.Close()
	s := scene{upstream: github.CreateRepo("upstream/provider"), own: github.CreateRepo("acme/sdk"), checkout: b.path(name)}
	s.env = []string{"GITHUB_API_URL=" + github.APIURL, "GITHUB_SERVER_URL=" + github.URL, "GITHUB_GRAPHQL_URL=" + github.GraphQLURL,
		"GITHUB_REPOSITORY=acme/sdk", "GITHUB_TOKEN=" + s.own.ActionsToken(ghfake.ReadWrite)}
	s.upstream.Publish(ghfake.Release{Tag: "v1.0.0", Files: ghfake.Files{"README.md": "A provider.\n"}})

	source := b.path(name + "-source")
	err = writeFile(filepath.Join(source, ".sdkregen.yml"), []byte(pinnedConfig))
	if err == nil && sdk != "" {
		err = os.CopyFS(filepath.Join(source, "sdk"), os.DirFS(sdk))
	}
	for _, args := range [][]string{
		{"init", "--initial-branch=main"},
		{"add", "--all", "--force"},
		{"-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "--message=Start"},
		{"push", s.own.Dir(), "main"},
		{"clone", "--depth=1", s.own.CloneURL(), s.checkout}, // as actions/checkout leaves it
	} {
		if err == nil {
			err = prepare(append([]string{"git", "-C", source}, args...)...)
		}
	}
	if err == nil {
		err = play(s)
	}
	return errors.Join(err, github.Err())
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
	return b.withScene("pass", sdk, func(s scene) error {
		s.upstream.Publish(ghfake.Release{Tag: "v1.1.0", Notes: "A small change.", Assets: ghfake.Files{"schema.json": string(schema)}})
		ours, err := measure(s.env, b.binary, "-C", s.checkout, "run")
		if err != nil {
			return err
		}
		if opened := s.own.PullRequests(); len(opened) != 1 || !strings.Contains(opened[0].Body, "benchmark_tag") {
			return errors.New("the pass opened no pull request that names the new input")
		}
		b.print(timeRow(fmt.Sprintf("`run` on %s, up to the pull request, against the plain calls", b.azure()), ours, peer, 1))
		return nil
	})
}

// idleCheck counts the requests' time too, which on loopback is little.
func (b *bench) idleCheck() error {
	return b.withScene("check", "", func(s scene) error {
		costs, err := medians(s.env, []string{b.binary, "-C", s.checkout, "check"})
		if err == nil {
			b.print(deadlineRow("`check` with nothing to do, its requests included", costs[0], 150*time.Millisecond))
		}
		return err
	})
}
