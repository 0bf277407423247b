// Gensdk stands in for `pulumi package gen-sdk`, which tfgen calls to write an SDK. It runs the
// same generators as Pulumi's language hosts, which take minutes to build.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	golang "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

func main() {
	language, out := flag.String("language", "", "python, nodejs, go, dotnet or java"), flag.String("out", "sdk", "the folder to write to")
	if len(os.Args) < 3 || os.Args[1] != "package" || os.Args[2] != "gen-sdk" || flag.CommandLine.Parse(os.Args[3:]) != nil {
		log.Fatal("usage: pulumi package gen-sdk --language LANGUAGE --out DIR SCHEMA")
	}
	if err := run(flag.Arg(0), *language, filepath.Join(*out, *language)); err != nil {
		log.Fatal(err)
	}
}

func run(schemaFile, language, dir string) error {
	data, err := os.ReadFile(schemaFile)
	if err != nil {
		return err
	}
	var spec schema.PackageSpec
	if err := json.Unmarshal(data, &spec); err != nil {
		return err
	}
	pkg, err := schema.ImportSpec(spec, nil, schema.ValidationOptions{AllowDanglingReferences: true})
	if err != nil {
		return err
	}
	files, err := generate(pkg, language)
	if err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func generate(pkg *schema.Package, language string) (map[string][]byte, error) {
	switch language {
	case "python":
		return python.GeneratePackage("pulumi-language-python", pkg, nil, nil)
	case "nodejs":
		return nodejs.GeneratePackage("pulumi-language-nodejs", pkg, nil, nil, false, nil)
	case "go":
		return golang.GeneratePackage("pulumi-language-go", pkg, nil)
	case "dotnet":
		// The generator downloads the package's logo, and tests have no network.
		logo := httptest.NewServer(http.NotFoundHandler())
		defer logo.Close()
		pkg.LogoURL = logo.URL
		return dotnet.GeneratePackage("pulumi-language-dotnet", pkg, nil, nil)
	case "java":
		return java.GeneratePackage("pulumi-language-java", pkg, nil, nil, false, true)
	}
	return nil, fmt.Errorf("no generator for %q", language)
}
