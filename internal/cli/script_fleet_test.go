package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sdkregen/sdkregen/internal/ghfake"
)

func init() {
	// add OWNER/NAME DIR [SETTINGS_JSON]: makes one more repository, which later verbs are about.
	// A DIR of "-" leaves it empty. Variables in its files are expanded.
	githubVerbs["add"] = func(s *scene, args []string) {
		s.repo = s.CreateRepo(args[0])
		s.repo.AddCollaborator("maintainer", ghfake.CanWrite)
		if args[1] != "-" {
			files := s.files(args[1])
			for name, text := range files {
				files[name] = os.Expand(text, s.ts.Getenv)
			}
			s.repo.CommitFiles(files)
		}
		for _, settings := range args[2:] {
			s.repo.Configure(func(old *ghfake.Settings) { s.ts.Check(json.Unmarshal([]byte(settings), old)) })
		}
	}
	// select OWNER/NAME: makes later verbs be about that repository.
	githubVerbs["select"] = func(s *scene, args []string) { s.repo = s.Repo(args[0]) }
	// collaborate: gives maintainer access to it.
	githubVerbs["collaborate"] = func(s *scene, _ []string) { s.repo.AddCollaborator("maintainer", ghfake.CanWrite) }
	githubVerbs["fork"] = func(s *scene, args []string) { s.repo.Fork(args[0]) }
	// symlink PATH TARGET
	githubVerbs["symlink"] = func(s *scene, args []string) {
		s.repo.Commit(ghfake.Commit{Files: ghfake.Files{args[0]: args[1]}, Modes: map[string]string{args[0]: "120000"}})
	}
	// install ACCOUNT...: replaces the credentials with an App that is installed on those accounts.
	githubVerbs["install"] = func(s *scene, args []string) {
		app := s.CreateApp("updater", ghfake.ReadWrite)
		for _, account := range args {
			app.Install(account)
		}
		s.ts.Setenv("GITHUB_TOKEN", "")
		s.ts.Setenv("SDKREGEN_APP_ID", app.ID)
		s.ts.Setenv("SDKREGEN_APP_KEY", string(app.Key))
	}
	// host-of VARIABLE URL sets the variable to the URL's host and port.
	scriptCommands["host-of"] = func(ts *testscript.TestScript, _ bool, args []string) {
		_, host, found := strings.Cut(args[1], "://")
		if !found {
			ts.Check(fmt.Errorf("%q is no URL", args[1]))
		}
		ts.Setenv(args[0], host)
	}
}
