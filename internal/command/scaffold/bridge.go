package scaffold

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
)

// bridgeSetting finds the key whatever its value, as a config that says false has decided too.
var bridgeSetting = regexp.MustCompile(`(?m)^[^#\n]*(^|[\s{,"'])bridge["']?\s*:`)

func isBridged(pkg project.Package) bool { return pkg.Kind == project.KindBridged }

// replaceOldTooling adds the steps that retire the providers' upgrade workflows. It switches the
// bridge's pin on, unless another bot moves the bridge. present is the path of the config that is there, or "".
func (s *repoSetup) replaceOldTooling(r setupRequest, present string) {
	providers := slices.DeleteFunc(slices.Clone(s.Packages), func(pkg project.Package) bool { return !isBridged(pkg) })
	if len(providers) == 0 {
		return
	}
	old := oldWorkflows(r.Tree)
	for _, workflow := range old {
		if !workflow.stays() {
			s.Steps = append(s.Steps, workflow.step())
		}
	}
	if present != "" && bridgeSetting.MatchString(textOf(r.Tree, present)) {
		return
	}
	var names []string
	for _, pkg := range providers {
		bot := otherBridgeBot(r.Tree, pkg.Dir, old)
		if bot != "" {
			s.Steps = append(s.Steps, fmt.Sprintf("Choose who moves the bridge of %s. It is left to %s.\n"+
				"For sdkregen to do it, with the SDKs and a report, stop that and set `bridge: true` for the package in %s.", pkg.ID(), bot, config.FileName))
		} else if !slices.Contains(names, pkg.Name) {
			names = append(names, pkg.Name)
		}
	}
	if len(names) == 0 {
		return
	}
	if present != "" {
		s.Steps = append(s.Steps, fmt.Sprintf("In %s, set `bridge: true` for %s, as no bot moves the bridge.", present, strings.Join(names, " and ")))
		return
	}
	s.switchBridgeOn(path.Join(r.Dir, config.FileName), names)
}

// switchBridgeOn adds to the config that the flags gave, or starts one.
func (s *repoSetup) switchBridgeOn(file string, names []string) {
	if s.Files[0].Path != file {
		s.Files = slices.Insert(s.Files, 0, setupFile{Path: file, Text: "packages:\n"})
	}
	text := &s.Files[0].Text
	for _, name := range names {
		entry := "  - name: " + quote(name) + "\n"
		if !strings.Contains(*text, entry) {
			*text += entry
		}
		*text = strings.Replace(*text, entry, entry+bridgeLine, 1)
	}
}

const bridgeLine = "    bridge: true\n"
