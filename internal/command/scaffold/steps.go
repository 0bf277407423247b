package scaffold

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
)

// stepsByHand lists the settings that no commit can make, and what only the user can know.
func stepsByHand(w workflow, settings config.Config, packages []project.Package) []string {
	var steps []string
	add := func(format string, args ...any) { steps = append(steps, fmt.Sprintf(format, args...)) }
	if w.App {
		add("Install a GitHub App that may write contents, issues and pull requests.")
		add("Settings > Secrets and variables > Actions: add its id as the variable SDKREGEN_APP_ID, and its private key as the secret SDKREGEN_APP_KEY.")
	} else {
		add(`Settings > Actions > General: switch on "Allow GitHub Actions to create and approve pull requests".`)
	}
	if w.TwoJobs {
		add(`Settings > General: keep "Issues" on. An upgrade that fails is reported in one.`)
	}
	if settings.PullRequest.AutoMerge != config.AutoMergeNever {
		add(`Settings > General: switch on "Allow auto-merge", and make a check required on the base branch.`)
		if !w.App {
			add("A merge by GITHUB_TOKEN starts no workflow. If a release should follow it, use a GitHub App (init --app).")
		}
	}
	for _, name := range w.Secrets {
		add("Settings > Secrets and variables > Actions: if that registry needs a token, add it as the secret %s.", strings.ToUpper(name))
	}
	var passed []string
	for _, pkg := range packages {
		passed = append(passed, pkg.Commands.Env...)
	}
	slices.Sort(passed)
	if len(passed) > 0 && w.TwoJobs {
		add("In the workflow's step plan, set what commands.env passes on: %s.", strings.Join(slices.Compact(passed), ", "))
	}
	return steps
}

// registryTokens names the variables with the tokens of registries that are not the public ones.
func registryTokens(packages []project.Package) []string {
	var names []string
	for _, pkg := range packages {
		provider, err := tfregistry.OpenUpstream(pkg.Upstream, func(string) string { return "" }, nil)
		if err == nil && (pkg.Upstream.RegistryURL != "" || !provider.Address().InPublicRegistry()) {
			names = append(names, provider.TokenVariable())
		}
	}
	slices.Sort(names)
	// No secret can be named after an IPv6 address.
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return strings.Contains(name, ":") })
}
