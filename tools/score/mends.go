package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/sdkregen/sdkregen/tools/internal/examples"
)

// mends is what `impact --fix` did to the programs that it edited.
type mends struct {
	edited int
	// mended programs broke, and now run and send the values that they sent before the upgrade.
	mended int
	// harms describe each program that is worse off, or that a second run edited again.
	harms []string
}

func (s settings) addMends(m *mends, c *corpus) error {
	dir := filepath.Join(filepath.Dir(c.dir), "mended")
	if err := writePrograms(dir, c.programs); err != nil {
		return err
	}
	edited, err := s.fix(c, dir, c.programs)
	if err != nil || len(edited) == 0 {
		return err
	}
	editedAgain, fixErr := s.fix(c, dir, edited)
	outcomes, runErr := s.runPrograms(c.new, edited)
	if err := errors.Join(fixErr, runErr); err != nil {
		return err
	}
	harm := func(program examples.Example, how string) {
		m.harms = append(m.harms, fmt.Sprintf("%s/mended/%s/%s: harmed: %s", c.upgrade, program.Name, mainFile, how))
	}
	for _, program := range editedAgain {
		harm(program, "a second run edited it again")
	}
	for _, program := range edited {
		m.edited++
		switch unedited, after := c.onNew[program.Name], outcomes[program.Name]; {
		case len(after.Failures) > len(unedited.Failures):
			harm(program, "more statements fail: "+after.Failures[0].Message)
		case after.runs() && after.Sent != c.onOld[program.Name].Sent && after.Sent != unedited.Sent:
			harm(program, "it sends other values")
		case after.runs() && !unedited.runs():
			m.mended++
		}
	}
	return nil
}

// fix runs `impact --fix` in a folder, and returns those of the programs that now differ.
func (s settings) fix(c *corpus, dir string, programs []examples.Example) ([]examples.Example, error) {
	if _, err := output(dir, s.sdkregen, "impact", c.old.schema, c.new.schema, ".", "--fix"); err != nil {
		return nil, err
	}
	var edited []examples.Example
	for _, program := range programs {
		source, err := os.ReadFile(filepath.Join(dir, program.Name, mainFile))
		if err != nil {
			return nil, err
		}
		if string(source) != program.Source {
			edited = append(edited, examples.Example{Name: program.Name, Source: string(source)})
		}
	}
	return edited, nil
}
