package plugin

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/fsutil"

	"github.com/sdkregen/sdkregen/internal/sys/download"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

var (
	box        = Spec{Name: "box", Version: semver.MustParse("1.2.3")}
	boxArchive = "pulumi-resource-box-v1.2.3-" + runtime.GOOS + "-" + runtime.GOARCH + ".tar.gz"
	boxRelease = "https://github.com/pulumi/pulumi-box/releases/download/v1.2.3/" + boxArchive
)

// web stands in for the network. It serves files by URL and records what was asked for.
type web struct {
	files map[string][]byte
	asked []string
	// signed holds each credential that was sent, after its host.
	signed []string
	// outages is how many of the next requests get a 502.
	outages int
}

func (w *web) RoundTrip(request *http.Request) (*http.Response, error) {
	w.asked = append(w.asked, request.URL.String())
	recorder := httptest.NewRecorder()
	if credential := request.Header.Get("Authorization"); credential != "" {
		w.signed = append(w.signed, request.URL.Host+" "+credential)
	}
	w.outages--
	switch data, ok := w.files[request.URL.String()]; {
	case w.outages >= 0:
		recorder.WriteHeader(http.StatusBadGateway)
	case ok:
		_, _ = recorder.Write(data)
	default:
		recorder.WriteHeader(http.StatusNotFound)
	}
	response := recorder.Result()
	response.Request = request
	return response, nil
}

func newCache(t *testing.T, files map[string][]byte) (Cache, map[string]string, *web) {
	env, network := map[string]string{"PULUMI_HOME": t.TempDir()}, &web{files: files}
	return Cache{
		Getenv: func(name string) string { return env[name] }, Log: progress.Discard,
		Client: download.Client{Transport: network, FirstWait: time.Millisecond},
		OpenAsset: func(context.Context, string, *semver.Version, string) (io.ReadCloser, error) {
			return nil, errors.New("no such asset")
		},
	}, env, network
}

// tarball gives each regular file its name as content, unless its header has a size.
func tarball(t *testing.T, headers ...tar.Header) []byte {
	t.Helper()
	var archive bytes.Buffer
	packer := gzip.NewWriter(&archive)
	writer := tar.NewWriter(packer)
	for _, header := range headers {
		content := ""
		if header.Typeflag == 0 && header.Size == 0 {
			content, header.Size = header.Name, int64(len(header.Name))
		}
		if err := writer.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(writer, content)
	}
	_ = writer.Close()
	_ = packer.Close()
	return archive.Bytes()
}

func boxTarball(t *testing.T) []byte {
	return tarball(t, tar.Header{Name: "./", Typeflag: tar.TypeDir}, tar.Header{Name: programName("box")}, tar.Header{Name: "docs/LICENSE"})
}

func wantProgram(t *testing.T, cache Cache, spec Spec) string {
	t.Helper()
	path, err := cache.Executable(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	if content, _ := os.ReadFile(path); string(content) != programName("box") {
		t.Errorf("%s holds %q", path, content)
	}
	return path
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestDownloadsOnceIntoPulumisCache(t *testing.T) {
	cache, env, network := newCache(t, map[string][]byte{boxRelease: boxTarball(t)})
	want := filepath.Join(env["PULUMI_HOME"], "plugins", "resource-box-v1.2.3", programName("box"))
	for range 2 {
		if got := wantProgram(t, cache, box); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if len(network.asked) != 1 {
		t.Errorf("asked for %v", network.asked)
	}

	partial := filepath.Dir(want) + ".partial"
	if err := errors.Join(os.WriteFile(partial, nil, 0o644), os.WriteFile(want, []byte("half"), 0o755)); err != nil {
		t.Fatal(err)
	}
	if got := cache.Newest("box"); got != nil {
		t.Errorf("the unfinished %s counts as installed", got)
	}
	wantProgram(t, cache, box)
	if got := cache.Newest("box"); got == nil || !got.Equal(box.Version) {
		t.Errorf("the newest is %v", got)
	}
}

func TestWhereAPluginIsLookedFor(t *testing.T) {
	for _, test := range []struct {
		server, overrides string
		want              []string
	}{
		{"", "", []string{boxRelease, "asset pulumi/pulumi-box", pulumiDownloads + "/" + boxArchive}},
		{"github://api.github.com/acme", "", []string{strings.Replace(boxRelease, "/pulumi/", "/acme/", 1), "asset acme/pulumi-box"}},
		{"github://git.corp.test/acme/tools", "", []string{"asset acme/tools"}},
		{"gitlab://lab.test/42", "", []string{"https://lab.test/api/v4/projects/42/releases/v1.2.3/downloads/" + boxArchive}},
		{"https://files.test/${NAME}/v${VERSION}/", "", []string{"https://files.test/box/v1.2.3/" + boxArchive}},
		{"", `^other=x,^github://api.github.com/(?P<org>\w+)/(.*)=https://mirror.test/${org}/$2`, []string{"https://mirror.test/pulumi/pulumi-box/" + boxArchive}},
	} {
		cache, env, network := newCache(t, nil)
		env[overridesVariable] = test.overrides
		cache.OpenAsset = func(_ context.Context, repository string, version *semver.Version, name string) (io.ReadCloser, error) {
			if version != box.Version || name != boxArchive {
				t.Errorf("asked for the asset %s of %s", name, version)
			}
			network.asked = append(network.asked, "asset "+repository)
			return nil, errors.New("no such asset")
		}
		spec := box
		spec.Server = test.server
		_, err := cache.Executable(t.Context(), spec)
		wantError(t, err, "pulumi plugin install resource box 1.2.3")
		if !slices.Equal(network.asked, test.want) {
			t.Errorf("server %q: asked for %q, want %q", test.server, network.asked, test.want)
		}
	}
}

func FuzzLocations(f *testing.F) {
	f.Add("github://api.github.com/acme", `^github://(?P<host>[^/]+)/(.*)=https://${host}/$2`)
	f.Add("https://files.test/${VERSION}", "")
	f.Fuzz(func(t *testing.T, server, overrides string) {
		spec := box
		spec.Server = server
		locations, _ := spec.locations(overrides)
		for _, place := range locations {
			if !strings.HasSuffix(place.url, "/"+boxArchive) && strings.Count(place.repository, "/") != 1 {
				t.Errorf("%#v names neither the archive nor a repository", place)
			}
		}
	})
}

func TestRepository(t *testing.T) {
	for server, want := range map[string]string{
		"":                                   "pulumi/pulumi-box",
		"github://api.github.com/acme":       "acme/pulumi-box",
		"github://api.github.com/acme/tools": "acme/tools",
		"https://github.com/acme/tools/releases/download/v${VERSION}": "acme/tools",
		"https://files.test/box": "",
	} {
		if got := Repository("box", server); got != want {
			t.Errorf("%q: got %q, want %q", server, got, want)
		}
	}
}

func TestChecksum(t *testing.T) {
	archive := boxTarball(t)
	cache, _, network := newCache(t, map[string][]byte{boxRelease: archive})
	spec, sum := box, sha256.Sum256(archive)
	spec.SHA256 = make([]byte, sha256.Size)
	_, err := cache.Executable(t.Context(), spec)
	wantError(t, err, "wrong checksum")
	if len(network.asked) != 1 {
		t.Errorf("went on after a wrong checksum: %v", network.asked)
	}
	spec.SHA256 = sum[:]
	wantProgram(t, cache, spec)
}

func TestDownloadsCanBeForbidden(t *testing.T) {
	cache, env, _ := newCache(t, map[string][]byte{boxRelease: boxTarball(t)})
	env[offlineVariable] = "true"
	_, err := cache.Executable(t.Context(), box)
	wantError(t, err, "forbids its download")
}

func TestBadArchivesLeaveNothing(t *testing.T) {
	good := boxTarball(t)
	for _, test := range []struct {
		want    string
		archive []byte
	}{
		{"lies outside its folder", tarball(t, tar.Header{Name: "../../beside"})},
		{"path escapes", tarball(t, symlink("up", "../.."), tar.Header{Name: "up/beside"})},
		{"path escapes", tarball(t, tar.Header{Name: "hard", Typeflag: tar.TypeLink, Linkname: "../archive"})},
		{`the link "out" leads outside`, tarball(t, tar.Header{Name: "file"}, symlink("out", "here/.."), symlink("here", "."))},
		{"no file, folder or link", tarball(t, tar.Header{Name: "pipe", Typeflag: tar.TypeFifo})},
		{"over the limit of 4 GiB", tarball(t, tar.Header{Name: "large", Size: maxUnpacked + 1})},
		{"over the limit of 10000 entries", tarball(t, slices.Repeat([]tar.Header{{Name: "d/", Typeflag: tar.TypeDir}}, maxEntries+1)...)},
		{"it is empty", tarball(t)},
		{"unexpected EOF", good[:len(good)-4]},
		{"not a gzip archive", []byte("<html>Sign in</html>")},
	} {
		cache, env, _ := newCache(t, map[string][]byte{boxRelease: test.archive})
		_, err := cache.Executable(t.Context(), box)
		wantError(t, err, test.want)
		// Only the .lock file stays, as it does for the Pulumi CLI.
		for _, pattern := range []string{"beside", "*/*[^k]"} {
			if left, _ := filepath.Glob(filepath.Join(env["PULUMI_HOME"], pattern)); len(left) > 0 {
				t.Errorf("%s: left %v", test.want, left)
			}
		}
	}
}

func symlink(name, target string) tar.Header {
	return tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target}
}

func TestLinksThatStayInsideAreUnpacked(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("symlinks need a privilege on Windows")
	}
	cache, _, _ := newCache(t, map[string][]byte{boxRelease: tarball(t,
		symlink(programName("box"), "bin/hard"), tar.Header{Name: "lib/real"},
		tar.Header{Name: "bin/hard", Typeflag: tar.TypeLink, Linkname: "lib/real"},
	)})
	program, err := cache.Executable(t.Context(), box)
	if content, _ := os.ReadFile(program); string(content) != "lib/real" {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestAnOutageIsWaitedOut(t *testing.T) {
	cache, _, network := newCache(t, map[string][]byte{boxRelease: boxTarball(t)})
	network.outages = 2
	wantProgram(t, cache, box)
}

func TestOnlyAGitLabServerGetsItsToken(t *testing.T) {
	cache, env, network := newCache(t, nil)
	env["GITLAB_TOKEN"] = "secret"
	for _, server := range []string{"", "https://lab.test/files", "gitlab://lab.test/42"} {
		_, err := cache.Executable(t.Context(), Spec{Name: "box", Version: box.Version, Server: server})
		wantError(t, err, "HTTP 404")
	}
	if want := []string{"lab.test Bearer secret"}; !slices.Equal(network.signed, want) {
		t.Errorf("sent %q, want %q", network.signed, want)
	}
}

func TestBadOverridesMatterOnlyForADownload(t *testing.T) {
	cache, env, _ := newCache(t, map[string][]byte{boxRelease: boxTarball(t)})
	wantProgram(t, cache, box)
	env[overridesVariable] = "https://me:secret@mirror.test"
	wantProgram(t, cache, box)
	_, err := cache.Executable(t.Context(), Spec{Name: "crate", Version: box.Version})
	wantError(t, err, "item 1 of "+overridesVariable+" is not of the form REGEXP=URL")
	if kind, _ := fault.KindOf(err); kind != fault.BadInput || strings.Contains(err.Error(), "secret") {
		t.Errorf("got kind %d: %v", kind, err)
	}
}

func TestAnInstallWaitsForTheCLIsLock(t *testing.T) {
	cache, env, network := newCache(t, map[string][]byte{boxRelease: boxTarball(t)})
	plugins := filepath.Join(env["PULUMI_HOME"], "plugins")
	lock := fsutil.NewFileMutex(filepath.Join(plugins, "resource-box-v1.2.3.lock"))
	if err := errors.Join(os.Mkdir(plugins, 0o755), lock.Lock()); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := cache.Executable(ctx, box); !errors.Is(err, context.DeadlineExceeded) || len(network.asked) > 0 {
		t.Errorf("under the lock: asked for %v, got %v", network.asked, err)
	}
	_ = lock.Unlock()
	wantProgram(t, cache, box)
}

func TestInstallProvider(t *testing.T) {
	zipOf := func(name string) func() (*download.Reply, error) {
		var archive bytes.Buffer
		writer := zip.NewWriter(&archive)
		file, _ := writer.Create(name)
		_, _ = io.WriteString(file, "the program")
		_ = writer.Close()
		return func() (*download.Reply, error) { return download.Save(&archive, maxDownload, nil) }
	}
	const release = "tf.test/acme/box/1.0.0"
	cache, env, _ := newCache(t, nil)
	wantError(t, cache.InstallProvider(release, zipOf("../beside")), "lies outside its folder")
	if err := cache.InstallProvider(release, zipOf("terraform-provider-box")); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(env["PULUMI_HOME"], "dynamic_tf_plugins", release, runtime.GOOS+"_"+runtime.GOARCH, "terraform-provider-box")
	if content, err := os.ReadFile(program); string(content) != "the program" {
		t.Errorf("got %q, %v", content, err)
	}
	if err := cache.InstallProvider(release, func() (*download.Reply, error) { return nil, errors.New("downloaded again") }); err != nil {
		t.Error(err)
	}
}
