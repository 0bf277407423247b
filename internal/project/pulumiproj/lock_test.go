package pulumiproj

import (
	"archive/zip"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

// pythonIndex serves empty wheels of what SDKs depend on. It also stands in as the proxy to
// everywhere else, which it refuses.
func pythonIndex(c *checkout) *httptest.Server {
	versions := map[string][]string{
		"pulumi": {"3.170.0", "3.999.0"}, "packaging": {"99.0"}, "semver": {"3.0.0"}, "typing-extensions": {"4.99.0"},
		"bystander": {"1.0", "2.0"},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /simple/{name}/{$}", func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		name := request.PathValue("name")
		for _, version := range versions[name] {
			fmt.Fprintf(w, `<a href="/wheels/%s-%s-py3-none-any.whl">%[1]s-%[2]s-py3-none-any.whl</a>`, pythonName(name), version)
		}
	})
	mux.HandleFunc("GET /wheels/{file}", func(w http.ResponseWriter, request *http.Request) {
		parts := strings.Split(request.PathValue("file"), "-")
		wheel := zip.NewWriter(w)
		metadata, _ := wheel.Create(parts[0] + "-" + parts[1] + ".dist-info/METADATA")
		fmt.Fprintf(metadata, "Metadata-Version: 2.1\nName: %s\nVersion: %s\n", parts[0], parts[1])
		_ = wheel.Close()
	})
	server := httptest.NewServer(mux)
	c.Cleanup(server.Close)
	c.env["HTTPS_PROXY"], c.env["NO_PROXY"] = server.URL, "127.0.0.1"
	c.env["UV_DEFAULT_INDEX"], c.env["UV_PYTHON_DOWNLOADS"], c.env["UV_HTTP_RETRIES"] = server.URL+"/simple", "never", "0"
	c.env["POETRY_KEYRING_ENABLED"] = "false"
	return server
}

const oldPackaging = `[project]
name = "pulumi_random"
version = "3.7.2"
dependencies = ["pulumi>=3.165.0"]
[tool.setuptools.package-data]
pulumi_random = ["pulumi-plugin.json"]
`

// lockedProject has a lock file at its top with an old SDK, an old pulumi and an old bystander.
// Afterwards its pyproject.toml asks for pulumi as given.
func lockedProject(t *testing.T, tool, dir, pulumi string) (*checkout, *httptest.Server) {
	t.Helper()
	testenv.Program(t, tool)
	c := newCheckout(t, files{
		dir + "Pulumi.yaml":                randomProject(", 3.7.2"),
		dir + randomSDK:                    bridgedSDK("3.7.2"),
		dir + "sdks/random/pyproject.toml": oldPackaging,
	})
	index := pythonIndex(c)
	pyproject := map[string]string{
		"uv": `[project]
name = "app"
version = "1"
requires-python = ">=3.10"
dependencies = ["pulumi%s", "bystander%s", "pulumi-random"]
[tool.uv.sources]
pulumi-random = {path = "` + dir + `sdks/random"}`,
		"poetry": `[tool.poetry]
package-mode = false
source = [{name = "local", url = "` + index.URL + `/simple"}]
[tool.poetry.dependencies]
python = "^3.10"
pulumi = "%s"
bystander = "%s"
pulumi-random = {path = "` + dir + `sdks/random"}`,
	}[tool]
	c.write("pyproject.toml", fmt.Sprintf(pyproject, "==3.170.0", "==1.0"))
	err := c.workspace().Runner.Run(t.Context(), proc.Command{Dir: c.root, Args: []string{tool, "lock"}, Env: []string{"POETRY_VIRTUALENVS_CREATE=false"}})
	if failure, ok := errors.AsType[*proc.Error](err); ok {
		t.Fatalf("%v\n%s", failure, failure.Tail)
	}
	c.write("pyproject.toml", fmt.Sprintf(pyproject, pulumi, ">=1.0"))
	return c, index
}

func locked(name, version string) string {
	return fmt.Sprintf("name = %q\nversion = %q\n", name, version)
}

func TestLockFileFollowsTheSDK(t *testing.T) {
	for tool, dir := range map[string]string{"uv": "infra/", "poetry": ""} {
		t.Run(tool, func(t *testing.T) {
			c, _ := lockedProject(t, tool, dir, ">=3.170")
			if outcome := c.upgrade(v390); outcome.Unfinished {
				t.Errorf("unfinished: %q", outcome.Notices)
			}
			c.wantIn(tool+".lock", locked("pulumi-random", "3.9.0"), locked("pulumi", "3.999.0"), locked("bystander", "1.0"))
		})
	}
}

func TestUVLocksFromItsCacheWithoutTheIndex(t *testing.T) {
	c, index := lockedProject(t, "uv", "", ">=3.170")
	c.upgrade(v372)
	index.Close()
	if outcome := c.upgrade(v390); outcome.Unfinished {
		t.Errorf("unfinished: %q", outcome.Notices)
	}
	c.wantIn("uv.lock", locked("pulumi-random", "3.9.0"))
}

func (c *checkout) wantUnfinished(notice string) {
	c.Helper()
	if outcome := c.upgrade(v390); !outcome.Unfinished || len(outcome.Notices) != 1 || !strings.HasPrefix(outcome.Notices[0], notice) {
		c.Errorf("unfinished: %t, with the notices %q; want %q", outcome.Unfinished, outcome.Notices, notice)
	}
}

func TestLockThatFailsIsLeftToTheUser(t *testing.T) {
	for _, tool := range []string{"uv", "poetry"} {
		t.Run(tool, func(t *testing.T) {
			c, _ := lockedProject(t, tool, "", "==3.170.0")
			before := c.read(tool + ".lock")
			c.wantUnfinished(fmt.Sprintf("`%s.lock` is out of date, because `%[1]s lock` failed. Run it in the repository's top folder", tool))
			c.wantIn("Pulumi.yaml", "3.9.0")
			if c.read(tool+".lock") != before {
				t.Error("the lock file changed")
			}
		})
	}
}

func TestMissingLocker(t *testing.T) {
	c := newCheckout(t, files{"infra/Pulumi.yaml": randomProject(""), "infra/uv.lock": ""})
	c.env["PATH"] = t.TempDir()
	c.wantUnfinished("`infra/uv.lock` is out of date, because uv is not installed where sdkregen runs. Run `uv lock` in `infra`")
}

func TestLockOfAnUnrelatedProgramIsLeftAlone(t *testing.T) {
	c := newCheckout(t, files{"infra/Pulumi.yaml": randomProject(""), "uv.lock": `name = "web"`})
	c.env["PATH"] = t.TempDir()
	if outcome := c.upgrade(v390); outcome.Unfinished {
		t.Errorf("unfinished: %q", outcome.Notices)
	}
}

func TestPoetry1UpdatesNothingElse(t *testing.T) {
	c := newCheckout(t, files{"Pulumi.yaml": randomProject(""), "poetry.lock": ""})
	c.env["PATH"] = t.TempDir()
	const poetry = "#!/bin/sh\n[ $1 = lock ] && echo \"$@\" >poetry.lock\necho 'Poetry (version 1.8.5)'\n"
	if err := os.WriteFile(filepath.Join(c.env["PATH"], "poetry"), []byte(poetry), 0o755); err != nil {
		t.Fatal(err)
	}
	c.upgrade(v390)
	c.wantIn("poetry.lock", "lock --no-update")
}

func TestRequirementsThatPinAnOldPulumi(t *testing.T) {
	c := newCheckout(t, files{"Pulumi.yaml": randomProject(""), "requirements.txt": savings["UTF-16"]("pulumi-aws==1.0.0\npulumi==3.170.0\n")})
	c.wantUnfinished("`requirements.txt` pins `pulumi==3.170.0`, but the new SDK needs `pulumi>=3.")
	c.write("requirements.txt", "pulumi==3.999.0\n")
	if outcome := c.upgrade(v390); outcome.Unfinished {
		t.Errorf("unfinished: %q", outcome.Notices)
	}
}
