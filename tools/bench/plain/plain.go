// Package plain generates an SDK with nothing but Pulumi's library calls. It is what regen is
// measured against, and what its bytes are checked against.
package plain

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// Generate makes the calls of Pulumi's Python language host. Every schema is JSON.
func Generate(text []byte, references ...[]byte) (map[string][]byte, error) {
	pkg, err := Bind(text, references...)
	if err != nil {
		return nil, err
	}
	return python.GeneratePackage("pulumi-language-python", pkg, nil, nil)
}

// Bind decodes, validates and binds a schema.
func Bind(text []byte, references ...[]byte) (*schema.Package, error) {
	others := loader{}
	for _, reference := range references {
		pkg, err := Bind(reference)
		if err != nil {
			return nil, err
		}
		others[pkg.Name] = pkg
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(text, &spec); err != nil {
		return nil, err
	}
	pkg, problems, err := schema.BindSpec(spec, others, schema.ValidationOptions{AllowDanglingReferences: true})
	if err == nil && problems.HasErrors() {
		return nil, problems
	}
	return pkg, err
}

type loader map[string]*schema.Package

func (l loader) LoadPackage(name string, _ *semver.Version) (*schema.Package, error) {
	if l[name] == nil {
		return nil, fmt.Errorf("no schema of %s", name)
	}
	return l[name], nil
}

func (l loader) LoadPackageV2(_ context.Context, wanted *schema.PackageDescriptor) (*schema.Package, error) {
	return l.LoadPackage(wanted.PackageName(), nil)
}

var (
	span    = regexp.MustCompile(`\\u003cspan pulumi-lang-.*? pulumi-lang-python=\\"(.*?)\\" pulumi-lang-.*?\\u003c/span\\u003e`)
	chooser = regexp.MustCompile(`\\u003c!--Start PulumiCodeChooser .*?End PulumiCodeChooser --\\u003e`)
	example = regexp.MustCompile("```python.*?```")
)

// PythonOnly drops other languages' markup from a schema as the Terraform bridge wrote it.
// It shares no code with regen, so that each checks the other.
func PythonOnly(text []byte) []byte {
	return chooser.ReplaceAllFunc(span.ReplaceAll(text, []byte("$1")), example.Find)
}
