package cli

import (
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/cli/action"
	"github.com/sdkregen/sdkregen/internal/command/fleet"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

type fleetFlags struct {
	formatFlags
	selection fleet.Selection
	policy    fleet.Policy
	files     []string
	parallel  int
	dryRun    bool
}

func (a *app) fleetCommand() *cobra.Command {
	flags := fleetFlags{parallel: 4}
	cmd := &cobra.Command{
		Use:   "fleet [OWNER/NAME...]",
		Short: "Do what run does in many repositories",
		Long: `Do what run does in many repositories, and end with a table. A repository with nothing to do is
not cloned, and one that fails does not stop the others. Commands and provider plugins run
only with --allow-code.`,
		Example: `  sdkregen fleet acme/tls-sdk acme/dns-sdk --dry-run
  sdkregen fleet --from repositories.txt
  sdkregen fleet --org acme --topic pulumi-sdk
  sdkregen fleet --installations --format matrix`,
		RunE: func(cmd *cobra.Command, args []string) error { return a.fleet(cmd.Context(), args, flags) },
	}
	cmd.Flags().StringArrayVar(&flags.files, "from", nil, "take the repositories that this `file` lists")
	cmd.Flags().StringSliceVar(&flags.selection.Orgs, "org", nil, "take the repositories of this `organization`")
	cmd.Flags().BoolVar(&flags.selection.Installations, "installations", false, "take every repository that the App is installed on")
	cmd.Flags().StringSliceVar(&flags.selection.Topics, "topic", nil, "of --org and --installations, take only those with this `topic`")
	cmd.Flags().BoolVar(&flags.policy.AllowCode, "allow-code", false, "run the repositories' commands and provider plugins on this machine")
	cmd.Flags().StringSliceVar(&flags.policy.Hosts, "allow-host", nil, "let a repository name this `host` as a registry or in schema.url")
	cmd.Flags().Var(count{&flags.parallel, fleet.MaxParallel}, "parallel", "work on this `number` of repositories at a time")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "generate and compare, and publish nothing")
	flags.addFormatTo(cmd)
	return cmd
}

func (a *app) fleet(ctx context.Context, args []string, flags fleetFlags) error {
	run := &fleet.Fleet{
		App: strings.TrimSpace(a.getenv("SDKREGEN_APP_ID")) != "", Policy: flags.policy, Parallel: flags.parallel,
		Publisher: a.publisher,
		Connect: func(client *ghclient.Client, name ghclient.Repo) bot.Repository {
			return a.repositoryAt(client, name, git.Remote{URL: a.webURL() + "/" + name.String() + ".git"})
		},
	}
	selection, err := a.fleetSelection(args, flags)
	if err != nil {
		return err
	}
	if err := errors.Join(checkSelection(selection, run.App), checkHosts(flags.policy.Hosts)); err != nil {
		return err
	}
	switch {
	case flags.format == "matrix":
		run.Mode = fleet.Survey
	case flags.dryRun:
		run.Mode = fleet.DryRun
	default:
		if err := a.requireToken(); err != nil {
			return err
		}
	}
	if run.Client, err = a.github(ghclient.Repo{}); err != nil {
		return err
	}
	run.Bot = *a.bot(run.Client)
	table, err := run.Run(ctx, selection)
	if err != nil {
		return err
	}
	return errors.Join(table.Err(), a.showFleet(table, flags.formatFlags), ctx.Err())
}

func (a *app) showFleet(table fleet.Table, flags formatFlags) error {
	if len(table) == 0 {
		a.log.Warnf("no repository was selected: check --topic, and what the token can see")
	}
	if err := action.AddSummary(a.getenv, table.Markdown); err != nil {
		a.log.Warnf("%v", err)
	}
	switch flags.format {
	case "json":
		return a.printJSON(map[string]any{"format_version": 1, "results": append(fleet.Table{}, table...)})
	case "matrix":
		a.log.Infof("%s", strings.TrimSpace(table.Text()))
		matrix, left := fleet.RepositoryMatrix(table.Repositories(fleet.Due), flags.maxJobs)
		if len(left) > 0 {
			a.log.Warnf("more owners have work than there are jobs, so these wait for a later run: %s", strings.Join(left, ", "))
		}
		return a.printMatrix(matrix)
	}
	a.print(table.Text())
	return nil
}

// fleetSelection adds the repositories that the arguments and the list files name.
func (a *app) fleetSelection(args []string, flags fleetFlags) (fleet.Selection, error) {
	selection, host := flags.selection, ""
	if web, err := url.Parse(a.webURL()); err == nil {
		host = web.Host
	}
	for _, arg := range args {
		named, err := fleet.ParseNames(arg, host)
		if _, noFile := os.Stat(a.path(arg)); err != nil && noFile == nil {
			return selection, fault.Input("%s is not a repository's name", arg).Hint("write OWNER/NAME, or pass a list file with --from")
		} else if err != nil {
			return selection, err
		}
		selection.Named = append(selection.Named, named...)
	}
	for _, name := range flags.files {
		text, err := a.readList(name)
		if err != nil {
			return selection, err
		}
		named, err := fleet.ParseList(name, text, host)
		if err != nil {
			return selection, err
		}
		selection.Named = append(selection.Named, named...)
	}
	return selection, nil
}

// readList also reads a pipe, such as /dev/stdin.
func (a *app) readList(name string) (string, error) {
	var data []byte
	file, err := os.Open(a.path(name))
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, textfile.MaxSize+1))
	}
	if err != nil {
		return "", fault.Input("cannot read %s: %w", name, errors.Unwrap(err)).Hint("--from takes a text file with one OWNER/NAME on each line")
	}
	decoded, err := textfile.Decode(name, data)
	if err != nil {
		return "", err
	}
	return decoded.Text, nil
}

var (
	plainWord = regexp.MustCompile(`^\w[\w-]*$`)
	plainHost = regexp.MustCompile(`^([\w.-]+|\[[0-9A-Fa-f:]+\])(:\d+)?$`)
)

func checkSelection(selection fleet.Selection, isApp bool) error {
	for _, word := range slices.Concat(selection.Orgs, selection.Topics) {
		if !plainWord.MatchString(word) {
			return fault.Input("%q is not the name of an organization or a topic", word).Hint("give the name alone, as in --org acme --topic pulumi-sdk")
		}
	}
	switch listing := selection.Installations || len(selection.Orgs) > 0; {
	case len(selection.Topics) > 0 && !listing:
		return fault.Input("--topic narrows --org or --installations, and neither is given").Hint("add --org NAME")
	case len(selection.Named) == 0 && !listing:
		return fault.Input("no repository is named").Hint("pass OWNER/NAME, --from FILE, --org NAME or --installations")
	case selection.Installations && !isApp:
		return fault.Input("--installations needs a GitHub App").Hint("set SDKREGEN_APP_ID and SDKREGEN_APP_KEY")
	}
	return nil
}

func checkHosts(hosts []string) error {
	for _, host := range hosts {
		if !plainHost.MatchString(host) {
			return fault.Input("--allow-host takes HOST or HOST:PORT").Hint("leave out the scheme and the path, and name each host: there are no wildcards")
		}
	}
	return nil
}
