package project

import (
	"io/fs"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// MovedConfig returns the config file called name with one package's version set to to.
func MovedConfig(repository fs.FS, name, packageName string, to *semver.Version) ([]byte, error) {
	document, err := textfile.ReadYAML(repository, name)
	if err != nil {
		return nil, err
	}
	if packages := document.Get("packages"); packages != nil {
		for _, entry := range packages.Items {
			entryName, _ := entry.Get("name").Text()
			if pin := entry.Get("version"); entryName == packageName && !pin.IsNull() {
				return document.Replace(pin, SpelledLike(pin.Value, to))
			}
		}
	}
	return nil, fault.Input("%s no longer has a version for %s", name, packageName).Hint("check that no command removes it")
}

// SpelledLike keeps the v of a pin that was written with one, and all of one that does not move.
func SpelledLike(old string, to *semver.Version) string {
	if same, err := semver.NewVersion(old); err == nil && same.String() == to.String() {
		return old
	}
	if strings.HasPrefix(strings.ToLower(old), "v") {
		return old[:1] + to.String()
	}
	return to.String()
}
