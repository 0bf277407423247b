package bridged

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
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
	sources, _ := b.findFiles(provider, "*.go")
	for _, match := range missingPackage.FindAllStringSubmatch(output, maxListed) {
		for _, name := range sources {
			if strings.Contains(b.text(name), strconv.Quote(match[1])) {
				add(name, "change the import of "+match[1]+", a package that is no longer there")
			}
		}
	}
	for _, match := range compilerError.FindAllStringSubmatch(output, -1) {
		if name := path.Join(provider, match[1]); isFile(b.files, name) {
			add(name, "line "+match[2]+" no longer compiles")
		}
	}
	return needs
}

// saveCheckpoint records the files as they are before the build, in a spare index file.
func (b *build) saveCheckpoint(ctx context.Context, index string) error {
	// Starting from the checkout's index keeps the files that are both tracked and ignored.
	tracked, err := fs.ReadFile(b.files, ".git/index")
	if err == nil {
		err = os.WriteFile(index, tracked, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return b.gitAtCheckpoint(ctx, index, "add", "--all")
}

// undoBuild takes back what a failed build wrote, because half an SDK must not reach a draft. The mends stay.
func (b *build) undoBuild(ctx context.Context, checkpoint string) error {
	clean := []string{"clean", "--force", "-d", "--quiet"}
	// The first cleaning can remove a generated .gitignore, which had hidden more files.
	for _, args := range [][]string{{"checkout-index", "--all", "--force"}, clean, clean} {
		if err := b.gitAtCheckpoint(ctx, checkpoint, args...); err != nil {
			return err
		}
	}
	return b.writeMends(b.outcome.Mends...)
}

func (b *build) gitAtCheckpoint(ctx context.Context, index string, args ...string) error {
	_, err := b.gitWithIndex(ctx, ".", index, append([]string{"-c", "core.autocrlf=false", "-c", "core.safecrlf=false"}, args...)...)
	return err
}
