package bot

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/summarize"
)

// Command is a comment on a pull request that addresses the bot.
type Command struct {
	Number    int
	CommentID int64
	Author    string
	// Words are what follows /sdkregen.
	Words []string
}

// CommandWords returns what follows /sdkregen on a comment's first line. A command further down
// could be a quotation, so it does not count.
func CommandWords(comment string) ([]string, bool) {
	line, _, _ := strings.Cut(strings.TrimSpace(comment), "\n")
	words := strings.Fields(line)
	if len(words) == 0 || !strings.EqualFold(words[0], "/sdkregen") {
		return nil, false
	}
	return words[1:], true
}

const commandHelp = "| Comment | What happens |\n|---|---|\n" +
	"| `/sdkregen rebase` | The SDK is made afresh on the base's tip, with your commits |\n" +
	"| `/sdkregen recreate` | The same without your commits, which are kept under a ref |\n" +
	"| `/sdkregen use VERSION` | This pull request moves to that version, and stays there until a new release |\n" +
	"| `/sdkregen ignore this version` | It is closed, and the next version gets a new one |\n" +
	"| `/sdkregen ignore this major` | It is closed, and no release of this major version is offered |\n" +
	"| `/sdkregen help` | This table |"

// handleCommand plans what a command asks for, and the answer to it.
func (p *pass) handleCommand(ctx context.Context, command Command) error {
	subject, ours, open, err := p.repo.Forge.SubjectOf(ctx, command.Number, p.branches.Default)
	if err != nil {
		return err
	}
	if !ours || !p.inScope(subject) {
		p.bot.Log.Infof("#%d is not a pull request that this run looks after, so the command is left alone", command.Number)
		return nil
	}
	reply := func(reaction, text string) {
		p.planned.Plan.Add(pullreq.Step{
			Subject: subject, Number: command.Number,
			Reply: &pullreq.Reply{CommentID: command.CommentID, Reaction: reaction, Text: text, RunURL: p.repo.RunURL},
		})
	}
	access, err := p.repo.Forge.Client.Permission(ctx, p.repo.Forge.Repo, command.Author)
	if err != nil && !errors.Is(err, ghclient.ErrNotFound) {
		return err
	}
	wanted, version, known := parseCommand(command.Words)
	switch {
	case !access.CanWrite():
		reply("-1", "Only people with write access to this repository can give sdkregen commands.")
	case !known:
		reply("confused", summarize.MarkdownCode(fmt.Sprintf("%.100s", strings.Join(command.Words, " ")))+" is not a command.\n\n"+commandHelp)
	case wanted == nil:
		reply("+1", commandHelp)
	case !open:
		reply("confused", "This pull request is closed. To bring a version back, run the workflow by hand with that version.")
	default:
		wanted.Major, wanted.Pin = subject.Major, subject.Pin
		p.request.Base, p.request.Scope.Packages, p.request.Scope.To = subject.Base, []string{subject.ID()}, version
		err := p.planPackages(ctx, wanted)
		// A mistyped version is the commenter's to mend, so the run does not fail.
		if unknown, ok := errors.AsType[unknownVersionError](err); ok {
			p.bot.Log.Infof("%v", unknown)
			reply("confused", "That did not work: there is no version "+summarize.MarkdownText(fmt.Sprintf("%.100s", version))+".")
			return nil
		}
		// A build that failed has its draft, whose outcome is the answer.
		hasDraft := slices.ContainsFunc(p.planned.Plan.Steps, func(step pullreq.Step) bool { return step.Propose != nil && step.Propose.Failing })
		if err != nil && !hasDraft {
			reply("confused", pullreq.FailedAnswer(p.repo.RunURL))
			return err
		}
		reply("+1", "")
		return err
	}
	return nil
}

// inScope keeps two steps of one workflow, each with its own folder or base, from both answering.
func (p *pass) inScope(subject pullreq.Subject) bool {
	dir := path.Clean(p.request.Scope.Dir)
	if dir != "." && subject.Dir != dir && !strings.HasPrefix(subject.Dir, dir+"/") {
		return false
	}
	if p.request.Base != "" && p.request.Base != subject.Base {
		return false
	}
	for _, id := range p.request.Scope.Packages {
		id, pin := cutPin(id)
		packageID, _ := cutPin(subject.ID())
		if (pin == "" || pin == subject.Pin) && (strings.EqualFold(id, packageID) || strings.EqualFold(id, subject.Package)) {
			return true
		}
	}
	return len(p.request.Scope.Packages) == 0
}

// parseCommand returns no command for help.
func parseCommand(words []string) (wanted *pullreq.CommentCommand, version string, known bool) {
	switch strings.TrimRight(strings.ToLower(strings.Join(words, " ")), ".!") {
	case "", "help":
		return nil, "", true
	case "rebase":
		return &pullreq.CommentCommand{}, "", true
	case "recreate":
		return &pullreq.CommentCommand{Recreate: true}, "", true
	case "ignore this version":
		return &pullreq.CommentCommand{Close: pullreq.ClosedIgnoredVersion}, "", true
	case "ignore this major", "ignore this major version":
		return &pullreq.CommentCommand{Close: pullreq.ClosedIgnoredMajor}, "", true
	}
	if len(words) == 2 && strings.EqualFold(words[0], "use") {
		return &pullreq.CommentCommand{}, strings.Trim(words[1], "`"), true
	}
	return nil, "", false
}
