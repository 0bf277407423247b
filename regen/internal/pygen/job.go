package pygen

import (
	"strings"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
)

// Packaging is the file that describes an SDK to pip.
type Packaging int

// The choices of packaging.
const (
	AsSchemaSays Packaging = iota
	SetupPy
	Pyproject
)

// Job is one SDK to generate.
type Job struct {
	Spec *schema.PackageSpec
	// Version goes into the SDK. When empty, the schema decides.
	Version string
	// NoVersion leaves the version out, whatever the schema says.
	NoVersion   bool
	SupportPack bool
	// KeepMarkup leaves the markup for other languages in the prose.
	KeepMarkup bool
	Packaging  Packaging
	// Overlays are hand-written modules for __init__.py to export, by their path from the SDK's top.
	Overlays   []string
	References References
	Progress   func(done, total int)
}

// version parses job.Version, and copies it into a schema that cannot be bound without one.
func (job Job) version() (*semver.Version, error) {
	if own, err := semver.ParseTolerant(job.Spec.Version); err == nil {
		job.Spec.Version = own.String() // the metaschema would refuse 1.10
	}
	if job.Version == "" {
		if job.Spec.Version == "" && (job.SupportPack || NeedsVersion(job.Spec)) {
			return nil, invalid.Errorf("#/version: this package asks for its plugin by version, and the schema has none").
				Hint("give the version to generate")
		}
		return nil, nil
	}
	version, err := semver.ParseTolerant(job.Version)
	if err != nil {
		return nil, invalid.Errorf("%q is not a version: %w", job.Version, err).Hint("write it like 1.2.3 or 1.2.3-beta.1")
	}
	if job.Spec.Version == "" && NeedsVersion(job.Spec) {
		job.Spec.Version = version.String()
	}
	return &version, nil
}

// NeedsVersion reports whether the schema's SDK works only with its real version in it.
func NeedsVersion(spec *schema.PackageSpec) bool {
	return spec.Parameterization != nil || spec.ExtensionParameterization != nil || spec.Meta != nil && spec.Meta.SupportPack
}

// prose returns a description as the generator should get it.
func (job Job) prose(text string) string {
	text = strings.ReplaceAll(text, "\x00", "") // Python cannot compile a NUL
	if job.KeepMarkup {
		return text
	}
	return reduceToPython(text)
}

// configure applies the job's choices after binding, so that a schema's references to its own
// version still resolve.
func (job Job) configure(pkg *schema.Package, version *semver.Version) error {
	info, stated := pkg.Language["python"].(python.PackageInfo)
	info.Readme = job.prose(info.Readme)
	switch {
	case job.NoVersion:
		info.RespectSchemaVersion = false
	case version != nil:
		pkg.Version, info.RespectSchemaVersion = version, true
	}
	switch {
	case job.Packaging != AsSchemaSays:
		info.PyProject.Enabled = job.Packaging == Pyproject
	case !stated && !job.SupportPack:
		info.PyProject.Enabled = true
	}
	pkg.SupportPack = pkg.SupportPack || job.SupportPack
	pkg.Language["python"] = info
	return checkFolders(pkg, info)
}
