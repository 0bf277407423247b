package ghfake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxDeflateRatio is more than zlib can reach, so a smaller pack holds no new oversized file.
const maxDeflateRatio = 1100

var lfsPointer = regexp.MustCompile(`version https://git-lfs\.github\.com/spec/v1\noid sha256:(\w+)\nsize \d+\n`)

// violatedRule returns why GitHub would reject the push, or nil. Its objects must be in the repository.
func (c *call) violatedRule(p push) *rejection {
	var added []string
	for _, u := range p.updates {
		if c.repo.isQueued(u.ref) {
			return &rejection{"protected branch hook declined", "error: GH006: Protected branch update failed for " + u.ref + ".\n" +
				"error: A pull request for this branch has been added to a merge queue. Branches that\n" +
				"are queued for merging cannot be updated. To modify this branch, dequeue the\nassociated pull request."}
		}
		if strings.Trim(u.to, "0") != "" {
			added = append(added, u.to)
		}
	}
	if len(added) == 0 {
		return nil
	}
	// gitOnAdded runs git on the commits that the push adds.
	gitOnAdded := func(args []string, paths ...string) string {
		out, _ := c.repo.git(slices.Concat(args, added, []string{"--not", "--all", "--"}, paths)...)
		return strings.TrimSpace(out)
	}
	if !c.may(workflows, CanWrite) {
		file, _, _ := strings.Cut(gitOnAdded([]string{"log", "--format=", "--name-only"}, ".github/workflows"), "\n")
		if file != "" && c.grant.user.isBot() {
			return &rejection{reason: fmt.Sprintf("refusing to allow a GitHub App to create or update workflow `%s` without `workflows` permission", file)}
		} else if file != "" {
			return &rejection{reason: fmt.Sprintf("refusing to allow a Personal Access Token to create or update workflow `%s` without `workflow` scope", file)}
		}
	}
	limit := c.repo.settings.maxFileSize()
	oversized := []string{"rev-list", "--objects", "--quiet", "--filter-print-omitted", fmt.Sprintf("--filter=blob:limit=%d", limit+1)}
	if len(p.pack) > limit/maxDeflateRatio && gitOnAdded(oversized) != "" {
		return &rejection{reason: "pre-receive hook declined: GH001: Large files detected"}
	}
	if c.repo.settings.PushProtection && gitOnAdded([]string{"log", "--format=%H", "-Gghp_[A-Za-z0-9]{36}"}) != "" {
		return &rejection{"push declined due to repository rule violations", "error: GH013: Repository rule violations found for " + p.updates[0].ref + ".\n\n" +
			"- GITHUB PUSH PROTECTION\n    Resolve the following violations before pushing again\n\n    - Push cannot contain secrets"}
	}
	smallFiles := []string{
		"rev-list", "--objects", "--no-object-names", "--filter-provided-objects", "--filter=object:type=blob", fmt.Sprintf("--filter=blob:limit=%d", maxPointerSize),
	}
	if missing := c.repo.missingLFSObject(gitOnAdded(smallFiles)); missing != "" {
		return &rejection{"pre-receive hook declined", "error: GH008: Your push referenced at least 1 unknown Git LFS object:\n" +
			"    " + missing + "\nTry to push them with 'git lfs push --all'."}
	}
	return nil
}

func (r *Repo) isQueued(ref string) bool {
	return slices.ContainsFunc(r.pulls(), func(it *item) bool { return it.pull.state.Queued && heads+it.pull.state.Head == ref })
}

// missingLFSObject returns an object that one of the blobs, given one a line, points at in vain, or "".
func (r *Repo) missingLFSObject(blobs string) string {
	if blobs == "" {
		return ""
	}
	content, _ := r.run([]byte(blobs+"\n"), nil, "cat-file", "--batch")
	for _, pointer := range lfsPointer.FindAllStringSubmatch(string(content), -1) {
		if _, stored := r.lfs[pointer[0]]; !stored {
			return pointer[1]
		}
	}
	return ""
}
