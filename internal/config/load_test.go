package config

import (
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

func loadText(text string) (Config, error) {
	return Load(fstest.MapFS{FileName: {Data: []byte(text)}}, ".", "")
}

func mustLoad(t *testing.T, text string) Config {
	t.Helper()
	loaded, err := loadText(text)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return loaded
}

func wantBadInput(t *testing.T, err error, want string) {
	t.Helper()
	if kind, _ := fault.KindOf(err); kind != fault.BadInput || !strings.Contains(err.Error(), want) {
		t.Errorf("got error: %v\nwant bad input with: %s", err, want)
	}
}

const everyKey = `packages:
  - name: tls
    version: 1.10
    upstream:
      github: pulumi/pulumi-tls
      constraint: "<6"
      tag-prefix: sdk/
      prerelease: true
      ignore: [5.0.1, 5.1.x]
      minimum-age: 3d
      allow-major: false
    schema: {path: schema.json, file: schemas/tls.json, refs: [schemas/aws.json]}
    commands:
      before: echo a, b
      generate: [make one, make two]
      after: |
        one
        two
      env: [TF_TOKEN_*]
      timeout: 1h30m
  - name: random
    upstream: {registry: hashicorp/random, registry-url: "https://example.com/v1/"}
    sdk: sdks/random
pull-request:
  base: release/1.x
  labels: [dependencies, "a, b"]
  level-labels: {breaking: needs review}
  reviewers: ["@ada", acme/platform]
  team-reviewers: [infra, acme/platform]
  assignees: [grace]
  draft: true
  title: "{name}: {old} to {new}"
  commit-message: "chore: {upstream} ({bump})"
  sign-off: true
  sign-commits: true
  auto-merge: true
  merge-method: squash
  changelog: true
  commit-fixes: false
rules:
  output-now-optional: off
accept:
  input-removed: [Bucket.acl, s3.Object.key]
  resource-removed: Crate
`

func TestLoadEveryKey(t *testing.T) {
	want := Config{
		Path: FileName,
		Packages: []Package{{
			Name: "tls", Place: ".sdkregen.yml:2", Version: "1.10", SDK: "sdk/python",
			Upstream: Upstream{
				GitHub: "pulumi/pulumi-tls", Constraint: "<6", TagPrefix: "sdk/", Prerelease: true,
				Ignore: []string{"5.0.1", "5.1.x"}, MinimumAge: 72 * time.Hour, AllowMajor: new(false),
			},
			Schema: Schema{Path: "schema.json", File: "schemas/tls.json", Refs: []string{"schemas/aws.json"}},
			Commands: Commands{
				Before: []string{"echo a, b"}, Generate: []string{"make one", "make two"}, After: []string{"one\ntwo"},
				Env: []string{"TF_TOKEN_*"}, Timeout: 90 * time.Minute,
			},
		}, {
			Name: "random", Place: ".sdkregen.yml:21", SDK: "sdks/random",
			Upstream: Upstream{Registry: "hashicorp/random", RegistryURL: "https://example.com/v1/"},
		}},
		PullRequest: PullRequest{
			Base: "release/1.x", Labels: []string{"dependencies", "a, b"}, LevelLabels: map[string]string{"breaking": "needs review"},
			Reviewers: []string{"ada"}, TeamReviewers: []string{"platform", "infra"}, Assignees: []string{"grace"},
			Draft: true, Title: "{name}: {old} to {new}", CommitMessage: "chore: {upstream} ({bump})",
			SignOff: true, SignCommits: true, AutoMerge: AutoMergeSafe, MergeMethod: "squash", Changelog: "CHANGELOG.md",
			SkipFixes: true,
		},
		Rules:  map[string]string{"output-now-optional": "off"},
		Accept: map[string][]string{"input-removed": {"Bucket.acl", "s3.Object.key"}, "resource-removed": {"Crate"}},
	}
	for _, text := range []string{everyKey, "\ufeff" + strings.ReplaceAll(everyKey, "\n", "\r\n")} {
		if diff := cmp.Diff(want, mustLoad(t, text)); diff != "" {
			t.Error(diff)
		}
	}
}

func entry(keys string) string { return "packages:\n  - name: tls\n    " + keys + "\n" }

func TestSpellingsMeanTheSame(t *testing.T) {
	for clean, spellings := range map[string][]string{
		entry("upstream: {github: pulumi/pulumi-tls}"): {
			entry("upstream: Pulumi/Pulumi-TLS"),
			entry("upstream: https://github.com/pulumi/pulumi-tls.git"),
			entry("upstream: https://www.github.com/pulumi/pulumi-tls/releases/tag/v1?x#y"),
			entry("upstream: git@github.com:pulumi/pulumi-tls.git"),
			entry("upstream: ssh://git@github.com/pulumi/pulumi-tls"),
			entry("upstream: {github: github.com/pulumi/pulumi-tls/, constraint: '', ignore: }"),
			"x-shared: &shared {upstream: pulumi/pulumi-tls}\n" + entry("<<: *shared"),
		},
		entry("upstream: {registry: registry.terraform.io/hashicorp/tls}"): {
			entry("upstream: https://registry.terraform.io/providers/HashiCorp/tls/latest"),
		},
		entry("upstream: {minimum-age: 336h}"):   {entry("upstream: {minimum-age: 2 Weeks}"), entry("upstream: {minimum-age: 1w 7d}")},
		entry("upstream: {ignore: [1.10, v2]}"):  {entry("upstream: {ignore: '1.10, v2'}")},
		entry("sdk: mes sdks/é"):                 {entry(`sdk: .\mes sdks\é\`), entry("sdk: ./mes sdks//é/")},
		"pull-request: {labels: [a, b c]}":       {"pull-request:\n  labels: a, b c", "pull-request:\n  labels: |\n    a\n    b c\n    a"},
		"pull-request: {draft: true}":            {"pull-request: {draft: True}", "pull-request: {draft: yes, auto-merge: No, changelog: false}"},
		"accept: {input-removed: [A.b, C.d]}":    {"accept: input-removed=A.b, Input-Removed = C.d", "accept:\n  input-removed: A.b, `C.d`, A.b"},
		"pull-request: {auto-merge: unaffected}": {"pull-request: {auto-merge: Unaffected, commit-fixes: yes}"},
		"rules: {output-now-optional: 'off'}":    {"rules: {output-now-optional: false}", "rules: output-now-optional=OFF"},
	} {
		for _, text := range spellings {
			if diff := cmp.Diff(mustLoad(t, clean), mustLoad(t, text), cmpopts.IgnoreFields(Package{}, "Place")); diff != "" {
				t.Errorf("%s\n%s", text, diff)
			}
		}
	}
}

var mistakes = map[string]string{
	"pakages: []":                                  ":1: unknown key \"pakages\"\n  hint: did you mean \"packages\"?",
	"pull_request: {}":                             `did you mean "pull-request"?`,
	"colour: red":                                  "use one of packages, pull-request, rules",
	"labels: [a]":                                  "it belongs under pull-request",
	"pull-request.draft: true":                     "on its own line",
	"pull-request: yes":                            "the keys here are base, labels",
	"- name: tls":                                  "expected keys with values, found a list",
	"packages:\n  name: tls":                       ":2: packages must be a list",
	"packages: [{sdk: a}]":                         "the entry has no name",
	"packages: [{name: a}, {name: A}]":             "already used at .sdkregen.yml:1",
	"packages: [{name: a..b}]":                     "cannot be part of a branch name",
	"packages: [{name: a.lock}]":                   "cannot be part of a branch name",
	"packages: [{name: --force}]":                  "cannot be part of a branch name",
	entry("constraint: <6"):                        "it belongs under packages.upstream",
	entry("rules: {}"):                             "it belongs at the top level",
	entry("upstream: {tagPrefix: a}"):              `did you mean "tag-prefix"?`,
	entry("version: ^1.2"):                         `:3: "^1.2" is not a version`,
	entry("upstream: pulumi-tls"):                  "write OWNER/NAME",
	entry("upstream: a/.."):                        "is not a GitHub repository",
	entry("upstream: {registry: tls}"):             "[HOST/]NAMESPACE/TYPE",
	entry("upstream:\n      constraint: >5"):       ":4: YAML takes > for",
	entry("upstream:\n      constraint: != 5.1.0"): ":4: YAML takes != for",
	entry("upstream:\n      ignore: !=5.1.0"):      ":4: YAML takes != for",
	entry("sdk: “my sdk”"):                         "typographic quotes",
	entry("upstream: {constraint: newest}"):        "not a version or a range",
	entry("upstream: {minimum-age: 3}"):            "write a number with its unit",
	entry("upstream: {minimum-age: 99999w}"):       "not a length of time",
	entry("upstream: {ignore: '>=1.2, <1.4'}"):     "could be one range or several",
	entry("schema: {path: a, asset: b}"):           "more than one source: schema.path, schema.asset",
	entry("schema: {path: a}"):                     "set upstream.github",
	entry("schema: {path: ../a}"):                  "not a file of the upstream repository",
	entry("schema: {asset: '{Version}.json'}"):     `did you mean "{version}"?`,
	entry("schema: {asset: {version}}"):            "quote a value that starts with {",
	entry("schema: {url: 'file:///a/{tag}'}"):      "is not a web address",
	entry("schema: {url: 'https://a/b.json'}"):     "the same for every release",
	entry("schema: {refs: [ok.json, ../a]}"):       `"../a" is outside the repository`,
	entry("sdk: a/../../b"):                        "is outside the repository",
	entry("sdk: /tmp/sdk"):                         "is not a relative path",
	entry(`sdk: C:\sdk`):                           "is not a relative path",
	entry("sdk: .GIT/hooks"):                       "is inside .git",
	entry("sdk: ."):                                "a folder of its own",
	entry("sdk: a\n  - {name: b, sdk: a/b}"):       "overlaps that of tls",
	entry("commands: {env: [GITHUB_TOKEN]}"):       "never passed",
	entry("commands: {after: [echo a: b]}"):        "quote a command",
	"pull-request: {changelog: .github/a.md}":      "is inside .github",
	"pull-request: {base: a b}":                    "not a branch name",
	"pull-request: {reviewers: a b}":               "separated by commas",
	"pull-request: {assignees: a/b}":               "only users can be assigned",
	"pull-request: {title: 'to {version}'}":        "use one of {name}, {old}",
	"pull-request: {merge-method: sqash}":          `did you mean "squash"?`,
	"pull-request: {auto-merge: always}":           "use one of never, safe, non-breaking",
	"pull-request: {level-labels: {major: a}}":     "use one of breaking, warning",
	"rules: {output-now-optinal: info}":            `did you mean "output-now-optional"?`,
	"rules: {output-now-optional: error}":          "use one of breaking, warning, addition, info, off",
	"accept: {input-remved: A.b}":                  `did you mean "input-removed"?`,
	"accept: {input-removed: 'A.*'}":               "not the name of one finding",
	"accept: [A.b]":                                "write KEY: VALUE on each line",
	"pakages: []\npull-request: {draft: maybe}":    "packages\"?\n.sdkregen.yml:2: expected true or false",
}

func TestMistakesNameThePlaceAndTheFix(t *testing.T) {
	for text, want := range mistakes {
		_, err := loadText(text)
		wantBadInput(t, err, want)
		wantBadInput(t, err, FileName+":")
	}
}

func TestErrorsRepeatNoSecret(t *testing.T) {
	for _, keys := range []string{
		"schema: {url: 'https://me:hunter2@example.com/{tag}'}",
		"upstream: https://me:hunter2@example.com/alone",
		"schema: {url: 'https://me:a/hunter2@example.com/{tag}'}",
		"schema: {url: 'example.com/{tag}?token=hunter2'}",
		"commands: {env: [KEY=hunter2]}",
	} {
		if _, err := loadText(entry(keys)); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", keys, err)
		}
	}
}

func TestLoadFindsTheFile(t *testing.T) {
	repository := fstest.MapFS{
		"infra/.sdkregen.yaml": {Data: []byte(entry("sdk: ../sdk"))},
		"two/.sdkregen.yml":    {}, "two/.sdkregen.yaml": {},
		"ci/bot.yml":      {},
		".github/bot.yml": {Data: []byte(entry("version: 1.0.0"))},
	}
	for _, c := range []struct{ dir, explicit, want, wantErr string }{
		{dir: "."},
		{dir: "infra/", want: "infra/.sdkregen.yaml"},
		{dir: "infra", explicit: "./ci/bot.yml", want: "ci/bot.yml"},
		{dir: "two", wantErr: "keep one of the two"},
		{dir: "gone", wantErr: "folder gone does not exist"},
		{dir: "..", wantErr: "outside the repository"},
		{dir: ".", explicit: "gone.yml", wantErr: "gone.yml does not exist"},
		{dir: ".", explicit: "../bot.yml", wantErr: "outside the repository"},
		{dir: ".", explicit: ".github/bot.yml", wantErr: "the pin cannot be moved"},
	} {
		loaded, err := Load(repository, c.dir, c.explicit)
		if c.wantErr != "" {
			wantBadInput(t, err, c.wantErr)
		} else if err != nil || loaded.Path != c.want {
			t.Errorf("%+v: got %q, %v", c, loaded.Path, err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(everyKey)
	for text := range mistakes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		loaded, err := loadText(text)
		if err != nil {
			wantBadInput(t, err, FileName)
		}
		for _, p := range loaded.Packages {
			for _, name := range append([]string{p.SDK, p.Schema.File, loaded.PullRequest.Changelog}, p.Schema.Refs...) {
				if !fs.ValidPath(path.Clean(name)) {
					t.Errorf("accepted the path %q", name)
				}
			}
		}
	})
}
