package scaffold

import (
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

func TestTheBridgeIsLeftToABotThatMovesIt(t *testing.T) {
	const (
		renovate, dependabot, workflow = "renovate.json", ".github/dependabot.yml", ".github/workflows/bump.yml"
		goModules                      = "updates:\n- package-ecosystem: gomod\n  "
		daily                          = "on: {schedule: [{cron: '0 3 * * *'}]}\njobs:\n  bump:\n    steps:\n    - "
	)
	for _, c := range []struct {
		file, text  string
		movesBridge bool
	}{
		{renovate, `{"extends": ["config:recommended"]}`, true},
		{"renovate.json5", "// a comment\n{extends: []}", true},
		{renovate, `{"enabledManagers": ["gomod"], "packageRules": [{"matchPackageNames": ["*"], "matchUpdateTypes": ["major"], "enabled": false}]}`, true},
		{renovate, "\ufeff{\r\n\t\"enabledManagers\": [\"github-actions\"]\r\n}", false},
		{renovate, `{"gomod": {"enabled": false}}`, false},
		{renovate, `{"ignoreDeps": ["github.com/pulumi/pulumi-terraform-bridge/v3"]}`, false},
		{renovate, `{"packageRules": [{"matchPackageNames": ["github.com/pulumi/**"], "enabled": false}]}`, false},
		{dependabot, goModules + "directory: /provider/", true},
		{dependabot, goModules + "directories: ['**/*']", true},
		{dependabot, goModules + "directory: provider\n  ignore: [{dependency-name: '*', update-types: ['version-update:semver-major']}]", true},
		{dependabot, goModules + "directory: /", false},
		{dependabot, goModules + "directory: /provider\n  open-pull-requests-limit: 0", false},
		{dependabot, goModules + "directory: /provider\n  ignore: [{dependency-name: github.com/pulumi/*}]", false},
		{dependabot, goModules + "directory: /provider\n  allow: [{dependency-name: github.com/acme/*}]", false},
		{workflow, daily + "{uses: pulumi/pulumi-upgrade-provider-action@v0, with: {kind: bridge}}", true},
		{workflow, daily + "run: go get github.com/pulumi/pulumi-terraform-bridge/v3@latest && git push", true},
		{workflow, daily + "run: go get github.com/pulumi/pulumi-terraform-bridge/v3@master && go test", false},
		{workflow, daily + "run: upgrade-provider acme/pulumi-box --kind=all", false},
		{workflow, daily + "run: go install github.com/pulumi/upgrade-provider@main", false},
		{workflow, "jobs: [", false},
	} {
		setup, err := planSetup(t.Context(), setupRequest{Tree: treeOf(provider, []string{c.file, c.text}), Dir: ".", Log: progress.Discard})
		if err != nil {
			t.Fatal(err)
		}
		isOn, isExplained := strings.Contains(setup.Files[0].Text, "bridge: true"), strings.Contains(strings.Join(setup.Steps, "\n"), "It is left to")
		if isOn == c.movesBridge || isExplained != c.movesBridge {
			t.Errorf("%s with %s: the pin is on: %t; steps: %q", c.file, c.text, isOn, setup.Steps)
		}
	}
}
