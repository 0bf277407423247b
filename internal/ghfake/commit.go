package ghfake

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Files maps slash-separated paths to content.
type Files map[string]string

// Commit is a commit to make. Files that it does not name stay as they are.
type Commit struct {
	// Branch is the default branch when empty. A new branch starts at From, or at the default branch.
	Branch string
	// From is the parent, when that is not the branch's tip. It makes a force push.
	From string
	// Amend replaces the tip, and keeps its author and, unless one is given, its message.
	Amend bool
	// Author is a login. Default: the repository's owner.
	Author  string
	Message string
	Files   Files
	// LFS are files to commit as Git LFS pointers.
	LFS Files
	// Modes are git's modes for Files that are not plain: "100755", "120000" for a symlink, or
	// "160000" for a submodule, whose content is its commit.
	Modes map[string]string
	// Delete are files and folders to remove before Files are written.
	Delete []string
}

// CommitFiles commits files to the default branch, and returns the commit's id.
func (r *Repo) CommitFiles(files Files) string { return r.Commit(Commit{Files: files}) }

// Commit makes a commit as if someone had pushed it, and returns its id.
func (r *Repo) Commit(c Commit) string {
	defer r.lock()()
	c.Branch = cmp.Or(c.Branch, r.settings.defaultBranch())
	stream, err := r.importStream(c)
	if err == nil {
		_, err = r.run(stream, nil, "fast-import", "--quiet", "--force")
	}
	r.server.report(cmp.Or(err, r.refsMoved()))
	return r.tip(c.Branch)
}

// importStream spells a commit for git fast-import, which makes it in one process.
func (r *Repo) importStream(c Commit) ([]byte, error) {
	login := cmp.Or(c.Author, r.owner())
	committer := fmt.Sprintf("%s <%s> %d +0000", login, r.server.Email(login), r.server.Now().Unix())
	author, message := committer, "Update files"
	start := cmp.Or(r.tip(c.Branch), r.resolve(""))
	if c.From != "" {
		start = r.resolve(c.From)
		if start == "" {
			return nil, fmt.Errorf("%s has no %s to commit on", r.FullName(), c.From)
		}
	}
	parents, tree := strings.Fields(start), ""
	if c.Amend {
		out, err := r.git("log", "-1", "--date=raw", "--format=%P%x00%T%x00%an <%ae> %ad%x00%B", start)
		if err != nil {
			return nil, err
		}
		old := strings.Split(out, "\x00")
		parents, tree, author, message = strings.Fields(old[0]), old[1], old[2], old[3]
	}
	message = strings.TrimRight(cmp.Or(c.Message, message), "\n") + "\n"

	var b bytes.Buffer
	fmt.Fprintf(&b, "commit %s\nauthor %s\ncommitter %s\ndata %d\n%s", heads+c.Branch, author, committer, len(message), message)
	for i, parent := range parents {
		fmt.Fprintln(&b, []string{"from", "merge"}[min(i, 1)], parent)
	}
	if tree != "" {
		fmt.Fprintf(&b, "M 040000 %s \"\"\n", tree)
	}
	for _, path := range c.Delete {
		fmt.Fprintf(&b, "D %s\n", quotePath(path))
	}
	files := Files{}
	maps.Copy(files, c.Files)
	for path, content := range c.LFS {
		files[path] = fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(content)), len(content))
		r.lfs[files[path]] = []byte(content)
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if mode := cmp.Or(c.Modes[path], "100644"); mode == "160000" {
			fmt.Fprintf(&b, "M %s %s %s\n", mode, files[path], quotePath(path))
		} else {
			fmt.Fprintf(&b, "M %s inline %s\ndata %d\n%s\n", mode, quotePath(path), len(files[path]), files[path])
		}
	}
	return b.Bytes(), nil
}

func quotePath(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + `"`
}

// DeleteBranch deletes a branch, which closes its pull requests.
func (r *Repo) DeleteBranch(branch string) {
	defer r.lock()()
	r.server.report(r.updateRef("-d", heads+branch))
}

// commitTree makes a commit as GitHub does, with itself as the committer.
func (r *Repo) commitTree(author, message, tree string, parents ...string) (string, error) {
	args := []string{"commit-tree", tree}
	for _, parent := range parents {
		args = append(args, "-p", parent)
	}
	out, err := r.run([]byte(message), []string{"GIT_AUTHOR_NAME=" + author, "GIT_AUTHOR_EMAIL=" + r.server.Email(author)}, args...)
	return strings.TrimSpace(string(out)), err
}

// Signed reports whether GitHub would have signed the commit: a bot made it through the API and
// named no author. The commit itself holds no signature.
func (r *Repo) Signed(sha string) bool {
	defer r.lock()()
	return r.signed[sha]
}
