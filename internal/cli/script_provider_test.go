package cli_test

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/mod/module"
	modzip "golang.org/x/mod/zip"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

func init() {
	// provider: starts the server with the bridged provider of testdata/provider.txtar, cloned into ./repo.
	githubVerbs["provider"] = (*scene).provider
	// notes-release TAG RESOURCE... and bridge-release TAG DESCRIPTION: publish the provider's upstream and its bridge.
	githubVerbs["notes-release"] = func(s *scene, args []string) {
		s.releaseModule("acme/terraform-provider-notes", "", args[0], strings.Join(args[1:], "\n"))
	}
	githubVerbs["bridge-release"] = func(s *scene, args []string) {
		s.releaseModule("pulumi/pulumi-terraform-bridge", "/v3", args[0], args[1])
	}
}

func (s *scene) provider(args []string) {
	testenv.Program(testOf(s.ts), "make")
	testenv.Program(testOf(s.ts), "go")
	s.start(args)
	proxy := url.URL{Scheme: "file", Path: filepath.Join(s.ts.Getenv("WORK"), "proxy")}
	for name, value := range map[string]string{"GOPROXY": proxy.String(), "GOSUMDB": "off", "GOTOOLCHAIN": "local", "GOFLAGS": "-modcacherw"} {
		s.ts.Setenv(name, value)
	}
	githubVerbs["notes-release"](s, []string{"v1.0.0", "notes_note"})
	githubVerbs["bridge-release"](s, []string{"v3.0.0", "Bridged."})

	archive, err := txtar.ParseFile(filepath.Join(testenv.Root(), "internal", "cli", "testdata", "provider.txtar"))
	s.ts.Check(err)
	s.ts.Check(txtar.Write(archive, s.ts.MkAbs("repo")))
	s.ts.Check(s.ts.Exec("sh", "-ec", "cd repo; go -C provider mod tidy; make tfgen generate_sdks"))
	s.makeRepo([]string{"acme/pulumi-notes", "repo"})
}

// releaseModule publishes a Go module on GitHub and in the script's GOPROXY. Its data.txt holds data.
func (s *scene) releaseModule(repository, suffix, tag, data string) {
	mod := module.Version{Path: "github.com/" + repository + suffix, Version: tag}
	files := ghfake.Files{"go.mod": "module " + mod.Path + "\n\ngo 1.24.0\n", "code.go": "package code\n", "data.txt": data + "\n"}
	upstream := s.Repo(repository)
	if upstream == nil {
		upstream = s.CreateRepo(repository)
	}
	upstream.CommitFiles(files)
	upstream.Publish(ghfake.Release{Tag: tag, Notes: fmt.Sprintf("What %s brings.", tag)})

	source, served := testOf(s.ts).TempDir(), filepath.Join(s.ts.Getenv("WORK"), "proxy", mod.Path, "@v")
	for name, text := range files {
		s.ts.Check(os.WriteFile(filepath.Join(source, name), []byte(text), 0o644))
	}
	var archive bytes.Buffer
	s.ts.Check(modzip.CreateFromDir(&archive, mod, source))
	s.ts.Check(os.MkdirAll(served, 0o755))
	for extension, text := range map[string]string{".mod": files["go.mod"], ".zip": archive.String(), ".info": fmt.Sprintf(`{"Version": %q}`, tag)} {
		s.ts.Check(os.WriteFile(filepath.Join(served, tag+extension), []byte(text), 0o644))
	}
}
