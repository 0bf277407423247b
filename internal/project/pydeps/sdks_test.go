package pydeps_test

import (
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi/pypifake"
)

// startIndex serves two SDKs, a library for Pulumi, and packages that have nothing to do with it.
func startIndex(t *testing.T, options pypifake.Options) (index *pypifake.Index, url string) {
	index = &pypifake.Index{}
	index.Configure(options)
	for name, requires := range map[string]string{
		"pulumi_kiln": "'pulumi', 'semver'", "acme_oven": "'pulumi', 'semver'", "pulumi_policy": "'pulumi'", "pulumi": "", "semver": "", "requests": "",
	} {
		folder := files{name + "/__init__.py": "", "pyproject.toml": "[project]\ndependencies = [" + requires + "]"}
		if strings.Contains(requires, "semver") {
			folder[name+"/pulumi-plugin.json"] = "{}"
		}
		for _, version := range []string{"1.0.0", "1.1.0", "2.0.0", "2.1.0", "3.0.0a1"} {
			file, err := pypifake.Wheel(name, version, folder.tree())
			if err != nil {
				t.Fatal(err)
			}
			file.Yanked = version == "2.1.0"
			index.Publish(file)
		}
	}
	server := httptest.NewServer(index)
	t.Cleanup(server.Close)
	return index, server.URL + "/simple"
}

func newClient(t *testing.T, url string) *pypi.Client {
	env := map[string]string{"HOME": t.TempDir(), "PIP_CONFIG_FILE": os.DevNull, "UV_NO_CONFIG": "1", "PIP_INDEX_URL": url}
	return pypi.NewClient(func(name string) string { return env[name] }, nil)
}

func describeSDKs(sdks []pydeps.SDK, err error) string {
	var all []string
	for _, sdk := range sdks {
		all = append(all, fmt.Sprint(sdk.Current, " ", sdk.Allowed.Version, " ", sdk.Latest.Version, " ", sdk.File))
	}
	return fmt.Sprint(strings.Join(all, "; "), "; ", err)
}

func TestSDKsAreToldFromOtherPackages(t *testing.T) {
	tree := files{
		"Pulumi.yaml": "", "__main__.py": "import acme_oven, requests, unpublished\nacme_oven.Oven('a')\nrequests.get('a')",
		"requirements.txt":      "pulumi\npulumi-kiln<2\nacme-oven==1.0.0\npulumi-policy\nrequests==1.0.0\nunpublished\n",
		"docs/requirements.txt": "sphinx\n",
	}.tree()
	for options, wantDownloads := range map[pypifake.Options]string{
		{}:                 "[pulumi_policy]",
		{NoMetadata: true}: "[acme_oven pulumi_kiln pulumi_policy]",
	} {
		index, url := startIndex(t, options)
		got := describeSDKs(pydeps.SDKs(t.Context(), newClient(t, url), tree, "."))
		if want := "acme-oven 1.0.0 1.0.0 2.0.0 requirements.txt; pulumi-kiln 1.1.0 1.1.0 2.0.0 requirements.txt; <nil>"; got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
		var downloads []string
		for _, request := range index.Requests() {
			if name, _, _ := strings.Cut(filepath.Base(request), "-"); strings.HasSuffix(request, ".whl") || name == "sphinx" {
				downloads = append(downloads, name)
			}
		}
		if slices.Sort(downloads); fmt.Sprint(downloads) != wantDownloads {
			t.Errorf("downloaded %v, want %s", downloads, wantDownloads)
		}
	}
}

func TestFilesThatTheRealToolsWrite(t *testing.T) {
	const project = "[project]\nname = 'app'\nversion = '1'\nrequires-python = '>=3.9'\ndependencies = ['acme-oven<2', 'requests']\n"
	python := testenv.Tool(t, "conda/pip/bin/python")
	for lock, command := range map[string][]string{
		"uv.lock":          {"uv", "lock", "--python", python},
		"requirements.txt": {"uv", "pip", "compile", "--python", python, "--generate-hashes", "--emit-index-url", "-o", "requirements.txt", "pyproject.toml"},
		"poetry.lock":      {"poetry", "lock"},
	} {
		index, url := startIndex(t, pypifake.Options{})
		folder := t.TempDir()
		source := "[[tool.uv.index]]\ndefault = true\n"
		if command[0] == "poetry" {
			source = "[[tool.poetry.source]]\n"
		}
		if err := os.WriteFile(filepath.Join(folder, "pyproject.toml"), []byte(project+source+"name = 'corp'\nurl = '"+url+"'\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		tool := exec.Command(testenv.Program(t, command[0]), command[1:]...)
		tool.Dir, tool.Env = folder, []string{"HOME=" + t.TempDir(), "PATH=" + filepath.Dir(python), "POETRY_VIRTUALENVS_CREATE=false", "POETRY_KEYRING_ENABLED=false"}
		if output, err := tool.CombinedOutput(); err != nil {
			t.Fatalf("%v: %v\n%s", command, err, output)
		}

		index.Requests()
		_, unused := startIndex(t, pypifake.Options{Credentials: "not:this"})
		got := describeSDKs(pydeps.SDKs(t.Context(), newClient(t, unused), os.DirFS(folder), "."))
		if want := "acme-oven 1.1.0 1.1.0 2.0.0 " + lock + "; <nil>"; got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
		if got := fmt.Sprint(index.Requests()); got != "[/simple/acme-oven/]" {
			t.Errorf("with %s the index was asked for %s", lock, got)
		}
	}
}
