package pulumiproj

import (
	"io/fs"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// pin is a file that names the upstream's version.
type pin interface {
	// moved reads the file again, as another package's upgrade may have changed it. It writes nothing.
	moved(repository fs.FS, to *semver.Version, schema []byte) (edit, error)
}

// edit is a file's new content, or nil where it stays as it is.
type edit struct {
	file    string
	content []byte
}

// projectPin is an entry of Pulumi.yaml.
type projectPin struct{ file, key string }

func (p projectPin) moved(repository fs.FS, to *semver.Version, _ []byte) (edit, error) {
	document, err := textfile.ReadYAML(repository, p.file)
	if err != nil {
		return edit{}, err
	}
	node := document.Get("packages").Get(p.key)
	if node == nil {
		return edit{}, fault.Input("%s no longer has the package %s", p.file, p.key).Hint("check that no command removes it")
	}
	entry, err := readEntry(node)
	if err != nil {
		return edit{}, err
	}
	content, err := entry.moved(document, to)
	return edit{p.file, content}, err
}

// configPin is the version of an entry of the config.
type configPin struct{ file, name string }

func (p configPin) moved(repository fs.FS, to *semver.Version, _ []byte) (edit, error) {
	content, err := project.MovedConfig(repository, p.file, p.name, to)
	return edit{p.file, content}, err
}
