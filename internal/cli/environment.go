package cli

import (
	"cmp"
	"io"
	"net/url"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// newEnv returns what the commands get from the process. The flag -C and the Action's inputs
// change it before a command starts.
func newEnv(process Process) *command.Env {
	env := &command.Env{Dir: process.Dir, Environ: process.Environ, Stdout: process.Stdout, Stderr: process.Stderr, TempDir: os.TempDir()}
	isTerminal := func(w io.Writer) bool {
		file, ok := w.(*os.File)
		return ok && term.IsTerminal(int(file.Fd())) && env.Getenv("TERM") != "dumb"
	}
	env.Color = isTerminal(process.Stdout) && env.Getenv("NO_COLOR") == ""
	env.Log = progress.NewConsole(process.Stderr, isTerminal(process.Stderr))
	maskCredentials(env)
	env.GitHub = readGitHub(env.Getenv)
	env.GitHub.Sleep = process.Sleep
	// In a container, the runner's temporary folder can be out of reach.
	if info, err := os.Stat(env.Getenv("RUNNER_TEMP")); err == nil && info.IsDir() {
		env.TempDir = env.Getenv("RUNNER_TEMP")
	}
	env.AddSummary = func(render func(limit int) string) {
		if err := action.AddSummary(env.Getenv, render); err != nil {
			env.Log.Warnf("%v", err)
		}
	}
	env.Annotate = func(command.Annotation) {}
	return env
}

func maskCredentials(env *command.Env) {
	for _, name := range []string{"GITHUB_TOKEN", "GH_TOKEN", "SDKREGEN_APP_KEY", "SDKREGEN_UPSTREAM_TOKEN"} {
		env.Log.Mask(env.Getenv(name))
	}
}

func readGitHub(getenv func(string) string) command.GitHub {
	server, upstreamServer := strings.TrimSuffix(getenv("GITHUB_SERVER_URL"), "/"), strings.TrimSuffix(getenv("SDKREGEN_UPSTREAM_SERVER_URL"), "/")
	api := strings.TrimSuffix(cmp.Or(getenv("GITHUB_API_URL"), apiOf(server)), "/")
	g := command.GitHub{
		APIURL: api, GraphQLURL: getenv("GITHUB_GRAPHQL_URL"),
		WebURL: cmp.Or(server, strings.Replace(strings.TrimSuffix(api, "/api/v3"), "://api.", "://", 1)),
		Token:  cmp.Or(strings.TrimSpace(getenv("GITHUB_TOKEN")), strings.TrimSpace(getenv("GH_TOKEN"))),
		AppID:  strings.TrimSpace(getenv("SDKREGEN_APP_ID")), AppKey: getenv("SDKREGEN_APP_KEY"),
		UpstreamWebURL: upstreamServer, UpstreamAPIURL: apiOf(upstreamServer), UpstreamToken: strings.TrimSpace(getenv("SDKREGEN_UPSTREAM_TOKEN")),
		Repository: getenv("GITHUB_REPOSITORY"), UserAgent: "sdkregen/" + ownVersion(),
	}
	if id := getenv("GITHUB_RUN_ID"); id != "" && g.Repository != "" {
		g.RunURL = g.WebURL + "/" + g.Repository + "/actions/runs/" + url.PathEscape(id)
	}
	return g
}

func apiOf(server string) string {
	if server == "" || server == "https://github.com" {
		return "https://api.github.com"
	}
	return server + "/api/v3"
}
