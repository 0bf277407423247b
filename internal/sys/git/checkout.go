package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Open finds the checkout that holds dir. It is only ever read.
func Open(ctx context.Context, dir string, environ []string) (*Repo, error) {
	repo, top, err := open(ctx, dir, environ, "--show-toplevel")
	if err != nil {
		return nil, err
	}
	repo.dir = filepath.FromSlash(top)
	return repo, nil
}

// OpenObjects is Open for reading commits and trees alone, so a bare repository will do.
func OpenObjects(ctx context.Context, dir string, environ []string) (*Repo, error) {
	repo, _, err := open(ctx, dir, environ, "--git-dir")
	return repo, err
}

// open also returns what git rev-parse answers to a question about dir.
func open(ctx context.Context, dir string, environ []string, question string) (*Repo, string, error) {
	// safe.directory is needed in a container, where the workspace belongs to another user. It is
	// harmless here, because none of our commands starts a program that the checkout's config names.
	repo := &Repo{dir: dir, environ: environ, settings: []setting{{"safe.directory", "*"}}}
	if _, err := os.Stat(dir); err != nil {
		return nil, "", fault.Input("%w", err)
	}
	answer, err := repo.text(ctx, "rev-parse", question)
	if exitedWith(err, 128) {
		err = fault.Input("%s is not in a git checkout", dir).
			Hint("run sdkregen in a clone of the repository; in a workflow, add actions/checkout before it")
	}
	return repo, answer, err
}

// Top returns the checkout's top folder.
func (r *Repo) Top() string { return r.dir }

// Origin returns where the checkout fetches from and pushes to.
func (r *Repo) Origin(ctx context.Context) (Remote, error) {
	fetchURL, err := r.text(ctx, "remote", "get-url", "origin")
	if exitedWith(err, 2) {
		return Remote{}, fault.Input("the checkout has no remote named origin").
			Hint("add it with `git remote add origin URL`, or use --local to update the working tree")
	}
	if err != nil {
		return Remote{}, err
	}
	pushURL, err := r.text(ctx, "remote", "get-url", "--push", "origin")
	return Remote{URL: r.absolute(fetchURL), PushURL: r.absolute(pushURL)}, err
}

// OriginAsWritten returns origin's URL before any insteadOf rule, or "".
func (r *Repo) OriginAsWritten(ctx context.Context) string {
	url, _ := r.text(ctx, "config", "--get", "remote.origin.url")
	return url
}

func (r *Repo) absolute(url string) string {
	if strings.Contains(url, ":") || filepath.IsAbs(url) {
		return url
	}
	return filepath.Join(r.dir, url)
}

// Submodule returns the commit that the index records at path, or "" when it is no submodule.
func (r *Repo) Submodule(ctx context.Context, path string) (string, error) {
	commits, err := r.Submodules(ctx, path)
	return commits[path], err
}

// Submodules maps the path of each submodule in the index to its commit. Paths narrow the search.
func (r *Repo) Submodules(ctx context.Context, paths ...string) (map[string]string, error) {
	out, err := r.run(ctx, call{args: append([]string{"ls-files", "--stage", "-z", "--"}, paths...)})
	commits := map[string]string{}
	for _, record := range records(out) {
		info, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(info); fields[0] == modeSubmodule {
			commits[name] = fields[1]
		}
	}
	return commits, err
}

// Resolve returns the id of the object that rev names.
func (r *Repo) Resolve(ctx context.Context, rev string) (string, error) {
	id, err := r.text(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev)
	if exitedWith(err, 1) {
		return "", fault.Input("git knows nothing named %q", rev).
			Hint("check the spelling; a shallow checkout may need `git fetch` first")
	}
	return id, err
}

// HasOwnSSHCommand reports whether the checkout's own config says how to run SSH, as
// actions/checkout's ssh-key does. Another clone does not get that setting.
func (r *Repo) HasOwnSSHCommand(ctx context.Context) bool {
	command, _ := r.text(ctx, "config", "--local", "--includes", "--get", "core.sshCommand")
	return command != ""
}
