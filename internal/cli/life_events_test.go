package cli_test

import (
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/internal/command/demo"
	"github.com/sdkregen/sdkregen/internal/ghfake"
)

// The events that TestRandomHistories draws from.

func (h *history) publish() {
	h.next++
	version := fmt.Sprintf("%d.0.%d", 1+h.random.IntN(5)/4, h.next)
	h.t.Log("publish", version)
	h.apis[version] = []string{"1.0.0", "1.1.0", "1.2.0"}[h.random.IntN(3)]
	h.release(version, h.apis[version])
	h.published = append(h.published, version)
}

func (h *history) withdraw() {
	if last := len(h.published) - 1; last >= 0 {
		h.t.Log("withdraw", h.published[last])
		h.Upstream.Withdraw("v" + h.published[last])
		h.published = h.published[:last]
	}
}

// withPull does something to a random open pull request, if there is one.
func (h *history) withPull(what string, act func(ghfake.PullRequest)) {
	if open := h.openPulls(); len(open) > 0 {
		pr := open[h.random.IntN(len(open))]
		h.t.Log(what, pr.Number, pr.Title)
		act(pr)
	}
}

func (h *history) write(pr ghfake.PullRequest, commit ghfake.Commit) {
	name := fmt.Sprintf("by-hand-%d.txt", len(h.written))
	commit.Branch, commit.Author, commit.Files = pr.Head, "maintainer", ghfake.Files{name: name}
	h.Repo.Commit(commit)
	h.written = append(h.written, name)
}

func (h *history) push() {
	h.withPull("push to", func(pr ghfake.PullRequest) { h.write(pr, ghfake.Commit{Message: "Fix"}) })
}

func (h *history) amend() {
	message := []string{"", "Reworded"}[h.random.IntN(2)]
	h.withPull("amend "+message, func(pr ghfake.PullRequest) { h.write(pr, ghfake.Commit{Amend: true, Message: message}) })
}

const patchedFile = demo.SDKFolder + "/pulumi_beacon/_enums.py"

// patch adds a line to a generated file: at its top, where no release conflicts, or at its end, where some do.
func (h *history) patch() {
	atEnd := h.random.IntN(2) == 0
	h.withPull("patch", func(pr ghfake.PullRequest) {
		line := fmt.Sprintf("# Patch %d.", len(h.patched))
		before, _ := h.Repo.ReadFile(pr.Head, patchedFile)
		after := strings.Replace(before, "\nimport ", "\n"+line+"\nimport ", 1)
		if atEnd {
			after = before + line + "\n"
		}
		h.Repo.Commit(ghfake.Commit{Branch: pr.Head, Author: "maintainer", Message: "Patch", Files: ghfake.Files{patchedFile: after}})
		h.patched = append(h.patched, line)
	})
}

// annotate writes above or below our part of the body, changes the title, and adds a label.
func (h *history) annotate() {
	h.withPull("annotate", func(pr ghfake.PullRequest) {
		note := fmt.Sprintf("note %04d", h.random.IntN(10000))
		// A browser sends the whole body back with CRLF.
		body := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(pr.Body)
		h.Repo.As("maintainer").EditBody(pr.Number, []string{note + "\r\n" + body, body + "\r\n" + note}[h.random.IntN(2)])
		h.Repo.As("maintainer").EditTitle(pr.Number, note+": "+pr.Title)
		h.Repo.As("maintainer").Label(pr.Number, note)
		h.notes[pr.Number] = append(h.notes[pr.Number], note)
	})
}

func (h *history) armAutoMerge() {
	h.withPull("switch on auto-merge of", func(pr ghfake.PullRequest) {
		h.t.Log("refused:", h.Repo.As("maintainer").EnableAutoMerge(pr.Number, "squash"))
		h.armedAt[pr.Number] = h.pinAt(pr.Head)
	})
}

func (h *history) moveBase() {
	h.t.Log("move the base")
	h.Repo.CommitFiles(ghfake.Files{"README.md": fmt.Sprint(h.random.Int())})
}

// updateBranch merges the base in, as GitHub's button does, where no conflict can come of it.
func (h *history) updateBranch() {
	h.moveBase()
	h.withPull("merge the base into", func(pr ghfake.PullRequest) {
		if h.Repo.Git("diff", "--name-only", pr.Head+"...main") != "README.md" {
			return
		}
		tree := h.Repo.Git("merge-tree", "--write-tree", pr.Head, "main")
		merge := h.Repo.Git("-c", "user.name=maintainer", "-c", "user.email=maintainer@example.com",
			"commit-tree", "-p", pr.Head, "-p", "main", "-m", "Merge main", tree)
		h.Repo.Git("update-ref", "refs/heads/"+pr.Head, merge)
	})
}

func (h *history) close() {
	h.withPull("close", func(pr ghfake.PullRequest) { h.Repo.As("maintainer").Close(pr.Number) })
}

func (h *history) merge() {
	merge := []func(int) error{h.Repo.As("maintainer").Merge, h.Repo.As("maintainer").Squash}[h.random.IntN(2)]
	h.withPull("merge", func(pr ghfake.PullRequest) { h.t.Log("refused:", merge(pr.Number)) })
}

// crash has a new release arrive, and the run for it die at one of its writes.
func (h *history) crash() {
	h.publish()
	h.Inject(ghfake.Fault{Match: ghfake.Match{Kind: ghfake.Write}, Nth: 1 + h.random.IntN(4), Effect: ghfake.Crash})
	_, output := h.run()
	h.t.Log("crash:", output)
	h.ClearFaults()
}

// badReplies has some API requests of a run get a 2xx reply that answers nothing, whether or not
// GitHub carried them out. The run may fail, but only as a run.
func (h *history) badReplies() {
	if h.random.IntN(2) == 0 {
		h.publish()
	}
	fault := ghfake.Fault{
		Match: ghfake.Match{Kind: ghfake.API}, Nth: 1 + h.random.IntN(8), Times: []int{1, 3, ghfake.Forever}[h.random.IntN(3)],
		Effect: []ghfake.Effect{ghfake.EmptyReply, ghfake.LoseReply}[h.random.IntN(2)],
		Status: 200, Message: badReplies[h.random.IntN(len(badReplies))],
	}
	h.Inject(fault)
	code, output := h.run()
	h.ClearFaults()
	h.t.Logf("%+v: %s", fault, output)
	if code > 1 || (code == 1 && fault.Times != ghfake.Forever) || strings.Contains(output, "#0") {
		h.t.Fatalf("exit code %d", code)
	}
}
