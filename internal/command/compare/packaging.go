package compare

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// packaging is the form that a side has. Each form puts other files around the same package.
type packaging int

const (
	asFolder packaging = iota
	asWheel
	asSourceDistribution
	asGenerated
)

// IsWheel tells a wheel's files from those of an SDK in any other form.
func IsWheel(sdk fs.FS) bool {
	found, _ := fs.Glob(sdk, "*.dist-info")
	return len(found) > 0
}

func (s *Side) setArchive(archive summarize.Archive) {
	s.files, s.closer, s.packaging = archive, archive, asSourceDistribution
	if IsWheel(archive) {
		s.packaging = asWheel
	}
}

// HidePackaging removes the files that one side has only because of its form, and returns how
// many they were. It runs after the comparison, which reads the SDK's requirements from them.
func HidePackaging(report *summarize.Report, oldSDK, newSDK fs.FS) int {
	total := len(report.Files)
	report.Files = slices.DeleteFunc(report.Files, func(file summarize.File) bool {
		return file.Status != summarize.StatusModified &&
			(file.Status == summarize.StatusAdded || isPackaging(oldSDK, cmp.Or(file.OldPath, file.Path))) &&
			(file.Status == summarize.StatusRemoved || isPackaging(newSDK, file.Path))
	})
	if len(report.Files)+len(report.Changes) == 0 {
		report.Bump = summarize.BumpNone
	}
	return total - len(report.Files)
}

func isPackaging(sdk fs.FS, name string) bool {
	if extension := path.Ext(name); extension == ".py" || extension == ".pyi" {
		return name == "setup.py"
	}
	top, rest, _ := strings.Cut(name, "/")
	_, err := fs.Lstat(sdk, top+"/__init__.py")
	return err != nil || rest == "README.md"
}

var (
	// versionNumber does not match placeholders such as ${VERSION}; placeholder matches the rest of them.
	versionNumber   = regexp.MustCompile(`^v?\d+\.\d+[\w.+-]{0,60}$`)
	placeholder     = regexp.MustCompile(`^v?0\.0\.0($|\D)|[-+.]dev0?$`)
	metadataVersion = regexp.MustCompile(`(?m)^Version: *(\S+)`)
)

// findVersion returns the side's version, or "" when it has none or only a placeholder.
func (s *Side) findVersion() string {
	if s.version != "" {
		return s.version
	}
	var candidates []string
	if s.packaging == asGenerated {
		info, _ := regen.Inspect(s.schema) // it has been generated, so it is valid
		candidates = append(candidates, info.Version)
	}
	for _, pattern := range []string{"*.dist-info/METADATA", "PKG-INFO"} {
		if match := metadataVersion.FindSubmatch(readSmallFile(s.files, pattern)); match != nil {
			candidates = append(candidates, string(match[1]))
		}
	}
	recorded := project.VersionText(command.RecordedVersion(s.files, "."))
	for _, version := range append(candidates, recorded, s.revision) {
		if versionNumber.MatchString(version) && !placeholder.MatchString(version) {
			return strings.TrimPrefix(version, "v")
		}
	}
	return ""
}

// readSmallFile returns the one regular file that matches a pattern, or nothing.
func readSmallFile(files fs.FS, pattern string) []byte {
	const maxSize = 1 << 20
	names, _ := fs.Glob(files, pattern)
	if len(names) != 1 {
		return nil
	}
	if info, err := fs.Lstat(files, names[0]); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil
	}
	content, _ := fs.ReadFile(files, names[0])
	return content
}
