package review

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/summarize"
)

// side is an SDK before or after a pull request.
type side struct {
	// folder and only are as in a place, for an SDK that belongs in the repository.
	folder, only string
	// origin tells apart the sides that have no folder.
	origin  string
	version string
	// release is set for an SDK from an index.
	release *pypi.Release
	// open fills in files, and schema where it is at hand.
	open   func(ctx context.Context) error
	files  fs.FS
	schema []byte
	// archive and tempDir are what open leaves for close, if anything.
	archive summarize.Archive
	tempDir string
}

// id is equal for sides with the same files.
func (s *side) id() string {
	if s == nil {
		return ""
	}
	return strings.Join([]string{s.folder, s.only, s.origin, s.version}, "\x00")
}

func (s *side) isAt(folder string) bool {
	return s != nil && s.folder != "" && path.Join(s.folder, s.only) == folder
}

func (s *side) close() {
	if s.archive != nil {
		_ = s.archive.Close()
	}
	_ = os.RemoveAll(s.tempDir)
}

// place is where an SDK lies in a commit. Where folder also holds other code, only is the SDK's Python package.
type place struct{ folder, only string }

func (r *reviewer) folderSide(c *commit, at place) *side {
	s := &side{folder: at.folder, only: at.only, files: c.tree.Folder(at.folder)}
	if at.only != "" {
		s.files = pydeps.Subset(s.files, func(name string, _ bool) bool { return project.Within(name, at.only) })
	}
	s.open = func(ctx context.Context) error {
		if err := r.commits.fetch(ctx, anyFile, s.files); err != nil {
			return err
		}
		s.schema, _ = project.ReadSchema(c.tree, r.schemaFile(s)) // the report says so when it lacks the schemas
		return nil
	}
	return s
}

// schemaFile returns where a committed SDK's schema may be committed too, or "".
func (r *reviewer) schemaFile(s *side) string {
	for _, pkg := range r.declared {
		if pkg.SDK == s.folder {
			return cmp.Or(pkg.SchemaFile, path.Join(pkg.Dir, config.UsualSchemaPath(pkg.Name)))
		}
	}
	// A provider's repository has its SDK in sdk/python.
	if recorded, _ := project.ReadPluginFile(s.files, "."); recorded != nil && config.CheckName(recorded.Plugin) == nil {
		return path.Join(path.Dir(path.Dir(s.folder)), config.UsualSchemaPath(recorded.Plugin))
	}
	return ""
}

func (r *reviewer) releaseSide(release pypi.Release, search pypi.Search) *side {
	s := &side{origin: search.Key(), version: release.Version, release: &release}
	s.open = func(ctx context.Context) (err error) {
		s.archive, err = r.req.Index.Open(ctx, release)
		s.files = s.archive
		return err
	}
	return s
}

// archiveSide is a wheel or a source distribution that is committed.
func archiveSide(c *commit, name string) *side {
	s := &side{origin: c.tree.ID(name)}
	s.open = func(context.Context) error {
		content, err := c.tree.ReadFile(name)
		if err != nil {
			return err
		}
		if s.tempDir, err = os.MkdirTemp("", "sdkregen-archive-"); err != nil {
			return err
		}
		copied := filepath.Join(s.tempDir, "sdk"+path.Ext(name))
		if err = os.WriteFile(copied, content, 0o600); err == nil {
			s.archive, err = summarize.OpenArchive(copied)
		}
		if err != nil {
			return fault.Input("%s is no wheel or source distribution that can be read\n%w", name, err)
		}
		s.files = s.archive
		return nil
	}
	return s
}
