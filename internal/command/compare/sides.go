package compare

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

const sideHint = "a side is a folder, a wheel, a source distribution, a schema, or REF:PATH in git"

var archiveName = regexp.MustCompile(`(?i)\.(whl|zip|tgz|tar|tar\.\w+)$`)

// side is OLD or NEW on the command line.
type side struct {
	// name and version are as the user gave them.
	name, version string
	files         fs.FS
	packaging     packaging
	// folder is where the files are on disk, revision where they are in git, and schema what they
	// are generated from. Each is empty where it does not apply.
	folder, revision string
	schema           []byte
	closer           io.Closer
}

func (s *side) close() {
	if s.closer != nil {
		_ = s.closer.Close()
	}
}

func openSides(ctx context.Context, env command.Env, references []string, sides ...*side) error {
	for _, s := range sides {
		if err := openSide(ctx, env, s); err != nil {
			return err
		}
	}
	for _, s := range sides {
		if s.packaging != asGenerated {
			continue
		}
		opts, err := command.GenerateOptions(env, s.version, references)
		if err != nil {
			return err
		}
		if err := generateSide(ctx, env, s, opts); err != nil {
			return fmt.Errorf("generating from %s: %w", s.name, err)
		}
	}
	return nil
}

func openSide(ctx context.Context, env command.Env, s *side) error {
	if s.name == "" {
		return fault.Input("a side is empty").Hint(sideHint)
	}
	location := env.Path(s.name)
	info, err := os.Stat(location)
	switch {
	case err != nil && strings.Contains(s.name, "://"):
		return fault.Input("%s is a URL", s.name).Hint("download it first; " + sideHint)
	case err != nil && strings.Contains(s.name, ":") && filepath.VolumeName(s.name) == "":
		return openRevision(ctx, env, s)
	case errors.Is(err, fs.ErrNotExist):
		return fault.Input("%s does not exist", s.name).Hint(sideHint)
	case err != nil:
		// Reported below.
	case info.IsDir():
		var root *os.Root
		if root, err = os.OpenRoot(location); err == nil {
			s.files, s.closer, s.folder, s.packaging = root.FS(), root, location, asFolder
		}
	case archiveName.MatchString(s.name):
		var archive summarize.Archive
		if archive, err = summarize.OpenArchive(location); err == nil {
			s.files, s.closer, s.packaging = archive, archive, packagingOf(archive)
		}
	default:
		s.packaging = asGenerated
		s.schema, err = command.ReadSchema(env, s.name)
		return err
	}
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.Input("cannot read %s: %w", s.name, unreadable.Err)
	}
	return err
}

// openRevision opens REF:PATH. As in git, PATH is from the top unless it starts with ./ or ../.
func openRevision(ctx context.Context, env command.Env, s *side) error {
	revision, name, _ := strings.Cut(s.name, ":")
	if revision == "" {
		return fault.Input("%s names no revision", s.name).Hint("write REF:PATH, such as HEAD:sdk/python")
	}
	repo, err := git.OpenObjects(ctx, env.Path("."), env.Environ)
	if err != nil {
		return fmt.Errorf("%s is no file, and as REF:PATH: %w", s.name, err)
	}
	tree, err := repo.Tree(ctx, revision+"^{tree}")
	if err != nil {
		// The plain name makes the better message.
		if _, unknown := repo.Resolve(ctx, revision); unknown != nil {
			err = unknown
		}
		return fmt.Errorf("%s is no file, and as REF:PATH: %w", s.name, err)
	}
	s.closer, s.revision = tree, revision

	name = filepath.ToSlash(name)
	if first, _, _ := strings.Cut(name, "/"); first == "." || first == ".." {
		_, here := command.CheckoutOf(env.Path("."))
		name = path.Join(here, name)
	}
	name = path.Clean(name)
	info, err := tree.Stat(name)
	switch {
	case err != nil:
		return fault.Input("%s has no %s", revision, name).
			Hint("PATH is from the repository's top; start it with ./ for one from this folder")
	case info.IsDir():
		s.files, s.packaging = tree.Folder(name), asFolder
	case archiveName.MatchString(name):
		return fault.Input("%s is an archive inside git", s.name).Hint("save it with `git show REF:PATH > FILE`, and compare that")
	default:
		s.packaging = asGenerated
		s.schema, err = tree.ReadFile(name)
	}
	return err
}

func generateSide(ctx context.Context, env command.Env, s *side, opts regen.Options) (err error) {
	if s.schema, err = regen.Normalize(s.schema); err != nil {
		return err
	}
	task := env.Log.Start("Generating " + s.name)
	defer task.Finish()
	opts.Progress = task.Update
	files, err := regen.Generate(ctx, s.schema, opts)
	s.files = files.FS()
	return err
}
