package ghfake

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	heads = "refs/heads/"
	tags  = "refs/tags/"
)

// gitConfig allows partial clones as GitHub does, and skips fsync for speed.
const gitConfig = `[core]
	repositoryformatversion = 0
	bare = true
	fsync = none
	compression = 1
[gc]
	auto = 0
[maintenance]
	auto = false
[fastimport]
	unpackLimit = 0
[receive]
	autogc = false
	unpackLimit = 1
	hideRefs = refs/pull
[uploadpack]
	allowFilter = true
	allowAnySHA1InWant = true
[user]
	name = GitHub
	email = noreply@github.com
`

// initGit lays a bare repository out by hand, which saves a process.
func (r *Repo) initGit() error {
	return errors.Join(
		os.MkdirAll(filepath.Join(r.dir, "objects", "pack"), 0o755),
		os.MkdirAll(filepath.Join(r.dir, "refs"), 0o755),
		os.WriteFile(filepath.Join(r.dir, "config"), []byte(gitConfig), 0o644),
		r.writeHead(),
	)
}

func (r *Repo) writeHead() error {
	return os.WriteFile(filepath.Join(r.dir, "HEAD"), []byte("ref: "+heads+r.settings.defaultBranch()+"\n"), 0o644)
}

// run runs git in the repository, apart from the user's environment and configuration.
func (r *Repo) run(stdin []byte, env []string, args ...string) ([]byte, error) {
	cmd := exec.Command(r.server.gitPath, args...)
	now := fmt.Sprintf("%d +0000", r.server.Now().Unix())
	cmd.Dir = r.dir
	cmd.Env = append([]string{
		"GIT_DIR=.", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "PATH=" + filepath.Dir(cmd.Path),
		"GIT_AUTHOR_DATE=@" + now, "GIT_COMMITTER_DATE=@" + now,
	}, env...)
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}

func (r *Repo) git(args ...string) (string, error) {
	out, err := r.run(nil, nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// Git runs git in the bare repository and returns its output without the last newline.
// Pull requests follow any refs that it moves.
func (r *Repo) Git(args ...string) string {
	defer r.lock()()
	out, err := r.git(args...)
	r.server.report(cmp.Or(err, r.refsMoved()))
	return out
}

// ref is what a ref points at, and the commit that this leads to.
type ref struct {
	object, commit string
}

// refsMoved reads the refs again, which are kept in memory, and lets pull requests follow them.
func (r *Repo) refsMoved() error {
	out, err := r.git("for-each-ref", "--format=%(refname) %(objectname) %(*objectname)")
	if err != nil {
		return err
	}
	before := r.refs
	r.refs = map[string]ref{}
	for line := range strings.Lines(out) {
		fields := strings.Fields(line)
		r.refs[fields[0]] = ref{object: fields[1], commit: fields[len(fields)-1]}
	}
	if !maps.Equal(before, r.refs) {
		r.pushed = r.server.Now()
	}
	if r.parent != nil {
		err = r.parent.syncPulls()
	}
	return cmp.Or(err, r.syncPulls())
}

func (r *Repo) updateRef(args ...string) error {
	if _, err := r.git(append([]string{"update-ref"}, args...)...); err != nil {
		return err
	}
	return r.refsMoved()
}

func (r *Repo) tip(branch string) string { return r.refs[heads+branch].commit }

// resolve returns the commit that a ref or an object id leads to, or "". "" is the default branch.
func (r *Repo) resolve(name string) string {
	if name == "" || name == "HEAD" {
		return r.tip(r.settings.defaultBranch())
	}
	for _, prefix := range []string{"", "refs/", tags, heads} {
		if found, ok := r.refs[prefix+name]; ok {
			return found.commit
		}
	}
	if !isHex(name) {
		return ""
	}
	sha, _ := r.git("rev-parse", "--verify", "--quiet", name+"^{commit}")
	return sha
}

func isHex(s string) bool { return s != "" && strings.Trim(s, "0123456789abcdef") == "" }

func (r *Repo) isAncestor(a, b string) bool {
	_, err := r.git("merge-base", "--is-ancestor", a, b)
	return err == nil
}

// Head returns the commit that a branch, a tag or a full ref leads to, or "" if there is none.
func (r *Repo) Head(name string) string {
	defer r.lock()()
	return r.resolve(name)
}

// ReadFile returns a file's content at a branch, tag or commit, and whether it is there.
func (r *Repo) ReadFile(ref, path string) (string, bool) {
	commit := r.Head(ref)
	if commit == "" {
		return "", false
	}
	data, err := r.run(nil, nil, "cat-file", "blob", commit+":"+path)
	return string(data), err == nil
}
