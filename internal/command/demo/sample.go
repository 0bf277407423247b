package demo

import (
	_ "embed"
	"strings"
	"text/template"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/ghfake"
)

//go:embed beacon.yaml.tmpl
var sampleTemplate string

// sampleProgram is a Pulumi project that uses the sample provider. Release 1.2.0 breaks one of its lines.
var sampleProgram = ghfake.Files{
	"infra/Pulumi.yaml":      "name: shop\nruntime: python\n",
	"infra/requirements.txt": "-e ../" + SDKFolder + "\n",
	"infra/__main__.py": `import pulumi
import pulumi_beacon as beacon

shop = beacon.Check(
    "shop",
    address="https://shop.example.com",
    contacts=[beacon.ContactArgs(email="oncall@example.com")],
)
pulumi.export("address", shop.address)
`,
}

// SampleSchema returns the schema of the sample provider, beacon, at any version. Its API grows
// in 1.1.0, and breaks in 1.2.0 and in 2.0.0.
func SampleSchema(version string) []byte {
	since := func(first string) bool { return !semver.MustParse(version).LessThan(semver.MustParse(first)) }
	var schema strings.Builder
	parsed := template.Must(template.New("beacon").Funcs(template.FuncMap{"since": since}).Parse(sampleTemplate))
	if err := parsed.Execute(&schema, nil); err != nil {
		panic(err)
	}
	return []byte(schema.String())
}

// SampleReleases returns three releases of the sample provider, oldest first.
func SampleReleases() []Release {
	return []Release{
		{Version: "1.0.0", Schema: SampleSchema("1.0.0"), Notes: "The first release."},
		{Version: "1.1.0", Schema: SampleSchema("1.1.0"), Notes: "### Features\n\n- Status pages (#41)\n- gRPC checks and retries. Fixes #12."},
		{Version: "1.2.0", Schema: SampleSchema("1.2.0"), Notes: "Small improvements and a new function, `getRegions`."},
	}
}
