package pydeps

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// The limits of one environment.
const (
	maxFiles      = 2000
	maxStatements = 20_000
	// maxVariants bounds the different things that are said of one package, since each is held against every other.
	maxVariants = 100
)

const splitHint = "give its projects dependencies of their own"

// reading gathers what the files of one environment say.
type reading struct {
	env    *Environment
	reader *Reader
	// root is the pyproject.toml in Dir, or nil, and members are its workspace's folders.
	root    *pyproject
	members []string
	// pip and project are the indexes that requirements files and the root name.
	pip, project pypi.Sources
	statements   []Dependency
	// visited has the files read so far, and whether each was read only as constraints.
	visited map[string]bool
}

func (r *Reader) environment(folder string, withLocks bool) (*Environment, error) {
	dir := r.Home(folder)
	if dir == "" {
		return nil, nil
	}
	once, _ := r.environments.LoadOrStore([2]any{dir, withLocks}, sync.OnceValues(func() (*Environment, error) { return r.read(dir, withLocks) }))
	return once.(func() (*Environment, error))()
}

func (r *Reader) read(dir string, withLocks bool) (*Environment, error) {
	e := &reading{env: &Environment{Dir: dir, Locks: r.locks(dir)}, reader: r, visited: map[string]bool{}}
	e.env.Files = slices.Clone(e.env.Locks)
	if err := e.readDeclarations(); err != nil {
		return e.env, err
	}
	for _, lock := range e.env.Locks {
		if withLocks {
			locked, err := readLock(r.tree, lock)
			if err != nil {
				return e.env, err
			}
			e.statements = append(e.statements, locked...)
		}
	}

	e.env.Sources = e.project
	if e.pip.Default != nil || len(e.pip.Extra) > 0 || e.pip.NoIndex || e.project.Installer == "" {
		e.env.Sources = e.pip
		e.env.Sources.Installer, e.env.Sources.Named = pypi.Pip, e.project.Named
	}
	var err error
	if e.env.Dependencies, err = merge(e.statements); err != nil {
		return e.env, err
	}
	for i, dependency := range e.env.Dependencies {
		e.env.Dependencies[i].Sources = e.env.Sources
		e.env.Dependencies[i].Sources.Only = dependency.Sources.Only
	}
	return e.env, nil
}

func (e *reading) readDeclarations() error {
	if err := e.readRoot(); err != nil {
		return err
	}
	for _, dir := range append([]string{e.env.Dir}, e.members...) {
		if dir != e.env.Dir {
			e.statements = append(e.statements, Dependency{Path: dir, File: e.root.file()})
		}
		if err := e.readPyproject(dir, true); err != nil {
			return err
		}
		for _, name := range e.reader.requirementsFiles(dir) {
			if err := e.readRequirements(name, dir, false); err != nil {
				return err
			}
		}
	}
	// A local library brings its own dependencies, so the list grows meanwhile.
	for i := 0; i < len(e.statements); i++ {
		if local := e.statements[i].Path; local != "" {
			e.statements[i].Name = cmp.Or(e.statements[i].Name, e.reader.nameOf(local))
			if err := e.readPyproject(local, false); err != nil {
				return err
			}
		}
	}
	if len(e.env.Files) > maxFiles {
		return fault.Input("the dependencies of %s are in more than %d files", e.env.Dir, maxFiles).Hint(splitHint)
	}
	return e.override()
}

func (e *reading) addStatement(statement Dependency) error {
	if len(e.statements) >= maxStatements {
		return fault.Input("with %s, the environment has more than %d requirements", statement.File, maxStatements).Hint(splitHint)
	}
	e.statements = append(e.statements, statement)
	return nil
}

// readRoot takes the indexes and the workspace from the files in Dir.
func (e *reading) readRoot() (err error) {
	if e.root, err = e.reader.pyproject(e.env.Dir); err != nil {
		e.env.Files = append(e.env.Files, path.Join(e.env.Dir, pyprojectName))
		return err
	}
	switch {
	case e.root != nil && e.root.Tool.Poetry != nil:
		e.project = e.root.Tool.Poetry.sources()
	case e.root != nil && e.root.Tool.UV != nil:
		e.project = e.root.uv().ProjectSources()
	}
	if e.root != nil {
		e.members = e.reader.members(e.root)
	}
	if name := path.Join(e.env.Dir, "uv.toml"); e.reader.exists(name) {
		var indexes pypi.UVIndexes
		e.env.Files = append(e.env.Files, name)
		err = readTOML(e.reader.tree, name, &indexes)
		e.project = indexes.ProjectSources()
	}
	return err
}

// addFile reports whether a file is still to be read. One that gave only constraints is read again as requirements.
func (e *reading) addFile(name string, isConstraints bool) bool {
	wasConstraints, seen := e.visited[name]
	if seen && (!wasConstraints || isConstraints) || len(e.env.Files) > maxFiles {
		return false
	}
	if !seen {
		e.env.Files = append(e.env.Files, name)
	}
	e.visited[name] = isConstraints
	return true
}

// readPyproject reads what the package in dir needs, and with all its extras and groups too.
// What a generated SDK needs is part of that SDK's own report.
func (e *reading) readPyproject(dir string, all bool) error {
	name := path.Join(dir, pyprojectName)
	if !e.reader.exists(name) || dir != e.env.Dir && IsSDKFolder(e.reader.tree, dir) || !e.addFile(name, false) {
		return nil
	}
	project, err := e.reader.pyproject(dir)
	if err != nil {
		return err
	}
	found, err := e.parseAll(project, project.requirements(all))
	if err == nil && project.Tool.Poetry != nil {
		var more []Dependency
		more, err = project.Tool.Poetry.dependencies(dir, all)
		found = append(found, more...)
	}
	if err != nil {
		return fault.Input("%s: %w", name, err)
	}
	for _, dependency := range found {
		dependency.File = name
		if err := e.addStatement(dependency); err != nil {
			return err
		}
	}
	for _, file := range only[string](project.Tool.Setuptools.Dynamic.Dependencies.File) {
		if included := inRepository(dir, file); included != "" {
			if err := e.readRequirements(included, dir, false); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *reading) parseAll(project *pyproject, requirements []string) ([]Dependency, error) {
	var dependencies []Dependency
	for _, text := range requirements {
		dependency, err := parseRequirement(text, project.dir)
		if err != nil {
			// Text with a slash or a colon is a location and has no error, so this holds no password.
			return nil, fault.Input("%.60q: %w", text, err).Hint("write it like pulumi-aws==7.0.0, or pulumi-aws>=7,<8")
		}
		dependency.File = project.file()
		dependencies = append(dependencies, e.withUVSource(dependency, project)...)
	}
	return dependencies, nil
}

// override applies uv's constraints, and its overrides, which replace all else that is said of a package.
func (e *reading) override() error {
	if e.root == nil {
		return nil
	}
	overrides := e.root.uv().OverrideDependencies
	limits, err := e.parseAll(e.root, slices.Concat(overrides, e.root.uv().ConstraintDependencies))
	if err != nil {
		return fault.Input("%s: %w", e.root.file(), err)
	}
	overriding, _ := e.parseAll(e.root, overrides)
	for i, statement := range e.statements {
		if statement.FromIndex() && slices.ContainsFunc(overriding, func(d Dependency) bool { return d.Name == statement.Name }) {
			e.statements[i].Version, e.statements[i].Range = "", ""
		}
	}
	for _, limit := range limits {
		limit.OnlyConstrained = true
		e.statements = append(e.statements, limit)
	}
	return nil
}
