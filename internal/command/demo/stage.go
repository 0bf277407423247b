// Package demo is the command that shows a whole pass on a local GitHub, which has a provider with
// releases and a repository that keeps its SDK. Tests use the same two repositories.
package demo

import (
	"context"
	"fmt"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/regen"
)

// SDKFolder is where the repository keeps the SDK.
const SDKFolder = "sdk/python"

// Release is one release of the provider.
type Release struct {
	Version string
	Schema  []byte
	Notes   string
}

// Stage is the two repositories.
type Stage struct {
	Upstream, Repo *ghfake.Repo
}

// NewStage makes example/pulumi-NAME with its first release, and example/NAME-sdk with that
// release's SDK and a config. references are the schemas that $refs point into.
func NewStage(ctx context.Context, server *ghfake.Server, first Release, references ...[]byte) (*Stage, error) {
	info, err := regen.Inspect(first.Schema)
	if err != nil {
		return nil, err
	}
	sdk, err := regen.Generate(ctx, first.Schema, regen.Options{Version: first.Version, References: references})
	if err != nil {
		return nil, err
	}
	stage := &Stage{Upstream: server.CreateRepo("example/pulumi-" + info.Name), Repo: server.CreateRepo("example/" + info.Name + "-sdk")}
	files := ghfake.Files{}
	for name, content := range sdk {
		files[SDKFolder+"/"+name] = string(content)
	}
	config := fmt.Sprintf("packages:\n  - name: %s\n    version: %s\n    upstream:\n      github: %s\n    sdk: %s\n    schema:\n      asset: schema\n",
		info.Name, first.Version, stage.Upstream.FullName(), SDKFolder)
	for i, reference := range references {
		if i == 0 {
			config += "      refs:\n"
		}
		name := fmt.Sprintf("refs/%d.json", i+1)
		config, files[name] = config+"        - "+name+"\n", string(reference)
	}
	files[".sdkregen.yml"] = config
	stage.Repo.CommitFiles(files)
	stage.Publish(first)
	return stage, server.Err()
}

// Publish publishes a release of the provider.
func (s *Stage) Publish(release Release) {
	s.Upstream.Publish(ghfake.Release{
		Tag: "v" + release.Version, Notes: release.Notes,
		Files:  ghfake.Files{"VERSION": release.Version + "\n"},
		Assets: ghfake.Files{"schema": string(release.Schema)},
	})
}
