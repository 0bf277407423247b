package scaffold

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// versionInWorkflows returns the version of a tool that the repository's workflows and actions name
// most often, or "". It reads inputs and matrix keys such as node-version, and variables such as NODEVERSION.
func versionInWorkflows(tree fs.FS, tool string) string {
	setting := regexp.MustCompile(`(?mi)^[ \t]*` + tool + `[-_]?version:[ \t]*(?:\|\s+|\r?\n\s*- )?\[?["']?(\d+(?:\.(?:\d+|x))*)["',\]\s]`)
	workflows, _ := fs.Glob(tree, workflowsFolder+"/*")
	actions, _ := fs.Glob(tree, ".github/actions/*/action.*")
	counts, commonest := map[string]int{}, ""
	for _, name := range append(actions, workflows...) {
		if strings.HasPrefix(path.Base(name), "sdkregen") {
			continue // init's own must not vote, or a second run could differ from the first
		}
		for _, match := range setting.FindAllStringSubmatch(textOf(tree, name)+"\n", -1) {
			counts[match[1]]++
			if counts[match[1]] > counts[commonest] {
				commonest = match[1]
			}
		}
	}
	return commonest
}

var javaToolchain = regexp.MustCompile(`JavaLanguageVersion\.of\((\d+)\)`)

// javaVersion prefers what the repository's own builds run on, then what the SDK in dir is compiled with.
func javaVersion(tree fs.FS, dir string) string {
	toolchain := "11" // what Pulumi's generator writes
	if match := javaToolchain.FindStringSubmatch(textOf(tree, path.Join(dir, "sdk/java/build.gradle"))); match != nil {
		toolchain = match[1]
	}
	return cmp.Or(versionInWorkflows(tree, "java"), toolchain)
}

// gradleVersion falls back to the newest Gradle of a line that runs on the given Java.
func gradleVersion(tree fs.FS, java string) string {
	fallback := "8.14.3"
	major, _, _ := strings.Cut(java, ".")
	if number, _ := strconv.Atoi(major); number > 24 {
		fallback = "current"
	}
	return cmp.Or(versionInWorkflows(tree, "gradle"), fallback)
}
