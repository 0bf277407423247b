package pydeps

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// Project is a Pulumi project whose runtime is Python, or other Python code that uses Pulumi.
type Project struct {
	Dir string
	// Home is the Dir of its environment, or "" where no file states its dependencies. Locks are the lock files there.
	Home  string
	Locks []string
}

// Projects returns the Python projects in dir and below, else the one that dir lies in, else the
// folders whose dependencies name Pulumi.
func Projects(tree fs.FS, dir string) []Project {
	reader := NewReader(tree)
	var projects []Project
	add := func(folder string) {
		program, isPython := reader.ProgramOf(folder)
		if isPython {
			home := reader.Home(program)
			projects = append(projects, Project{Dir: folder, Home: home, Locks: reader.locks(cmp.Or(home, folder))})
		}
	}
	for _, folder := range reader.folders(dir) {
		add(folder)
	}
	for folder := range Upwards(dir) {
		if len(projects) == 0 {
			add(folder)
		}
	}
	if len(projects) > 0 {
		return projects
	}
	// A library, and a program for the Automation API, has no project file.
	for _, home := range reader.Homes(dir) {
		if env, _ := reader.Declared(home); reader.UsesPulumi(env) {
			projects = append(projects, Project{Dir: home, Home: home, Locks: env.Locks})
		}
	}
	return projects
}

// ProgramOf returns the folder of a project's program, which main may put beside or below it.
func (r *Reader) ProgramOf(folder string) (program string, isPython bool) {
	at := slices.IndexFunc(projectNames, func(name string) bool { return r.exists(path.Join(folder, name)) })
	if at < 0 {
		return "", false
	}
	document, err := textfile.ReadYAML(r.tree, path.Join(folder, projectNames[at]))
	if err != nil {
		return "", false
	}
	runtime := document.Get("runtime")
	language, _ := cmp.Or(runtime.Get("name"), runtime).Text()
	main, _ := document.Get("main").Text()
	if path.Ext(main) == ".py" {
		main = path.Dir(main)
	}
	return cmp.Or(inRepository(folder, main), folder), strings.EqualFold(language, "python")
}
