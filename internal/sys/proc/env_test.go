package proc

import (
	"slices"
	"strings"
	"testing"
)

func TestEnvironment(t *testing.T) {
	const token = "s3cret-value-of-the-token"
	shaped := "ghs_" + strings.Repeat("a1", 18)
	for _, test := range []struct {
		entry  string
		allow  string
		passed bool
	}{
		{"PATH=/bin", "", true},
		{"https_proxy=http://proxy.test", "", true},
		{"LC_ALL=C", "", true},
		{"CI=true", "", true},
		{"MISE_DATA_DIR=/data", "", true},
		{"GOPROXY=file:///proxy", "", true},
		{"GOOGLE_APPLICATION_CREDENTIALS=/key.json", "", false},
		{"AWS_REGION=eu-west-1", "", false},
		{"SSH_AUTH_SOCK=/agent", "", false},
		{"PULUMI_ACCESS_TOKEN=pul-123", "", false},
		{"UV_PUBLISH_TOKEN=pypi-123", "", false},
		{"POETRY_HTTP_BASIC_MAIN_PASSWORD=123", "", false},

		{"AWS_REGION=eu-west-1", "AWS_REGION", true},
		{"AWS_REGION=eu-west-1", "AWS", false},
		{"TF_TOKEN_example_com=123", "TF_TOKEN_*", true},
		{"GITHUB_REPOSITORY=acme/thing", "GITHUB_*", true},

		{"GH_TOKEN=other", "GH_TOKEN", false},
		{"github_token=other", "github_token", false},
		{"MISE_GITHUB_TOKEN=other", "MISE_*", false},
		{"GH_ENTERPRISE_TOKEN=other", "*", false},
		{"GITHUB_APP_PRIVATE_KEY=pem", "*", false},
		{"SDKREGEN_APP_KEY=pem", "*", false},
		{"INPUT_PRIVATE-KEY=pem", "*", false},
		{"ACTIONS_RESULTS_URL=https://results.test", "*", false},
		{"GITHUB_ENV=/env", "*", false},
		{"GITHUB_PATH=/path", "*", false},
		{"GITHUB_OUTPUT=/output", "*", false},
		{"GITHUB_STATE=/state", "*", false},
		{"GITHUB_STEP_SUMMARY=/summary", "*", false},

		{"BOT=" + token, "BOT", false},
		{"BOT=" + token + "\n", "BOT", false},
		{"BOT=abc", "BOT", false},
		{"BOT=abcd", "BOT", true},
		{"GOPROXY=https://x:" + token + "@proxy.test", "", false},
		{"BOT=" + shaped, "BOT", false},
	} {
		environ := []string{"GITHUB_TOKEN=" + token, "INPUT_GITHUB-TOKEN=abc", "INPUT_DRY-RUN=true", test.entry}
		env, _ := newEnvironment(environ, strings.Fields(test.allow))
		want := []string{"GIT_TERMINAL_PROMPT=0"}
		if test.passed {
			want = slices.Insert(want, 0, test.entry)
		}
		if !slices.Equal(env.vars, want) {
			t.Errorf("%q, allowing %q: got %q, want %q", test.entry, test.allow, env.vars, want)
		}
	}
}

func TestACommandCannotAddAToken(t *testing.T) {
	env, _ := newEnvironment([]string{"GH_TOKEN=the-token"}, nil)
	got := env.with([]string{"GITHUB_TOKEN=other", "COPY=the-token", "VERSION=1.2.3"})
	if want := []string{"GIT_TERMINAL_PROMPT=0", "VERSION=1.2.3"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
