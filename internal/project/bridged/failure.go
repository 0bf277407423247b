package bridged

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
)

// maxListed keeps a list of needs or conflicts short.
const maxListed = 20

func (b *build) buildError(failed *proc.Error, needs []project.Need) error {
	return &project.BuildError{Step: failed.Command, Needs: needs[:min(len(needs), maxListed)], Outcome: b.outcome, Err: failed}
}

// explain adds the way to go on to a program's failure, unless err says so already.
func explain(err error) error {
	_, explained := fault.KindOf(err)
	_, failedProgram := errors.AsType[*proc.Error](err)
	if explained || !failedProgram {
		return err
	}
	if _, pinMoved := errors.AsType[*project.BuildError](err); pinMoved {
		return fault.Failed("%w", err).Hint("push the edit to the draft pull request, or make it in a checkout and run `sdkregen run --local` there")
	}
	return fault.Failed("%w", err).
		Hint("mend the cause in a checkout, and run `sdkregen run --local` there; the mend need not be committed first")
}

var (
	compilerError  = regexp.MustCompile(`(?m)^([\w./-]+\.go):(\d{1,6}):\d+: `)
	missingPackage = regexp.MustCompile(`(?:does not contain|no required module provides|cannot find module providing) package ([\w./~-]+)`)
)

// compilerNeeds names the provider's files that Go objects to. It repeats a path from the output
// only if the repository has it too.
func (b *build) compilerNeeds(output string) (needs []project.Need) {
	add := func(file, text string) {
		if !slices.ContainsFunc(needs, func(need project.Need) bool { return need.File == file }) {
			needs = append(needs, project.Need{File: file, Text: text})
		}
	}
	provider := path.Join(b.pkg.Dir, "provider")
	for _, match := range missingPackage.FindAllStringSubmatch(output, maxListed) {
		_ = b.walk(provider, func(name string) error {
			if path.Ext(name) != ".go" {
				return nil
			}
			source, err := fs.ReadFile(b.files, name)
			if strings.Contains(string(source), strconv.Quote(match[1])) {
				add(name, "change the import of "+match[1]+", a package that is no longer there")
			}
			return err
		})
	}
	for _, match := range compilerError.FindAllStringSubmatch(output, -1) {
		if name := path.Join(provider, match[1]); isFile(b.files, name) {
			add(name, "line "+match[2]+" no longer compiles")
		}
	}
	return needs
}

// checkpoint is a git index of its own, which holds the files as they were before the build.
type checkpoint struct{ folder string }

func (c checkpoint) index() string { return filepath.Join(c.folder, "index") }

func (c checkpoint) remove() { _ = os.RemoveAll(c.folder) }

func (b *build) saveCheckpoint(ctx context.Context) (checkpoint, error) {
	folder, err := os.MkdirTemp("", "sdkregen-index-")
	if err != nil {
		return checkpoint{}, err
	}
	saved := checkpoint{folder}
	// Starting from the checkout's index keeps the files that are both tracked and ignored.
	index, err := fs.ReadFile(b.files, ".git/index")
	if err == nil {
		err = os.WriteFile(saved.index(), index, 0o600)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = b.gitAt(ctx, saved, "add", "--all")
	}
	if err != nil {
		saved.remove()
	}
	return saved, err
}

// undoBuild takes back what a failed build wrote, because half an SDK must not reach a draft. The mends stay.
func (b *build) undoBuild(ctx context.Context, start checkpoint) error {
	clean := []string{"clean", "--force", "-d", "--quiet"}
	// The first cleaning can remove a generated .gitignore, which had hidden more files.
	for _, args := range [][]string{{"checkout-index", "--all", "--force"}, clean, clean} {
		if err := b.gitAt(ctx, start, args...); err != nil {
			return err
		}
	}
	for _, mend := range b.outcome.Mends {
		if err := b.writeMend(mend); err != nil {
			return err
		}
	}
	return nil
}

func (b *build) gitAt(ctx context.Context, saved checkpoint, args ...string) error {
	command := b.command(".", append([]string{"git", "-c", "core.autocrlf=false", "-c", "core.safecrlf=false"}, args...)...)
	command.Env = append(command.Env, "GIT_INDEX_FILE="+saved.index())
	_, err := b.ws.Runner.Output(ctx, command)
	return err
}
