package release_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

var libraryPath = regexp.MustCompile(`(?m)(/\S+) \(0x`)

// assembleRoot makes the files of a base image from this machine's shell and git.
func assembleRoot(t *testing.T) string {
	root := t.TempDir()
	helpers := run(t, root, nil, "git", "--exec-path")
	helper := filepath.Join(helpers, "git-remote-http")
	for target, program := range map[string]string{"/bin/sh": "/bin/sh", "/usr/bin/git": filepath.Join(helpers, "git"), helper: helper} {
		files := map[string]string{target: program}
		for _, library := range libraryPath.FindAllStringSubmatch(run(t, root, nil, "ldd", program), -1) {
			files[library[1]] = library[1]
		}
		for to, from := range files {
			content, err := os.ReadFile(from)
			check(t, err)
			write(t, filepath.Join(root, to), string(content))
		}
	}
	write(t, filepath.Join(root, "tmp", ".keep"), "")
	write(t, filepath.Join(root, "etc", "passwd"), "root:x:0:0::/root:/bin/sh\n")
	return root
}

func TestImage(t *testing.T) {
	t.Parallel()
	program, store := testenv.Program(t, "buildah"), t.TempDir()
	sources(t)
	buildah := func(args ...string) string {
		t.Helper()
		return run(t, testenv.Root(), []string{"TMPDIR=" + store, "BUILDAH_ISOLATION=chroot"}, slices.Concat([]string{
			program, "--storage-driver", "vfs", "--root", filepath.Join(store, "root"), "--runroot", filepath.Join(store, "run"),
		}, args)...)
	}
	t.Cleanup(func() {
		buildah("rm", "--all")
		buildah("rmi", "--all", "--force")
	})

	// Go and its caches are mounted where they are outside, so that nothing of Pulumi is compiled again.
	bases, mounts := assembleRoot(t), []string{}
	settings := "GOPROXY=off PATH=" + goEnv(t, "GOROOT") + "/bin:/usr/bin:/bin"
	for name, path := range map[string]string{"GOROOT": goEnv(t, "GOROOT"), "GOMODCACHE": moduleCache(t), "GOCACHE": goEnv(t, "GOCACHE")} {
		access := "ro"
		if name == "GOCACHE" {
			access = "rw"
		}
		settings += " " + name + "=" + path
		mounts = append(mounts, "--volume", path+":"+path+":"+access)
	}
	for name, environment := range map[string]string{"golang": settings, "base": "PATH=/usr/local/bin:/usr/bin:/bin"} {
		file := filepath.Join(store, name+".Dockerfile")
		write(t, file, "FROM scratch\nCOPY . /\nENV "+environment+"\n")
		buildah("bud", "--pull-never", "--tag", "localhost/"+name, "--file", file, bases)
	}
	buildah(slices.Concat([]string{"bud", "--pull-never", "--tag", "localhost/sdkregen"}, mounts, []string{
		"--build-arg", "BUILD_IMAGE=localhost/golang", "--build-arg", "BASE_IMAGE=localhost/base", "--build-arg", "VERSION=1.2.3", ".",
	})...)

	// buildah run ignores the image's entrypoint and default command, so they are passed to it.
	configured := func(field string) []string {
		return strings.Fields(strings.Trim(buildah("inspect", "--type", "image", "--format", "{{.OCIv1.Config."+field+"}}", "localhost/sdkregen"), "[]"))
	}
	container := buildah("from", "--pull-never", "--quiet", "localhost/sdkregen")
	start := func(options []string, args ...string) string {
		t.Helper()
		return buildah(slices.Concat([]string{"run"}, options, []string{container, "--"}, configured("Entrypoint"), args)...)
	}
	contains(t, start(nil, "--version"), "sdkregen version 1.2.3 (")
	contains(t, start(nil, "demo"), "#1 Upgrade beacon from 1.0.0 to 1.2.0")

	// As a docker:// step: inputs keep their hyphens, the workspace is another user's, and the runner's temporary folder is not there.
	gh, repo := behind(t)
	github := t.TempDir()
	run(t, github, nil, "git", "clone", "--depth", "1", repo.CloneURL(), "workspace")
	if os.Geteuid() == 0 {
		run(t, github, nil, "chown", "-R", "1001", "workspace")
	}
	options := []string{"--volume", github + ":/github", "--workingdir", "/github/workspace"}
	for _, variable := range []string{
		"GITHUB_ACTIONS=true", "GITHUB_API_URL=" + gh.APIURL, "GITHUB_SERVER_URL=" + gh.URL, "GITHUB_OUTPUT=/github/output", "RUNNER_TEMP=/absent",
		"INPUT_TOKEN=" + repo.ActionsToken(ghfake.ReadWrite), "INPUT_DRY-RUN=false", "INPUT_WORKING-DIRECTORY=.",
	} {
		options = append(options, "--env", variable)
	}
	start(options, configured("Cmd")...)
	wantPullRequest(t, repo)
	contains(t, run(t, github, nil, "cat", "output"), "\ncreated\n")
}
