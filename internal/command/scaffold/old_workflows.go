package scaffold

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// oldWorkflow is a workflow that upgrades a bridged provider without sdkregen.
type oldWorkflow struct {
	path                                    string
	movesUpstream, movesBridge, isScheduled bool
	// publishes tells an upgrade from a build that moves a pin only to test it.
	publishes bool
	// extras are phrases on what else it does.
	extras []string
}

var (
	commentLine = regexp.MustCompile(`(?m)^\s*#.*$`)
	scriptPath  = regexp.MustCompile(`[\w./-]+\.(sh|py)\b`)

	// callsUpgradeProvider matches its action and its program, but not the `go install` of it.
	callsUpgradeProvider = regexp.MustCompile(`(?m)^uses: \S*upgrade-provider|(^\s*|[;&|(] *|bin/|go run \S*)upgrade-provider(@\S+)?[ \t]+[^\s;&|]`)
	kindOfUpgrade        = regexp.MustCompile(`(?m)(?:--kind[= ]|^kind: )(.*)`)
	editsUpstreamPin     = regexp.MustCompile(`\bgo (get|mod edit)\b.*terraform-provider-|\bsed\b.*terraform-provider-.*go\.mod|git submodule update.*--remote`)
	editsBridgePin       = regexp.MustCompile(`\bgo (get|mod edit)\b.*pulumi-terraform-bridge|\bsed\b.*pulumi-terraform-bridge.*go\.mod`)
	publishesChange      = regexp.MustCompile(`create-pull-request|repo-sync/pull-request|gh pr create|git push|git-auto-commit`)
	// preparesChange matches the steps that only make an upgrade's pull request, as sdkregen does.
	preparesChange = regexp.MustCompile(`git (add|commit|config)|go mod tidy|make (tfgen|schema|provider|(build|generate)_\w+)`)
)

// effects are what upgrade workflows often do besides, each with the setting that takes its place.
var effects = []struct {
	pattern *regexp.Regexp
	phrase  string
}{
	{regexp.MustCompile(`check-upstream-version|gh issue create`), "opens issues about new releases"},
	{regexp.MustCompile(`(?m)^automerge: true|gh pr merge|enable-pull-request-automerge`), "merges its pull requests (see pull-request.auto-merge)"},
	{regexp.MustCompile(`(?m)^allow-major(-version)?: true|--(allow-)?major\b`), "takes major versions (see upstream.allow-major)"},
	{regexp.MustCompile(`(?m)^(pr-)?reviewers: [^$\s]|--(pr-)?reviewer`), "asks for reviews (see pull-request.reviewers)"},
	{regexp.MustCompile(`(?m)^patch-release: true|git tag [^-]|git tag -[as]|gh release create|action-gh-release`), "makes a release"},
	{regexp.MustCompile(`(?m)(--kind[= ]|^kind: ).*java`), "moves the Java generator"},
}

// oldWorkflows goes by what each workflow runs, as their names differ from one repository to the next.
func oldWorkflows(tree fs.FS) []oldWorkflow {
	var all []oldWorkflow
	for _, found := range readWorkflows(tree, workflowsFolder+"/*") {
		old := oldWorkflow{path: found.path, isScheduled: found.isScheduled()}
		for _, name := range slices.Sorted(maps.Keys(found.Jobs)) {
			old.addJob(tree, name, found.Jobs[name])
		}
		if old.publishes && (old.movesUpstream || old.movesBridge) {
			all = append(all, old)
		}
	}
	return all
}

func (w *oldWorkflow) addJob(tree fs.FS, name string, job foundJob) {
	upgrades := false
	for _, step := range job.allSteps() {
		text := stepText(step) + localText(tree, step)
		movesUpstream, movesBridge := pinsMoved(text)
		w.movesUpstream, w.movesBridge = w.movesUpstream || movesUpstream, w.movesBridge || movesBridge
		publishes := callsUpgradeProvider.MatchString(text) || publishesChange.MatchString(text)
		w.publishes = w.publishes || publishes
		isKnown := movesUpstream || movesBridge || publishes || preparesChange.MatchString(text) || strings.Contains(text, "GITHUB_OUTPUT")
		for _, effect := range effects {
			if effect.pattern.MatchString(text) {
				isKnown = true
				w.addExtra(effect.phrase)
			}
		}
		// The steps before the upgrade only prepare it.
		if upgrades && !isKnown {
			firstLine, _, _ := strings.Cut(step.Run, "\n")
			w.addExtra(fmt.Sprintf("runs the step %q", cmp.Or(step.Name, step.Uses, firstLine)))
		}
		upgrades = upgrades || movesUpstream || movesBridge
	}
	if !upgrades {
		w.addExtra(fmt.Sprintf("runs the job %q", name))
	}
}

func (w *oldWorkflow) addExtra(phrase string) {
	if !slices.Contains(w.extras, phrase) {
		w.extras = append(w.extras, phrase)
	}
}

// pinsMoved reads a step's text. Looking for the upstream's releases counts as moving its pin.
func pinsMoved(text string) (upstream, bridge bool) {
	if !callsUpgradeProvider.MatchString(text) {
		return editsUpstreamPin.MatchString(text), editsBridgePin.MatchString(text)
	}
	kinds := kindOfUpgrade.FindAllStringSubmatch(text, -1)
	upstream, bridge = len(kinds) == 0, len(kinds) == 0
	for _, kind := range kinds {
		value := kind[1]
		if !strings.Contains(value, "${{") {
			value, _, _ = strings.Cut(value, " ")
		}
		upstream = upstream || containsAny(value, "all", "provider", "upstream")
		// A kind that comes from the event is the mark of Pulumi's workflow for the bridge.
		bridge = bridge || containsAny(value, "all", "bridge", "$")
	}
	return upstream, bridge
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// stepText has a line for the action, one for each input, and the script without its comments.
func stepText(step foundStep) string {
	text := "uses: " + step.Uses + "\n"
	for _, input := range slices.Sorted(maps.Keys(step.With)) {
		text += fmt.Sprintf("%s: %v\n", input, step.With[input])
	}
	return text + scriptText(step.Run)
}

func scriptText(script string) string {
	return strings.ReplaceAll(commentLine.ReplaceAllString(strings.ReplaceAll(script, "\r\n", "\n"), ""), "\\\n", " ") + "\n"
}

// localText is the text of the repository's own action or scripts that a step runs.
func localText(tree fs.FS, step foundStep) (text string) {
	if strings.HasPrefix(step.Uses, "./") {
		for _, action := range readWorkflows(tree, path.Join(step.Uses, "action.*")) {
			for _, inner := range action.Runs.Steps {
				text += stepText(inner)
			}
		}
	}
	for _, script := range scriptPath.FindAllString(scriptText(step.Run), -1) {
		text += scriptText(textOf(tree, path.Join(".", script)))
	}
	return text
}

// stays reports whether the workflow goes on moving the bridge, since it is in no upgrade's way.
func (w oldWorkflow) stays() bool { return !w.movesUpstream && w.isScheduled }

// step says what to do about a workflow that does not stay.
func (w oldWorkflow) step() string {
	text, extras := "Actions: disable the workflow "+w.path+", or each release gets two pull requests.", w.extras
	if !w.movesUpstream {
		text = "Actions: disable the workflow " + w.path + " if anything still starts it. It moves the bridge, but has no schedule."
	} else if w.movesBridge {
		extras = append([]string{"moves the bridge and Pulumi (see the config key bridge)"}, extras...)
	}
	if len(extras) > 0 {
		text += "\nIt also:\n- " + strings.Join(extras, "\n- ")
	}
	return text
}
