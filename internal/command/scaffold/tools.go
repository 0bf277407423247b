package scaffold

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/bridged"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// tools are what the workflow installs before an upgrade.
type tools struct {
	// Mise are the folders in which to run mise.
	Mise                      []string
	Go, Pulumi, Pulumictl, UV bool
	// GoCache is whether the build compiles Go, whoever installs it.
	GoCache bool
	// SchemaCache is whether schemas come from a plugin, which can take a minute for each.
	SchemaCache bool
	// Java, Gradle, Node and DotNet are versions, or "" for none.
	Java, Gradle, Node, DotNet string
	// Poetry is a requirement for pipx, or "".
	Poetry string
}

// toolsFor finds what the packages need and their mise configs do not bring.
func toolsFor(tree fs.FS, packages []project.Package) (needed tools) {
	for _, pkg := range packages {
		if !pkg.RunsCode {
			continue
		}
		mise := needed.addMise(tree, pkg)
		programs := slices.Clone(pkg.Programs)
		if isBridged(pkg) {
			programs = append(programs, bridged.Programs(tree, pkg)...)
		}
		if pkg.RunsCommands && (exists(tree, path.Join(pkg.Dir, "go.mod")) || exists(tree, path.Join(pkg.Dir, "provider/go.mod"))) {
			programs = append(programs, "go")
		}
		lacks := func(program, namesInMise string) bool {
			return slices.Contains(programs, program) && !provides(mise, namesInMise)
		}
		needed.GoCache = needed.GoCache || slices.Contains(programs, "go")
		needed.SchemaCache = needed.SchemaCache || pkg.Source != ""
		needed.Go = needed.Go || lacks("go", "go|golang")
		needed.Pulumi = needed.Pulumi || lacks("pulumi", "pulumi")
		needed.Pulumictl = needed.Pulumictl || lacks("pulumictl", "pulumictl")
		if lacks("java", "java") || lacks("gradle", "java") {
			needed.Java = javaVersion(tree, pkg.Dir)
		}
		if lacks("gradle", "gradle|gradle-distributions") {
			needed.Gradle = gradleVersion(tree, needed.Java)
		}
		if lacks("node", "node|nodejs") {
			needed.Node = cmp.Or(versionInWorkflows(tree, "node"), "lts/*")
		}
		if lacks("dotnet", "dotnet|dotnet-core|vfox-dotnet") {
			needed.DotNet = cmp.Or(versionInWorkflows(tree, "dotnet"), "8.0.x")
		}
		for _, input := range pkg.Inputs {
			switch name := path.Base(input); {
			case name == "uv.lock" && !provides(mise, "uv"):
				needed.UV = true
			case name == "poetry.lock" && !provides(mise, "poetry") && needed.Poetry == "":
				needed.Poetry = poetryFor(textOf(tree, input))
			}
		}
	}
	return needed
}

// addMise returns the text of the mise configs that the package's programs run under. A plugin
// and a lock file need none of a project's many tools.
func (t *tools) addMise(tree fs.FS, pkg project.Package) (configs string) {
	if !pkg.RunsCommands {
		return ""
	}
	nearest := ""
	for _, dir := range slices.Compact([]string{".", pkg.Dir}) {
		for _, name := range project.MiseConfigs {
			if exists(tree, path.Join(dir, name)) {
				nearest, configs = dir, configs+textOf(tree, path.Join(dir, name))+"\n"
			}
		}
	}
	if nearest != "" && !slices.Contains(t.Mise, nearest) {
		t.Mise = append(t.Mise, nearest)
	}
	return configs
}

// provides reports whether mise configs list a tool, by its name alone or behind a backend.
func provides(configs, tool string) bool {
	return regexp.MustCompile(`(?m)^\s*(tools\.)?["']?([^\s"'#=]*[:/])?(` + tool + `)["']?\s*=`).MatchString(configs)
}

// poetryFor keeps to the major version that wrote the lock file, so that an upgrade does not rewrite all of it.
func poetryFor(lock string) string {
	if header, _, _ := strings.Cut(lock, "\n"); strings.Contains(header, "by Poetry 1.") {
		return "poetry<2"
	}
	return "poetry"
}

func exists(tree fs.FS, name string) bool {
	_, err := fs.Stat(tree, name)
	return err == nil
}

// textOf returns "" for a file that cannot be read.
func textOf(tree fs.FS, name string) string {
	file, err := textfile.Read(tree, name)
	if err != nil {
		return ""
	}
	return file.Text
}
