package bridged

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/module"

	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/summarize"
)

// versionSetting matches the settings that hold the provider's major version, which is its second group.
var versionSetting = regexp.MustCompile(`(?m)(\b(?:major-version|VERSION_PREFIX|PROVIDER_VERSION)[ \t]*[:?]?=?[ \t]*["']?v?)(\d+)((?:\.\d+\.\d+)?)`)

// raiseOwnMajor gives the provider a new major version when the upstream gets one, since the
// upstream's breaking changes become the provider's.
func (b *build) raiseOwnMajor(ctx context.Context) error {
	if b.move.Pin.Name != "" || b.move.From == nil || b.move.To.Version.Major() <= b.move.From.Major() {
		return nil
	}
	tags, err := b.releaseTags(ctx)
	if err != nil {
		return err
	}
	// The last release counts first, since the files may have been raised already, in part or in full.
	major, isKnown := b.statedMajor()
	if len(tags) > 0 && tags[0].Major()+1 >= major {
		major, isKnown = tags[0].Major(), true
	} else if inBase := majorOf(b.basePath); inBase > 0 {
		major = inBase
	}
	const unchanged = "This is a new major version of the upstream. The provider's own major version is unchanged, because "
	switch {
	case !isKnown:
		b.notice(unchanged + "no module path, setting or tag says what it is.")
	case major == 0:
		b.notice(unchanged + "it is 0, and when to release 1.0.0 is the maintainer's decision.")
	default:
		return b.moveOwnMajor(ctx, major)
	}
	return nil
}

// statedMajor returns the provider's major version as its module paths or its settings have it.
func (b *build) statedMajor() (major uint64, isKnown bool) {
	for _, folder := range []string{"sdk", "provider"} {
		if major := majorOf(b.modulePathIn(path.Join(b.pkg.Dir, folder))); major > 0 {
			return major, true
		}
	}
	for _, name := range []string{".ci-mgmt.yaml", "Makefile"} {
		if match := versionSetting.FindStringSubmatch(b.text(path.Join(b.pkg.Dir, name))); match != nil {
			major, err := strconv.ParseUint(match[2], 10, 32)
			return major, err == nil
		}
	}
	return 0, false
}

// majorOf returns the major version at the end of a module path, or 0.
func majorOf(modulePath string) uint64 {
	_, suffix, _ := module.SplitPathVersion(modulePath)
	major, _ := strconv.ParseUint(strings.TrimPrefix(suffix, "/v"), 10, 32)
	return major
}

func (b *build) moveOwnMajor(ctx context.Context, old uint64) error {
	b.outcome.OwnMajor = old + 1
	// pulumictl takes this over the latest tag.
	b.env = append(b.env, fmt.Sprintf("VERSION_PREFIX=%d.0.0", old+1))
	raise := majorChange{old: old}
	for _, folder := range []string{"provider", "sdk", "examples"} {
		current := b.modulePathIn(path.Join(b.pkg.Dir, folder))
		prefix, suffix, _ := module.SplitPathVersion(current)
		// Nobody imports the examples, and a path that lacked the old version will not miss the new one.
		if current != "" && (suffix == raise.oldSuffix() || suffix == raise.newSuffix()) && (folder != "examples" || suffix != "") {
			raise.modules = append(raise.modules, renaming{old: prefix + raise.oldSuffix(), new: prefix + raise.newSuffix(), version: fmt.Sprintf("v%d.0.0", old+1)})
		}
	}
	if err := b.renameOwnModules(ctx, raise.modules); err != nil {
		return err
	}
	for _, name := range append(slices.Clone(buildFiles), "README.md") {
		name = path.Join(b.pkg.Dir, name)
		source, _ := fs.ReadFile(b.files, name)
		if raised := raise.inText(string(source)); raised != string(source) {
			if err := textfile.Write(b.ws.Root, name, []byte(raised)); err != nil {
				return err
			}
		}
	}
	b.notice(fmt.Sprintf("This is a new major version of the upstream, so **the provider goes from version %d to %d**: "+
		"its module paths, its imports and its version settings have moved.", old, old+1))
	b.listWorkflows(raise)
	return nil
}

// listWorkflows leaves the workflows to a person, because GitHub refuses a push that changes them from a workflow's token.
func (b *build) listWorkflows(raise majorChange) {
	workflows, _ := fs.Glob(b.files, ".github/workflows/*.y*ml")
	var items []string
	for _, name := range workflows {
		for i, line := range strings.Split(b.text(name), "\n") {
			if raised := raise.inText(line); raised != line {
				place, text := fmt.Sprintf("%s:%d", name, i+1), fmt.Sprintf("%.200s", strings.TrimSpace(raised))
				items = append(items, "- "+summarize.MarkdownCode(place)+": "+summarize.MarkdownCode(text))
			}
		}
	}
	if len(items) == 0 {
		return
	}
	how := "Push these lines to this branch:"
	if isFile(b.files, path.Join(b.pkg.Dir, ".ci-mgmt.yaml")) {
		how = "Run `make ci-mgmt` on this branch and push the result, which has these lines:"
	}
	b.outcome.Unfinished = true
	b.outcome.Notices = append(b.outcome.Notices,
		"**Workflows still have the old major version**, and a workflow's token cannot push them. "+how+"\n\n"+strings.Join(items[:min(len(items), maxListed)], "\n"))
}

// majorChange takes a provider from the major version old to the next.
type majorChange struct {
	old     uint64
	modules []renaming
}

func (c majorChange) oldSuffix() string {
	if c.old < 2 {
		return ""
	}
	return fmt.Sprintf("/v%d", c.old)
}

func (c majorChange) newSuffix() string { return fmt.Sprintf("/v%d", c.old+1) }

// inText rewrites the version settings and the provider's module paths in a file that is not Go.
func (c majorChange) inText(text string) string {
	text = versionSetting.ReplaceAllStringFunc(text, func(setting string) string {
		parts := versionSetting.FindStringSubmatch(setting)
		if parts[2] != strconv.FormatUint(c.old, 10) {
			return setting
		}
		raised := parts[1] + strconv.FormatUint(c.old+1, 10)
		if parts[3] != "" {
			raised += ".0.0"
		}
		return raised
	})
	for _, rename := range c.modules {
		repository, folder := path.Split(strings.TrimSuffix(rename.old, c.oldSuffix()))
		// A Makefile puts the path together, as in $(PROJECT)/$(PROVIDER_PATH). The same word alone is a folder.
		start := regexp.QuoteMeta(repository) + `|\$[({]PROJECT[)}]/|\b(?:PROVIDER|VERSION)_PATH[ \t]*[:?]?=[ \t]*`
		modulePath := regexp.MustCompile(`((?:` + start + `)` + regexp.QuoteMeta(folder) + `)((?:/v\d+)?)([^\w.-]|$)`)
		text = modulePath.ReplaceAllStringFunc(text, func(found string) string {
			parts := modulePath.FindStringSubmatch(found)
			if parts[2] != c.oldSuffix() {
				return found
			}
			return parts[1] + c.newSuffix() + parts[3]
		})
	}
	return text
}
