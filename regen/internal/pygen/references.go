package pygen

import (
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/sdkregen/sdkregen/regen/internal/invalid"
	"github.com/sdkregen/sdkregen/regen/internal/schemafile"
)

// maxReferences bounds the packages that one schema may pull in, directly or not.
const maxReferences = 50

// builtinPackage is shared by all generations. The generator would import its languages
// unguarded, on first use.
var builtinPackage = sync.OnceValues(func() (*schema.Package, error) {
	return schema.DefaultPulumiPackage, schema.DefaultPulumiPackage.ImportLanguages(languages)
})

// References says where the schemas of other packages come from.
type References struct {
	Given    [][]byte
	Download func(ctx context.Context, name, version string) ([]byte, error)
}

// loader answers the binder's questions about other packages. It never starts a plugin.
type loader struct {
	ctx     context.Context // the binder passes none of its own
	sources References
	loaded  map[string]*schema.Package // nil while a package is being bound
	failure error                      // the first error, before the binder wraps it
}

func newLoader(ctx context.Context, sources References) *loader {
	return &loader{ctx: ctx, sources: sources, loaded: map[string]*schema.Package{}}
}

func (l *loader) LoadPackage(name string, version *semver.Version) (*schema.Package, error) {
	return l.LoadPackageV2(l.ctx, &schema.PackageDescriptor{Name: name, Version: version})
}

func (l *loader) LoadPackageReference(name string, version *semver.Version) (schema.PackageReference, error) {
	return l.LoadPackageReferenceV2(l.ctx, &schema.PackageDescriptor{Name: name, Version: version})
}

func (l *loader) LoadPackageReferenceV2(ctx context.Context, wanted *schema.PackageDescriptor) (schema.PackageReference, error) {
	pkg, err := l.LoadPackageV2(ctx, wanted)
	if err != nil {
		return nil, err
	}
	return pkg.Reference(), nil
}

func (l *loader) LoadPackageV2(_ context.Context, wanted *schema.PackageDescriptor) (*schema.Package, error) {
	if l.failure != nil {
		return nil, l.failure
	}
	name, version := wanted.PackageName(), ""
	if v := wanted.PackageVersion(); v != nil {
		version = v.String()
	}
	pkg, err := l.load(name, version)
	if err != nil && l.failure == nil {
		l.failure = err
	}
	return pkg, err
}

func (l *loader) load(name, version string) (*schema.Package, error) {
	if name == "pulumi" {
		return builtinPackage()
	}
	label := strings.TrimSpace(name + " " + version)
	pkg, seen := l.loaded[label]
	switch {
	case pkg != nil:
		return pkg, nil
	case seen:
		return nil, invalid.Errorf("the schema of %s refers back to itself through another package", label).
			Hint("move the shared types into one of the two packages")
	case len(l.loaded) >= maxReferences:
		return nil, invalid.Errorf("the schema refers to more than the limit of %d other packages", maxReferences).
			Hint("check its $refs, and copy the types that it needs into the schema itself")
	}
	l.loaded[label] = nil
	data, err := l.find(name, version, label)
	if err != nil {
		return nil, err
	}
	if pkg, err = l.bind(data, name, version); err != nil {
		return nil, invalid.Errorf("in the referenced schema of %s: %w", label, err)
	}
	l.loaded[label] = pkg
	return pkg, nil
}

// find prefers the very version, but takes any that the caller gave: most committed schemas
// state none, and only the names of their types reach the SDK.
func (l *loader) find(name, version, label string) ([]byte, error) {
	var found []byte
	for i, data := range l.sources.Given {
		info, err := schemafile.DecodeInfo(data)
		if err != nil {
			return nil, fmt.Errorf("in referenced schema %d: %w", i+1, err)
		}
		if info.Name == name && (found == nil || strings.TrimPrefix(info.Version, "v") == version) {
			found = data
		}
	}
	if found != nil {
		return found, nil
	}
	if l.sources.Download == nil {
		return nil, invalid.Errorf("the schema refers to the schema of %s, which was not given", label).
			Hint("supply it as a reference; `pulumi package get-schema %s` prints it", strings.ReplaceAll(label, " ", "@"))
	}
	data, err := l.sources.Download(l.ctx, name, version)
	if err != nil {
		return nil, fmt.Errorf("the schema refers to the schema of %s: %w", label, err)
	}
	return data, nil
}

func (l *loader) bind(data []byte, name, version string) (*schema.Package, error) {
	spec, err := schemafile.Decode(data)
	if err != nil {
		return nil, err
	}
	if spec.Name != name {
		return nil, fmt.Errorf("it is the schema of %.80q", spec.Name)
	}
	if version != "" {
		spec.Version = version
	}
	if err := checkTypeGraph(spec); err != nil {
		return nil, err
	}
	// Another package's prose never reaches the SDK, and binding it is most of the cost.
	proseEdit(func(string) string { return "" }).apply(spec)
	return schema.ImportSpec(*spec, languages, l, bindOptions)
}
