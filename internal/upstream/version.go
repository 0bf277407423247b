package upstream

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// CompareVersions orders versions as semver does, except that the number in a prerelease such as
// beta10 counts as a number. Semver compares it as text, and puts beta10 before beta9.
func CompareVersions(a, b *semver.Version) int {
	if a.Prerelease() == "" || b.Prerelease() == "" {
		return a.Compare(b)
	}
	return cmp.Or(withNumbersApart(a).Compare(withNumbersApart(b)), a.Compare(b))
}

func withNumbersApart(v *semver.Version) *semver.Version {
	return semver.New(v.Major(), v.Minor(), v.Patch(), numbersApart(v.Prerelease()), "")
}

var wordOrNumber = regexp.MustCompile(`[A-Za-z]+|0*([0-9]+)`)

// numbersApart turns the prerelease beta09 into beta.9.
func numbersApart(prerelease string) string {
	var parts []string
	for _, match := range wordOrNumber.FindAllStringSubmatch(prerelease, -1) {
		parts = append(parts, cmp.Or(match[1], match[0]))
	}
	return strings.Join(parts, ".")
}

var prereleaseInRange = regexp.MustCompile(`[0-9]-[0-9A-Za-z.-]+`)

// rangeWithNumbersApart lets a range such as >=1.0.0-beta9 agree with CompareVersions.
func rangeWithNumbersApart(text string) string {
	return prereleaseInRange.ReplaceAllStringFunc(text, func(match string) string { return match[:2] + numbersApart(match[2:]) })
}

// versionTag asks for two numbers, because a tag with one is a moving tag, a date or a build.
var versionTag = regexp.MustCompile(`^[vV]?(\d+\.\d+.*)$`)

// versionOfTag returns nil for a tag that is no version.
func versionOfTag(tag, prefix string) *semver.Version {
	rest, hasPrefix := strings.CutPrefix(tag, prefix)
	match := versionTag.FindStringSubmatch(rest)
	if !hasPrefix || match == nil {
		return nil
	}
	version, err := semver.NewVersion(match[1])
	if err != nil {
		return nil
	}
	return version
}

// highestFirst sorts releases and keeps the first of each version. It prefers the tag v1.2.0 to
// v1.2, because a short tag may move.
func highestFirst(releases []Release) []Release {
	slices.SortStableFunc(releases, func(a, b Release) int {
		return cmp.Or(
			CompareVersions(b.Version, a.Version),
			cmp.Compare(b.Version.Metadata(), a.Version.Metadata()),
			cmp.Compare(len(b.Version.Original()), len(a.Version.Original())),
		)
	})
	return slices.CompactFunc(releases, func(a, b Release) bool { return a.Version.String() == b.Version.String() })
}
