package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/command/scaffold"
)

// initSettings are the flags that become a config. Each has its setting's name.
var initSettings = [][2]string{
	{"upstream", "the upstream repository, as `OWNER/NAME`"},
	{"registry", "the upstream Terraform provider, as `[HOST/]NAMESPACE/TYPE`"},
	{"schema-path", "the schema's `path` in the upstream repository"},
	{"schema-asset", "the `name` of the release asset that is the schema"},
	{"schema-url", "the schema's web `address`, with {version} or {tag}"},
	{"tag-prefix", "the `text` before the version in the upstream's tags"},
	{"name", "the package's `name` (default: from the upstream's)"},
	{"sdk", "the SDK's `folder` (default: sdk/python)"},
}

func (a *app) initCommand() *cobra.Command {
	request := scaffold.Request{Settings: map[string]string{}}
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write this repository's workflow, and its config if it needs one",
		Long: `Detect the repository and write its workflow. A bridged provider and a Pulumi project need no
flags. For any other SDK, name the upstream and its schema, and a config is written too.
No file is overwritten, and no network is used.`,
		Example: `  sdkregen init
  sdkregen init --upstream pulumi/pulumi-tls --schema-path provider/cmd/pulumi-resource-tls/schema.json
  sdkregen init --registry hashicorp/random`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, setting := range initSettings {
				if value, _ := cmd.Flags().GetString(setting[0]); strings.TrimSpace(value) != "" {
					request.Settings[setting[0]] = value
				}
			}
			return a.setUp(cmd.Context(), request, dryRun)
		},
	}
	for _, setting := range initSettings {
		cmd.Flags().String(setting[0], "", setting[1])
	}
	cmd.Flags().StringVar(&request.Version, "version", "", "the upstream `version` that the SDK has now (default: what the SDK says)")
	cmd.Flags().BoolVar(&request.App, "app", false, "publish as a GitHub App, whose pull requests start your checks")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the files, and write nothing")
	return cmd
}

func (a *app) setUp(ctx context.Context, request scaffold.Request, dryRun bool) error {
	tree, scope, err := a.scope(ctx, scopeFlags{})
	if err != nil {
		return err
	}
	request.Tree, request.Dir, request.Log = tree, scope.Dir, a.log
	setup, err := scaffold.Plan(ctx, request)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(filepath.Join(tree.top, ".git")); err != nil {
		a.log.Warnf("%s is in no git repository, so it counts as the top of one", tree.top)
	}
	for _, pkg := range setup.Packages {
		a.log.Infof("found %s (%s): upstream %s, SDK in %s", pkg.ID(), pkg.Kind, cmp.Or(pkg.Upstream.Registry, pkg.Upstream.GitHub), pkg.SDK)
	}
	if dryRun {
		var documents []string
		for _, file := range setup.Files {
			documents = append(documents, "# "+file.Path+"\n"+file.Text)
		}
		a.print(strings.Join(documents, "---\n"))
		return nil
	}
	outcomes, err := scaffold.Write(tree.top, setup.Files)
	if err == nil {
		a.print(setupText(setup, outcomes, request.App))
	}
	return err
}

func setupText(setup scaffold.Setup, outcomes []scaffold.Outcome, app bool) string {
	var text strings.Builder
	var written []string
	for i, file := range setup.Files {
		switch outcomes[i] {
		case scaffold.Written:
			written = append(written, file.Path)
			fmt.Fprintf(&text, "Wrote %s.\n", file.Path)
		case scaffold.AlreadyThere:
			fmt.Fprintf(&text, "%s is up to date.\n", file.Path)
		case scaffold.Kept:
			fmt.Fprintf(&text, "Kept %s, which is there already. Add --dry-run to see what init would write.\n", file.Path)
		}
	}
	steps := setup.Steps
	if len(written) > 0 {
		steps = append([]string{"Commit " + strings.Join(written, " and ") + " to the default branch."}, steps...)
	}
	text.WriteString("\nTo finish:\n")
	for i, step := range steps {
		fmt.Fprintf(&text, "  %d. %s\n", i+1, step)
	}
	text.WriteString("\nThe workflow then runs daily, and from the Actions tab. `sdkregen check` says now what is behind.\n")
	if !app {
		text.WriteString("Your checks wait for approval on its pull requests; with a GitHub App (init --app) they start by themselves.\n")
	}
	return text.String()
}
