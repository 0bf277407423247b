package pypi

import (
	"regexp"
	"strings"

	packaging "deps.dev/util/pypi"
	"deps.dev/util/semver"
)

var (
	projectName = regexp.MustCompile(`^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$`)
	// unstablePart finds the alpha, beta, candidate or development part of a canonical version.
	unstablePart = regexp.MustCompile(`^[^+]*(\d(a|b|rc)\d|\.dev)`)
)

// Normalize returns a project's name as an index spells it: Pulumi_TLS is pulumi-tls.
func Normalize(name string) string { return packaging.CanonPackageName(name) }

// IsName reports whether text can be a project's name.
func IsName(text string) bool { return projectName.MatchString(text) }

// CutPin splits NAME==VERSION. ok is false for text of any other form, such as a path.
func CutPin(text string) (name, version string, ok bool) {
	name, version, ok = strings.Cut(text, "==")
	name, version = strings.TrimSpace(name), strings.TrimSpace(version)
	return name, version, ok && IsName(name) && !strings.ContainsAny(version, `/\`)
}

// IsVersion reports whether text is a version as PEP 440 defines it.
func IsVersion(text string) bool {
	version, err := semver.PyPI.Parse(text)
	return err == nil && !version.IsWildcard()
}

// Compare orders two versions as PEP 440 does, so 1.0 equals 1.0.0.
func Compare(a, b string) int { return semver.PyPI.Compare(a, b) }

func isPrerelease(version string) bool {
	return unstablePart.MatchString(packaging.CanonVersion(version))
}
