package pyimpact

import (
	"io"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
)

const maxPulumiFileSize = 4 << 20

// pulumiFile is a Pulumi.yaml or a Pulumi.STACK.yaml.
type pulumiFile struct {
	Main   string    `yaml:"main"`
	Config yaml.Node `yaml:"config"`

	name string
	// problem is a sentence on why it cannot be read, or "".
	problem string
}

func readPulumiFile(tree fs.FS, name string) (*pulumiFile, error) {
	opened, err := tree.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	content, err := io.ReadAll(io.LimitReader(opened, maxPulumiFileSize+1))
	file := &pulumiFile{name: name}
	if len(content) > maxPulumiFileSize {
		file.problem = "The file is over the limit of 4 MiB."
	} else if yaml.Unmarshal(content, file) != nil {
		file.problem = "The file is not valid YAML." // The parser's message can quote a credential.
	}
	return file, err
}

// pairs yields the keys and values of a mapping.
func pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			if !yield(node.Content[i], node.Content[i+1]) {
				return
			}
		}
	}
}

// Projects returns the folders of the Pulumi projects that hold one of the files, or import one.
func Projects(tree fs.FS, program *pyflow.Program, imports map[*pyflow.File][]*pyflow.File, files []string) ([]string, error) {
	// byCode has the projects whose code is in a folder or a file.
	byCode := map[string][]string{}
	for _, name := range program.PulumiFiles {
		if strings.Count(path.Base(name), ".") > 1 {
			continue
		}
		file, err := readPulumiFile(tree, name)
		if err != nil {
			return nil, err
		}
		folder := path.Dir(name)
		byCode[folder] = append(byCode[folder], folder)
		if main := path.Join(folder, file.Main); main != folder {
			byCode[main] = append(byCode[main], folder)
		}
	}
	importers := map[string][]string{}
	for file, imported := range imports {
		for _, other := range imported {
			importers[other.Path] = append(importers[other.Path], file.Path)
		}
	}
	projects, seen := map[string]bool{}, map[string]bool{}
	for pending := slices.Clone(files); len(pending) > 0; pending = pending[1:] {
		name := pending[0]
		if seen[name] {
			continue
		}
		seen[name], pending = true, append(pending, importers[name]...)
		for name != "." && byCode[name] == nil {
			name = path.Dir(name)
		}
		for _, project := range byCode[name] {
			projects[project] = true
		}
	}
	return slices.Sorted(maps.Keys(projects)), nil
}
