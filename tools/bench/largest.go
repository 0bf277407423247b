package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi/pypifake"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry/regfake"
	"github.com/sdkregen/sdkregen/regen"
)

const oldAWS, newAWS = "6.42.0", "6.46.0"

// awsProject keeps its SDK out of git, as GitHub takes no file of that size.
var awsProject = ghfake.Files{
	"Pulumi.yaml": "name: bench\nruntime: python\npackages:\n  aws:\n    source: terraform-provider\n    version: 1.1.3\n    parameters: [hashicorp/aws, " + oldAWS + "]\n",
	".gitignore":  "sdks/\n",
	"__main__.py": "import pulumi_aws as aws\n\naws.PinpointApp('app', limits={'daily': 1})\n",
}

// largestProvider upgrades Terraform's AWS provider, and compares the two SDKs as wheels.
func (b *bench) largestProvider() error {
	released, err := b.buildReleased()
	if err != nil {
		return err
	}
	cache := b.path("aws-cache")
	peer, peerErr := b.upgradeAWS("aws-released", released, cache)
	cold, coldErr := b.upgradeAWS("aws-cold", b.binary, cache)
	if err := errors.Join(peerErr, coldErr); err != nil {
		return err
	}
	const work = "`run` on hashicorp/aws " + oldAWS + " to " + newAWS
	b.print(timeRow(work+", against release `"+releasedCommit+"`", cold, peer, 0.5))
	b.print(timeRow("… its CPU time, with the plugins'", cost{Time: cold.CPU}, cost{Time: peer.CPU}, 0))
	b.print(row{work: "… its largest process", ours: megabytes(cold.Memory), peer: megabytes(peer.Memory), target: "≤ 2100 MB", met: cold.Memory <= 2100e6})

	schemas, err := keptSchemas(cache)
	if err != nil {
		return err
	}
	// The next upgrade finds the schema of its pin in the cache, and not that of the new release.
	newSchema := b.path("aws-new.json.gz")
	if err := os.Rename(schemas[newAWS], newSchema); err != nil {
		return err
	}
	warm, err := b.upgradeAWS("aws-warm", b.binary, cache)
	if err != nil {
		return err
	}
	b.print(timeRow("… with the pinned schema in the cache", warm, peer, 0))
	return b.largestWheels(schemas[oldAWS], newSchema)
}

func (b *bench) upgradeAWS(name, binary, cache string) (c cost, err error) {
	registry := regfake.New()
	for _, version := range []string{oldAWS, newAWS} {
		registry.Publish("hashicorp/aws", regfake.Release{Version: version})
	}
	server := httptest.NewServer(registry)
	defer server.Close()
	err = b.withRepositories(name, "", func(r repositories) error {
		if err := r.replaceFiles(awsProject); err != nil {
			return err
		}
		c, err = measure(append(r.env, tfregistry.URLVariable+"="+server.URL, "SDKREGEN_CACHE_DIR="+cache), binary, "-C", r.checkout, "run")
		if opened := r.own.PullRequests(); err == nil && (len(opened) != 1 || !strings.Contains(opened[0].Body, "campaign_hook")) {
			return errors.New("the pass opened no pull request that names a new deprecation")
		}
		return err
	})
	return c, err
}

// keptSchemas returns the files in a cache, by their provider's version.
func keptSchemas(cache string) (map[string]string, error) {
	names, err := filepath.Glob(filepath.Join(cache, "schemas", "*"))
	byVersion := map[string]string{}
	for _, name := range names {
		schema, readErr := os.ReadFile(name)
		info, inspectErr := regen.Inspect(schema)
		byVersion[info.Version], err = name, cmp.Or(err, readErr, inspectErr)
	}
	return byVersion, err
}

func (b *bench) largestWheels(oldSchema, newSchema string) error {
	old, oldErr := b.awsWheel(oldSchema, oldAWS)
	current, newErr := b.awsWheel(newSchema, newAWS)
	program, unpacked := b.path("aws-program"), b.path("aws-unpacked")
	if err := errors.Join(oldErr, newErr, writeFile(filepath.Join(program, "__main__.py"), []byte(awsProject["__main__.py"]))); err != nil {
		return err
	}
	unzip, err := b.fastest(unpacked, "sh", "-c", `mkdir "$0" && unzip -q "$1" -d "$0/old" && unzip -q "$2" -d "$0/new"`, unpacked, old, current)
	if err != nil {
		return err
	}
	for _, args := range [][]string{{"diff", old, current}, {"impact", old, current, program}} {
		ours, err := b.fastest("", append([]string{b.binary}, args...)...)
		if err != nil {
			return err
		}
		b.print(timeRow(fmt.Sprintf("`%s` of its two wheels, against `unzip` of both", args[0]), ours, unzip, 3))
		b.print(row{work: "… its memory", ours: megabytes(ours.Memory), target: "< 1000 MB", met: ours.Memory < 1000e6})
	}
	patch, err := b.fastest("", b.binary, "diff", old, current, "--format", "patch")
	if err == nil {
		b.print(timeRow("`diff --format patch` of the same", patch, unzip, 0))
	}
	return err
}

func (b *bench) awsWheel(schema, version string) (string, error) {
	sdk := b.path("aws-" + version)
	if err := prepare(b.binary, "generate", schema, "--out", sdk); err != nil {
		return "", err
	}
	wheel, err := pypifake.Wheel("pulumi-aws", version, os.DirFS(sdk))
	if err != nil {
		return "", err
	}
	return b.path(wheel.Name), os.WriteFile(b.path(wheel.Name), wheel.Content, 0o644)
}
