package main

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi/pypifake"
)

const (
	reviewedPackage = "pulumiverse-scaleway"
	oldPin          = reviewedPackage + "==1.11.1"
	newPin          = reviewedPackage + "==1.12.0"
)

// scalewayIndex serves the two SDKs as wheels.
func (b *bench) scalewayIndex() (*httptest.Server, error) {
	old, current, err := b.scalewayPair()
	if err != nil {
		return nil, err
	}
	index := &pypifake.Index{}
	for pin, sdk := range map[string]string{oldPin: old, newPin: current} {
		name, version, _ := strings.Cut(pin, "==")
		wheel, err := pypifake.Wheel(name, version, os.DirFS(sdk))
		if err != nil {
			return nil, err
		}
		index.Publish(wheel)
	}
	return httptest.NewServer(index), nil
}

// review measures a pull request that moves the pin of one project among 100, each with three examples.
func (b *bench) review() error {
	sources, err := b.validExamples()
	if err != nil {
		return err
	}
	index, err := b.scalewayIndex()
	if err != nil {
		return err
	}
	defer index.Close()
	projects := ghfake.Files{}
	for i := range 100 {
		dir := fmt.Sprintf("stacks/stack%d/", i)
		projects[dir+"Pulumi.yaml"] = fmt.Sprintf("name: stack%d\nruntime: python\n", i)
		projects[dir+"requirements.txt"] = "pulumi>=3.0.0,<4.0.0\n" + oldPin + "\n"
		projects[dir+"__main__.py"] = sources[3*i%len(sources)] + sources[(3*i+1)%len(sources)] + sources[(3*i+2)%len(sources)]
	}
	return b.withRepositories("review", "", func(r repositories) error {
		const moved = "stacks/stack50/requirements.txt"
		if err := r.replaceFiles(projects); err != nil {
			return err
		}
		r.own.Commit(ghfake.Commit{Branch: "bump", Files: ghfake.Files{moved: strings.Replace(projects[moved], oldPin, newPin, 1)}})
		number := r.own.As("renovate").OpenPullRequest(ghfake.NewPullRequest{Title: "Update " + reviewedPackage, Head: "bump"})
		// The first round fills the cache, and is not the median.
		costs, err := medians(append(r.env, "PIP_INDEX_URL="+index.URL+"/simple", "UV_DEFAULT_INDEX="+index.URL+"/simple", "SDKREGEN_CACHE_DIR="+b.path("cache")),
			[]string{b.binary, "diff", oldPin, newPin, "--format", "markdown"},
			[]string{b.binary, "-C", r.checkout, "review", "--pull-request", fmt.Sprint(number), "--dry-run"},
		)
		if err != nil {
			return err
		}
		if !strings.Contains(costs[1].Output, "MnqNamespace") {
			return errors.New("the review does not name a resource that was removed")
		}
		b.print(timeRow("`review` of one bump among 100 projects, against `diff` of the two wheels", costs[1], costs[0], 3))
		return nil
	})
}
