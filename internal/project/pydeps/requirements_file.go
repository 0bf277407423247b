package pydeps

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

var (
	comment = regexp.MustCompile(`(^|\s)#.*$`)
	// option is -r FILE, -rFILE, --requirement FILE or --requirement=FILE at the start of a line.
	option = regexp.MustCompile(`^(-[a-zA-Z]|--[\w-]+)[\s=]*(.*)$`)
	// nextOption ends a requirement or an option's value.
	nextOption = regexp.MustCompile(`\s--?[a-zA-Z]`)
	hashOption = regexp.MustCompile(`--hash[\s=]+(\w+:\w+)`)
	// viaComment is how pip-compile and uv say what needs the package above.
	viaComment = regexp.MustCompile(`^\s*#(?: via\b|  )(.*)$`)
)

// maxRequirementsLines has room for a file of hashes that is as large as a text file may be.
const maxRequirementsLines = 100_000

// requirementsLine is a line with its continuations.
type requirementsLine struct {
	number int
	parts  []string
	// via are the names in the "via" comments that follow it.
	via []string
}

func splitRequirements(physicalLines []string) []requirementsLine {
	var lines []requirementsLine
	continued, inVia := false, false
	for i, physical := range physicalLines {
		remark := comment.FindString(physical)
		code, continues := strings.CutSuffix(strings.TrimSpace(strings.TrimSuffix(physical, remark)), `\`)
		if continued {
			lines[len(lines)-1].parts = append(lines[len(lines)-1].parts, code)
		} else if code != "" || continues {
			lines = append(lines, requirementsLine{number: i + 1, parts: []string{code}})
		}
		continued = continues

		match := viaComment.FindStringSubmatch(remark)
		inVia = match != nil && len(lines) > 0 && (inVia && code == "" || strings.Contains(remark, "# via"))
		if inVia {
			last := &lines[len(lines)-1]
			for name := range strings.SplitSeq(match[1], ",") {
				last.via = append(last.via, pypi.Normalize(name))
			}
		}
	}
	return lines
}

// readRequirements reads a file in pip's format, and those that it includes. Paths of packages
// start at dir, where pip is run. In a constraints file nothing is required.
func (e *reading) readRequirements(name, dir string, isConstraints bool) error {
	if !e.addFile(name, isConstraints) {
		return nil
	}
	file, err := textfile.Read(e.reader.tree, name)
	if err != nil {
		return err
	}
	physicalLines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(file.Text), "\n")
	if len(physicalLines) > maxRequirementsLines {
		return fault.Input("%s has more than %d lines", name, maxRequirementsLines).Hint("if it holds no requirements, give it another name")
	}
	requires := map[string][]string{}
	var found []Dependency
	for _, line := range splitRequirements(physicalLines) {
		dependency, err := e.readLine(strings.TrimSpace(strings.Join(line.parts, " ")), name, dir, isConstraints)
		if err != nil {
			return fault.Input("%s:%d: %w", name, line.number, err)
		}
		if dependency != nil {
			found = append(found, *dependency)
			for _, user := range line.via {
				requires[user] = append(requires[user], dependency.Name)
			}
		}
	}
	for _, dependency := range found {
		dependency.File, dependency.OnlyConstrained = name, isConstraints
		dependency.locked, dependency.requires = len(requires) > 0 && dependency.isFixed(), requires[dependency.Name]
		if err := e.addStatement(dependency); err != nil {
			return err
		}
	}
	return nil
}

// readLine returns nil for a line that has only options.
func (e *reading) readLine(text, file, dir string, isConstraints bool) (*Dependency, error) {
	for strings.HasPrefix(text, "-") {
		match := option.FindStringSubmatch(text)
		if match == nil {
			return nil, fault.Input("this is not an option of pip")
		}
		value, rest := cutAtOption(" " + match[2])
		value, text = strings.Trim(value, `"'`), rest
		switch match[1] {
		case "-e", "--editable":
			return e.readPackage(value, file, dir)
		case "-r", "--requirement", "-c", "--constraint":
			included := inRepository(path.Dir(file), value)
			if included == "" {
				// What it holds is out of sight, but a change of its address can be seen.
				return &Dependency{Name: nameInAddress(value), URL: value}, nil
			}
			if err := e.readRequirements(included, dir, isConstraints || match[1] == "-c" || match[1] == "--constraint"); err != nil {
				return nil, err
			}
		case "-i", "--index-url":
			e.pip.Default = cmp.Or(e.pip.Default, &pypi.Index{URL: value})
		case "--extra-index-url":
			// One more than the limit is enough for a search to be refused.
			if len(e.pip.Extra) <= pypi.MaxIndexes && !slices.Contains(e.pip.Extra, pypi.Index{URL: value}) {
				e.pip.Extra = append(e.pip.Extra, pypi.Index{URL: value})
			}
		case "--no-index":
			e.pip.NoIndex = true
		}
	}
	if text == "" {
		return nil, nil
	}
	return e.readPackage(text, file, dir)
}

func (e *reading) readPackage(text, file, dir string) (*Dependency, error) {
	requirement, options := cutAtOption(text)
	dependency, err := parseRequirement(requirement, dir)
	if err != nil {
		return nil, fault.Input("%w", err).Hint("write it like pulumi-aws==7.0.0, or pulumi-aws>=7,<8")
	}
	if !dependency.FromIndex() && !e.reader.exists(dependency.Path) {
		// A file that several projects include may be meant to be installed from its own folder.
		if beside, _ := parseRequirement(requirement, path.Dir(file)); e.reader.exists(beside.Path) {
			dependency = beside
		}
	}
	for _, match := range hashOption.FindAllStringSubmatch(options, -1) {
		dependency.Hashes = append(dependency.Hashes, match[1])
	}
	return &dependency, nil
}

func cutAtOption(text string) (before, options string) {
	end := len(text)
	if at := nextOption.FindStringIndex(text); at != nil {
		end = at[0]
	}
	return strings.TrimSpace(text[:end]), strings.TrimSpace(text[end:])
}
