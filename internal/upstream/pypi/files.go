package pypi

import (
	"regexp"
	"slices"
	"strings"

	packaging "deps.dev/util/pypi"
)

// distributionName also keeps a file's name harmless in messages and paths.
var distributionName = regexp.MustCompile(`^[\w.+!-]+?(\.whl|\.tar\.gz|\.tgz|\.zip)$`)

// versionOf returns "" for a file that is no wheel or source distribution of the project.
func versionOf(project, filename string) string {
	if !distributionName.MatchString(filename) {
		return ""
	}
	version := ""
	if !strings.HasSuffix(filename, ".whl") {
		_, version, _ = packaging.SdistVersion(project, filename)
	} else if wheel, err := packaging.ParseWheelName(filename); err == nil && Normalize(wheel.Name) == project {
		version = wheel.Version
	}
	if !IsVersion(version) {
		return ""
	}
	return version
}

func groupByVersion(name string, files []file) Releases {
	var releases Releases
	places := map[string]int{}
	for _, f := range files {
		version := versionOf(name, f.name)
		key := packaging.CanonVersion(version)
		if _, known := places[key]; !known {
			places[key] = len(releases)
			releases = append(releases, Release{Name: name, Version: version})
		}
		releases[places[key]].files = append(releases[places[key]].files, f)
	}
	for i := range releases {
		slices.SortStableFunc(releases[i].files, func(a, b file) int { return a.rank() - b.rank() })
		releases[i].Yanked = releases[i].files[0].yanked
	}
	slices.SortStableFunc(releases, func(a, b Release) int { return Compare(b.Version, a.Version) })
	return releases
}

// rank orders a release's files: a pure wheel, any wheel, a source distribution, and then the yanked ones likewise.
func (f file) rank() int {
	rank := 2
	if strings.HasSuffix(f.name, "-any.whl") {
		rank = 0
	} else if strings.HasSuffix(f.name, ".whl") {
		rank = 1
	}
	if f.yanked {
		rank += 3
	}
	return rank
}
