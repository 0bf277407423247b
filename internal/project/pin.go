package project

import (
	"io/fs"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

// Pin is a version that a repository names, with the upstream whose releases it follows.
type Pin struct {
	// Name is "" for the provider's own version.
	Name     string
	Upstream config.Upstream
}

// BridgePin names the pin of the Terraform bridge, the library that a bridged provider is built with.
const BridgePin = "bridge"

// Move takes a pin to a release. From is nil for a package with no pin yet.
type Move struct {
	Pin  Pin
	From *semver.Version
	To   upstream.Release
}

// KeepsVersion reports whether the move only regenerates the SDK at its pin.
func (m Move) KeepsVersion() bool { return m.From != nil && m.From.Equal(m.To.Version) }

// Env returns the variables that tell the config's commands about the move. Upstream text reaches
// a script this way only, never as a part of it.
func (m Move) Env() []string {
	return []string{
		"SDKREGEN_PIN=" + m.Pin.Name, "SDKREGEN_OLD_VERSION=" + VersionText(m.From),
		"SDKREGEN_NEW_VERSION=" + m.To.Version.String(), "SDKREGEN_TAG=" + m.To.Tag,
	}
}

// VersionText returns "" for a nil version.
func VersionText(version *semver.Version) string {
	if version == nil {
		return ""
	}
	return version.String()
}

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

// SpelledLike writes a version with a v if the old pin had one. A pin that does not move stays as it is.
func SpelledLike(old string, to *semver.Version) string {
	if same, err := semver.NewVersion(old); err == nil && same.String() == to.String() {
		return old
	}
	if strings.HasPrefix(strings.ToLower(old), "v") {
		return old[:1] + to.String()
	}
	return to.String()
}
