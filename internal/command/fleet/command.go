package fleet

import (
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/matrix"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// Options are the command's flags.
type Options struct {
	Selection Selection
	Policy    Policy
	// Files list more repositories for the selection.
	Files             []string
	Format            string
	Parallel, MaxJobs int
	DryRun            bool
}

// Run works on the repositories that names and the flags select, and prints a table.
func Run(ctx context.Context, env command.Env, names []string, opts Options) error {
	f := &fleet{env: env, policy: opts.Policy, parallel: opts.Parallel}
	selection, err := fullSelection(env, names, opts)
	if err != nil {
		return err
	}
	if err := errors.Join(checkSelection(selection, f.isApp()), checkHosts(opts.Policy.Hosts)); err != nil {
		return err
	}
	switch {
	case opts.Format == "matrix":
		f.mode = surveying
	case opts.DryRun:
		f.mode = dryRunning
	default:
		if err := env.GitHub.RequireToken(); err != nil {
			return err
		}
	}
	if f.client, err = command.NewClient(env, ghclient.Repo{}); err != nil {
		return err
	}
	if f.bot, err = command.NewBot(env, f.client); err != nil {
		return err
	}
	table, err := f.run(ctx, selection)
	if err != nil {
		return err
	}
	return errors.Join(table.Err(), show(env, table, opts), ctx.Err())
}

func show(env command.Env, table resultTable, opts Options) error {
	if len(table) == 0 {
		env.Log.Warnf("no repository was selected: check --topic, and what the token can see")
	}
	env.AddSummary(table.Markdown)
	switch opts.Format {
	case "json":
		return command.WriteJSON(env.Stdout, map[string]any{"format_version": 1, "results": append(resultTable{}, table...)})
	case "matrix":
		env.Log.Infof("%s", strings.TrimSpace(table.Text()))
		jobs, left := matrix.Repositories(table.Repositories(stateDue), opts.MaxJobs)
		if len(left) > 0 {
			env.Log.Warnf("more owners have work than there are jobs, so these wait for a later run: %s", strings.Join(left, ", "))
		}
		env.Print(jobs.String() + "\n")
	default:
		env.Print(table.Text())
	}
	return nil
}

// fullSelection adds the repositories that the arguments and the list files name.
func fullSelection(env command.Env, args []string, opts Options) (Selection, error) {
	selection, host := opts.Selection, ""
	if web, err := url.Parse(env.GitHub.WebURL); err == nil {
		host = web.Host
	}
	for _, arg := range args {
		named, err := parseNames(arg, host)
		_, statErr := os.Stat(env.Path(arg))
		if err != nil && statErr == nil {
			return selection, fault.Input("%s is not a repository's name", arg).Hint("write OWNER/NAME, or pass a list file with --from")
		} else if err != nil {
			return selection, err
		}
		selection.Named = append(selection.Named, named...)
	}
	for _, name := range opts.Files {
		text, err := readList(env, name)
		if err != nil {
			return selection, err
		}
		named, err := parseList(name, text, host)
		if err != nil {
			return selection, err
		}
		selection.Named = append(selection.Named, named...)
	}
	return selection, nil
}

// readList also reads a pipe, such as /dev/stdin.
func readList(env command.Env, name string) (string, error) {
	var data []byte
	file, err := os.Open(env.Path(name))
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

func checkSelection(selection Selection, isApp bool) error {
	for _, word := range slices.Concat(selection.Orgs, selection.Topics) {
		if !plainWord.MatchString(word) {
			return fault.Input("%q is not the name of an organization or a topic", word).Hint("give the name alone, as in --org acme --topic pulumi-sdk")
		}
	}
	listing := selection.Installations || len(selection.Orgs) > 0
	switch {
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
