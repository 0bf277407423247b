package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/command"
)

// Options are the command's flags.
type Options struct {
	// Settings, by config's flat names, and Version describe a package. With any of them a config is written.
	Settings map[string]string
	Version  string
	// App publishes as a GitHub App.
	App, DryRun bool
}

// Run sets up the working tree, and prints what is left to do by hand.
func Run(ctx context.Context, env command.Env, opts Options) error {
	tree, scope, err := command.Scope{}.Open(ctx, env)
	if err != nil {
		return err
	}
	setup, err := planSetup(ctx, setupRequest{Tree: tree, Dir: scope.Dir, Settings: opts.Settings, Version: opts.Version, App: opts.App, Log: env.Log})
	if err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(tree.Top, ".git")); err != nil {
		env.Log.Warnf("%s is in no git repository, so it counts as the top of one", tree.Top)
	}
	for _, pkg := range setup.Packages {
		env.Log.Infof("found %s (%s): upstream %s, SDK in %s", pkg.ID(), pkg.Kind, cmp.Or(pkg.Upstream.Registry, pkg.Upstream.GitHub), pkg.SDK)
	}
	for _, pkg := range setup.Native {
		env.Log.Infof("found %s (%s): schema %s, SDK in %s", pkg.ID(), pkg.Kind, pkg.SchemaFile, pkg.SDK)
	}
	if setup.ReviewedProjects > 0 {
		env.Log.Infof("found Pulumi projects in Python (%d), so the pull requests that update their SDKs get a review", setup.ReviewedProjects)
	}
	env.Log.Warnf("sdkregen/sdkregen@v1 is not published: in the workflow, put the address of your copy after `uses:`")
	missing := missingFiles(tree, setup.Files)
	steps := stepsText(setup, missing, opts.App)
	if opts.DryRun {
		var documents []string
		for _, file := range setup.Files {
			documents = append(documents, "# "+file.Path+"\n"+file.Text)
		}
		env.Print(strings.Join(documents, "---\n") + "\n")
		// As comments, the steps leave the output valid YAML.
		for line := range strings.Lines(steps) {
			env.Print(strings.TrimSpace("# "+line) + "\n")
		}
		return nil
	}
	if err := write(tree.Top, missing); err != nil {
		return err
	}
	for _, file := range setup.Files {
		switch {
		case slices.Contains(missing, file):
			env.Print("Wrote " + file.Path + ".\n")
		case strings.ReplaceAll(textOf(tree, file.Path), "\r\n", "\n") == file.Text:
			env.Print(file.Path + " is up to date.\n")
		default:
			env.Print("Kept " + file.Path + ", which is there already. Add --dry-run to see what init would write.\n")
		}
	}
	env.Print("\n" + steps)
	return nil
}

func stepsText(setup repoSetup, newFiles []setupFile, app bool) string {
	var text strings.Builder
	var written []string
	for _, file := range newFiles {
		written = append(written, file.Path)
	}
	steps := setup.Steps
	if len(written) > 0 {
		steps = append([]string{"Commit " + strings.Join(written, " and ") + " to the default branch."}, steps...)
	}
	text.WriteString("To finish:\n")
	for i, step := range steps {
		fmt.Fprintf(&text, "  %d. %s\n", i+1, strings.ReplaceAll(strings.ReplaceAll(step, "\n", "\n     "), "     \n", "\n"))
	}
	if setup.ReviewedProjects > 0 {
		text.WriteString("\nEach pull request that moves an SDK then gets a comment with the lines that it breaks.\n")
		text.WriteString("`sdkregen impact` says now what the latest releases would break.\n")
	}
	if len(setup.Native) > 0 {
		text.WriteString("\nEach pull request that changes the SDK then gets a comment on what it breaks.\n")
		text.WriteString("`sdkregen verify` says now whether the SDK matches its schema.\n")
	}
	if len(setup.Packages) == 0 {
		return text.String()
	}
	text.WriteString("\nThe upgrade workflow then runs daily, and from the Actions tab. `sdkregen check` says now what is behind.\n")
	if !app {
		text.WriteString("Your checks wait for approval on its pull requests; with a GitHub App (init --app) they start by themselves.\n")
	}
	return text.String()
}
