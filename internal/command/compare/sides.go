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
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

const sideHint = "a side is a folder, a wheel, a source distribution, a schema, REF:PATH in git, or NAME==VERSION on a package index"

var archiveName = regexp.MustCompile(`(?i)\.(whl|zip|tgz|tar|tar\.\w+)$`)

// Side is one of the two SDKs.
type Side struct {
	// name and version are as the user gave them.
	name, version string
	files         fs.FS
	packaging     packaging
	// folder is where the files are on disk, revision where they are in git, and schema what they
	// are generated from. Each is empty where it does not apply.
	folder, revision string
	schema           []byte
	// release is set, with the index that it came from, for a side from a package index.
	release pypi.Release
	index   *pypi.Client
	closer  io.Closer
}

// Close releases the side's files.
func (s *Side) Close() {
	if s.closer != nil {
		_ = s.closer.Close()
	}
}

func openSides(ctx context.Context, env command.Env, opts Options, sides ...*Side) error {
	index := pypi.NewClient(env.Getenv, env.Log)
	for _, s := range sides {
		name, version, isRelease := pypi.CutPin(s.name)
		// A file that is called NAME==VERSION wins over the release.
		_, err := os.Stat(env.Path(s.name))
		if err != nil && isRelease {
			err = s.findRelease(ctx, env.In(opts.Project), index, name, version)
		} else {
			err = openSide(ctx, env, s)
		}
		if err != nil {
			return err
		}
	}
	for _, s := range sides {
		if s.packaging != asGenerated && len(opts.Languages) > 0 {
			return fault.Input("--language needs two schemas, and %s is a Python SDK", s.name).
				Hint("name the schemas, as in `sdkregen diff main:schema.json schema.json --language go`")
		}
		if s.packaging != asGenerated {
			continue
		}
		settings, err := command.GenerateOptions(env, s.version, opts.References)
		if err != nil {
			return err
		}
		if err := s.generate(ctx, env.Log, settings); err != nil {
			return fmt.Errorf("generating from %s: %w", s.name, err)
		}
	}
	return nil
}

func openSide(ctx context.Context, env command.Env, s *Side) error {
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
		err = s.openFolder(location)
	case archiveName.MatchString(s.name):
		var archive summarize.Archive
		archive, err = summarize.OpenArchive(location)
		if err == nil {
			s.setArchive(archive)
		}
	default:
		s.packaging = asGenerated
		s.schema, err = command.ReadSchema(env, s.name)
		return err
	}
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return fault.Input("cannot read %s: %w", s.name, unreadable.Err).Hint(sideHint)
	}
	return err
}

// openRevision opens REF:PATH. As in git, PATH is from the top unless it starts with ./ or ../.
func openRevision(ctx context.Context, env command.Env, s *Side) error {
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
		// Resolving the name as the user typed it gives a clearer error.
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

// OpenFolder opens an SDK on disk.
func OpenFolder(folder, version string) (*Side, error) {
	s := &Side{name: folder, version: version}
	return s, s.openFolder(folder)
}

func (s *Side) openFolder(folder string) error {
	root, err := os.OpenRoot(folder)
	if err == nil {
		s.files, s.closer, s.folder, s.packaging = root.FS(), root, folder, asFolder
	}
	return err
}

// Generate returns one version of a package's SDK, in memory.
func Generate(ctx context.Context, log progress.Log, name, version string, schema project.Schema) (*Side, error) {
	s := &Side{name: name + " " + version, version: version, schema: schema.Data, packaging: asGenerated}
	return s, s.generate(ctx, log, schema.Options)
}

func (s *Side) generate(ctx context.Context, log progress.Log, opts regen.Options) (err error) {
	if s.schema, err = regen.Normalize(s.schema); err != nil {
		return err
	}
	task := log.Start("Generating " + s.name)
	defer task.Finish()
	opts.Progress = task.Update
	files, err := regen.Generate(ctx, s.schema, opts)
	s.files = files.FS()
	return err
}
