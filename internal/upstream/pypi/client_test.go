package pypi_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi/pypifake"
	"github.com/sdkregen/sdkregen/regen"
)

type index struct {
	*pypifake.Index
	url string
}

func startIndex(t *testing.T, options pypifake.Options, files ...pypifake.File) index {
	fake := &pypifake.Index{}
	fake.Configure(options)
	fake.Publish(files...)
	server := httptest.NewServer(fake)
	t.Cleanup(server.Close)
	return index{Index: fake, url: server.URL + "/simple"}
}

func (x index) withUser(credentials string) string {
	return strings.Replace(x.url, "://", "://"+credentials+"@", 1)
}

func pack(as func(string, string, fs.FS) (pypifake.File, error), version string) pypifake.File {
	file, err := as("Pulumi.Kiln", version, fstest.MapFS{
		"pulumi_kiln/__init__.py": {Data: []byte(version)},
		"setup.py":                {Data: []byte("raise SystemExit")},
		"pyproject.toml":          {Data: []byte("[project]\ndependencies = ['Pulumi>=3', 'pytest; extra == \"test\"']\nurls = {Repository = 'https://github.com/acme/kiln'}")},
	})
	if err != nil {
		panic(err)
	}
	return file
}

func wheel(version string) pypifake.File { return pack(pypifake.Wheel, version) }

func yanked(file pypifake.File) pypifake.File {
	file.Yanked = true
	return file
}

// user has a home folder and variables of their own. The machine's settings do not reach them.
type user struct {
	t   *testing.T
	env map[string]string
	log strings.Builder
}

func newUser(t *testing.T, variables ...string) *user {
	u := &user{t: t, env: map[string]string{"HOME": t.TempDir(), "PIP_CONFIG_FILE": os.DevNull}}
	for pair := range slices.Chunk(variables, 2) {
		u.env[pair[0]] = pair[1]
	}
	return u
}

func (u *user) write(name, content string) {
	name = filepath.Join(u.env["HOME"], name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) client() *pypi.Client {
	client := pypi.NewClient(func(name string) string { return u.env[name] }, progress.NewConsole(&u.log, false))
	client.FirstWait = time.Millisecond
	return client
}

func (u *user) releases(sources pypi.Sources) (*pypi.Client, pypi.Releases, error) {
	client := u.client()
	releases, err := client.Releases(u.t.Context(), client.Search(sources), "PULUMI_kiln")
	return client, releases, err
}

// install returns the content of the package in the highest release of a range.
func (u *user) install(sources pypi.Sources, allowed pypi.Range) (string, error) {
	client, releases, err := u.releases(sources)
	if err != nil {
		return "", err
	}
	release, err := releases.Highest(allowed)
	if err != nil {
		return "", err
	}
	files, err := client.Open(u.t.Context(), release)
	if err != nil {
		return "", err
	}
	defer files.Close()
	content, err := fs.ReadFile(files, "pulumi_kiln/__init__.py")
	return string(content), err
}

func (u *user) expect(sources pypi.Sources, allowed pypi.Range, want string) {
	u.t.Helper()
	if got, err := u.install(sources, allowed); got != want {
		u.t.Errorf("%q: got %q, %v; want %s", allowed, got, err, want)
	}
}

func (u *user) expectError(sources pypi.Sources, allowed pypi.Range, want string) {
	u.t.Helper()
	_, err := u.install(sources, allowed)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error()+u.log.String(), "s3cret") {
		u.t.Errorf("got %v, want %q and no password; the log has %q", err, want, &u.log)
	}
}

var anywhere pypi.Sources

func TestBothFormsOfPage(t *testing.T) {
	for _, options := range []pypifake.Options{{}, {HTMLOnly: true}} {
		x := startIndex(t, options, wheel("1.9.0"), pack(pypifake.Sdist, "1.10.0"), wheel("1.10.0"),
			pack(pypifake.Sdist, "1.11"), yanked(wheel("2.0.0")), wheel("3.0.0a1"))
		u := newUser(t, "PIP_INDEX_URL", x.url)
		for allowed, want := range map[pypi.Range]string{
			"": "1.11", "==1.11.0": "1.11", "==2": "2.0.0", ">=2": "3.0.0a1", ">=1.0a1": "3.0.0a1", "<1.10": "1.9.0",
		} {
			u.expect(anywhere, allowed, want)
		}
		x.Requests()
		u.expect(anywhere, "<1.11", "1.10.0")
		if got := x.Requests(); !strings.HasSuffix(got[1], ".whl") {
			t.Errorf("the wheel was not preferred: %v", got)
		}
		u.expectError(anywhere, "==4.0", "pulumi-kiln 4.0 was not found on 127.0.0.1")
		u.expectError(anywhere, ">=2,<3", "a release of pulumi-kiln>=2,<3 was not found")

		client, releases, _ := u.releases(anywhere)
		metadata, err := client.Metadata(t.Context(), releases[0])
		if got := fmt.Sprint(metadata, err); got != "&{[pulumi] [https://github.com/acme/kiln]} <nil>" {
			t.Errorf("the metadata is %s", got)
		}
	}
}

func TestTheCache(t *testing.T) {
	x := startIndex(t, pypifake.Options{}, wheel("1.0"))
	u := newUser(t, "UV_DEFAULT_INDEX", x.url)
	expectDownloads := func(want int) {
		t.Helper()
		u.expect(anywhere, "", "1.0")
		if got := x.Requests(); len(got) != 1+want {
			t.Errorf("want %d downloads, got %v", want, got)
		}
	}
	expectDownloads(1)
	expectDownloads(0)
	u.write(".cache/sdkregen/pypi/"+wheel("1.0").SHA256+".whl", "damaged")
	expectDownloads(1)
	expectDownloads(0)
	u.env["SDKREGEN_CACHE_DIR"] = filepath.Join(os.DevNull, "cannot be written")
	expectDownloads(1)
}

func TestBadIndexes(t *testing.T) {
	replaced := wheel("1.0")
	replaced.Content = wheel("6.6.6").Content
	serving := func(contentType, page string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			fmt.Fprint(w, page)
		}))
		t.Cleanup(server.Close)
		return server.URL + "/s3cret/simple"
	}
	for address, want := range map[string]string{
		startIndex(t, pypifake.Options{}, replaced).url:                        "but the index says " + replaced.SHA256,
		startIndex(t, pypifake.Options{}).withUser("me:s3cret"):                "the package pulumi-kiln was not found",
		startIndex(t, pypifake.Options{Credentials: "a:b"}).withUser("s3cret"): "401",
		serving("application/json", "null"):                                    "not a list of files",
		serving("text/html", "Service unavailable"):                            "not a list of files",
		serving("text/html", `<a href="file:///pulumi_kiln-1.0.zip">`):         "not an http or https URL",
		serving("text/html", `<a href="pulumi_kiln-1.0-py3-none-any.whl">`):    "pulumi_kiln-1.0-py3-none-any.whl",
		"https://me:s3cret/x@example.invalid/simple":                           "not an http or https URL",
		"https://${NOT_SET}@example.invalid/simple":                            "needs ${NOT_SET}",
	} {
		newUser(t, "PIP_INDEX_URL", address).expectError(anywhere, "", want)
	}
}

func TestWhichIndex(t *testing.T) {
	one, two := startIndex(t, pypifake.Options{}, wheel("1")), startIndex(t, pypifake.Options{}, wheel("2"))
	empty := startIndex(t, pypifake.Options{})
	pip, uv := pypi.Sources{Installer: pypi.Pip}, pypi.Sources{Installer: pypi.UV}

	both := newUser(t, "UV_DEFAULT_INDEX", "corp="+one.url, "PIP_INDEX_URL", two.url+"/")
	both.expect(uv, "", "1")
	both.expect(pip, "", "2")
	both.expect(pypi.Sources{Installer: pypi.Pip, Default: &pypi.Index{URL: one.url}}, "", "1")
	both.expect(pypi.Sources{Installer: pypi.UV, Default: &pypi.Index{URL: two.url}}, "", "1")
	both.expect(pypi.Sources{Only: &pypi.Index{URL: two.url}}, "", "2")
	both.expect(pypi.Sources{Only: &pypi.Index{URL: pypi.PublicURL}}, "", "1")
	both.expectError(pypi.Sources{NoIndex: true}, "", "--no-index")

	extra := newUser(t, "UV_INDEX", empty.url+" "+one.url, "UV_DEFAULT_INDEX", two.url)
	extra.expect(uv, "", "1")
	extra.expect(pip, "", "2")

	files := newUser(t, "PIP_CONFIG_FILE", "")
	files.write(".config/pip/pip.conf", "\ufeff[global]\r\nindex-url = "+one.url+"\r\n[install]\r\nindex_url: "+empty.url+"\r\nextra-index-url =\r\n    "+empty.url+"\r\n    "+two.url+"\r\n")
	files.expect(pip, "", "2")
	files.env["PIP_CONFIG_FILE"] = os.DevNull
	files.write(".config/uv/uv.toml", "[[index]]\nurl = '"+one.url+"'\ndefault = true\n[[index]]\nurl = '"+two.url+"'\nexplicit = true\n")
	files.expect(uv, "", "1")
	files.write(".config/uv/uv.toml", "index-url = https://me:s3cret@example.invalid")
	files.expectError(uv, "", "uv.toml is not a valid config file")
}

func TestCredentialsGoOnlyToTheirIndex(t *testing.T) {
	storage := startIndex(t, pypifake.Options{}, wheel("1"))
	private := startIndex(t, pypifake.Options{Credentials: "me:s3cret/@", FilesURL: strings.TrimSuffix(storage.url, "/simple")}, wheel("1"))
	locked := pypi.Sources{Only: &pypi.Index{URL: private.url}, Named: []pypi.Index{{Name: "my-corp", URL: private.url + "/"}}}

	newUser(t, "PIP_INDEX_URL", private.withUser("me:s3cret%2F@")).expect(anywhere, "", "1")
	newUser(t, "PIP_INDEX_URL", private.withUser("me:s3cret%2F%40")).expect(locked, "", "1")
	newUser(t, "UV_INDEX_MY_CORP_USERNAME", "me", "UV_INDEX_MY_CORP_PASSWORD", "s3cret/@").expect(locked, "", "1")
	newUser(t, "TOKEN", "s3cret%2F%40").expect(pypi.Sources{Default: &pypi.Index{URL: private.withUser("me:${TOKEN}")}}, "", "1")
	netrc := newUser(t)
	netrc.write(".netrc", "# mine\ndefault login any password any\nmachine 127.0.0.1\n  login me password s3cret/@\n")
	netrc.expect(locked, "", "1")
	newUser(t, "PIP_INDEX_URL", private.withUser("me:s3cret")).expect(pypi.Sources{Only: &pypi.Index{URL: storage.url}}, "", "1")
	if got := strings.Join(storage.Requests(), "\n"); strings.Contains(got, " as ") || !strings.Contains(got, ".whl") {
		t.Errorf("the other server saw:\n%s", got)
	}
}

func TestUntrustedSourcesStayWithinTheTrusted(t *testing.T) {
	private, public := startIndex(t, pypifake.Options{}, wheel("1")), startIndex(t, pypifake.Options{}, wheel("1"))
	other := startIndex(t, pypifake.Options{}, wheel("1"))
	client := newUser(t, "PIP_INDEX_URL", public.url, "TOKEN", "s3cret", "UV_INDEX_CORP_PASSWORD", "s3cret").client()
	trusted := []pypi.Sources{{Named: []pypi.Index{{Name: "corp", URL: private.url}}}}
	for _, sources := range []pypi.Sources{
		{Only: &pypi.Index{Name: "corp", URL: other.url}},
		{Extra: []pypi.Index{{URL: other.url}}},
		{Only: &pypi.Index{URL: public.url + "/${TOKEN}"}},
	} {
		if _, err := client.Releases(t.Context(), client.SearchWithin(sources, trusted), "pulumi-kiln"); err == nil || !strings.Contains(err.Error(), "does not use") {
			t.Errorf("%+v was accepted", sources)
		}
	}
	for _, index := range []pypi.Index{{Name: "corp", URL: public.url}, {URL: public.withUser("${TOKEN}")}, {URL: private.url}} {
		search := client.SearchWithin(pypi.Sources{Only: &index, Named: []pypi.Index{index}}, trusted)
		if _, err := client.Releases(t.Context(), search, "pulumi-kiln"); err != nil {
			t.Fatal(err)
		}
	}
	if got := fmt.Sprint(public.Requests(), private.Requests()); got != "[/simple/pulumi-kiln/] [/simple/pulumi-kiln/ as :s3cret]" {
		t.Errorf("the indexes saw %s", got)
	}
}

// The real installers must choose from our index what we choose.
func TestPipAndUVInstallFromTheLocalIndex(t *testing.T) {
	var files []pypifake.File
	for _, version := range []string{"4.11.4", "5.0.0", "5.5.0"} {
		sdk, err := regen.Generate(t.Context(), testenv.ReadShared(t, "schemas/tls-v"+version+".json"), regen.Options{Version: version})
		if err != nil {
			t.Fatal(err)
		}
		file, err := pypifake.Wheel("pulumi_tls", version, sdk.FS())
		if err != nil {
			t.Fatal(err)
		}
		file.Yanked = version == "5.5.0"
		files = append(files, file)
	}
	python := testenv.Tool(t, "conda/pip/bin/python")
	for _, options := range []pypifake.Options{{Credentials: "me:pw"}, {Credentials: "me:pw", HTMLOnly: true}} {
		x := startIndex(t, options, files...)
		for _, installer := range [][]string{{python, "-m", "pip", "install", "--no-compile"}, {testenv.Program(t, "uv"), "pip", "install", "--python", python}} {
			target := t.TempDir()
			install := exec.Command(installer[0], append(installer[1:], "--no-deps", "--target", target, "Pulumi_TLS>=4")...)
			install.Env = []string{
				"HOME=" + t.TempDir(), "PIP_CONFIG_FILE=" + os.DevNull, "PIP_DISABLE_PIP_VERSION_CHECK=1", "UV_NO_CONFIG=1",
				"PIP_INDEX_URL=" + x.withUser("me:pw"), "UV_DEFAULT_INDEX=" + x.withUser("me:pw"),
			}
			output, err := install.CombinedOutput()
			if _, missing := os.Stat(filepath.Join(target, "pulumi_tls-5.0.0.dist-info")); err != nil || missing != nil {
				t.Errorf("%v did not install 5.0.0: %v\n%s", installer, err, output)
			}
		}
		client := newUser(t, "PIP_INDEX_URL", x.withUser("me:pw")).client()
		releases, err := client.Releases(t.Context(), client.Search(anywhere), "Pulumi_TLS")
		if chosen, _ := releases.Highest(">=4"); err != nil || chosen.Version != "5.0.0" {
			t.Errorf("we chose %s: %v", chosen, err)
		}
	}
}
