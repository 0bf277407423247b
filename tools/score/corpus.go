package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/sdkregen/sdkregen/tools/internal/examples"
)

// release is a provider's schema, and the SDK that was generated from it.
type release struct{ schema, sdk string }

// corpus is the examples of an upgrade that run on its old release, and what becomes of them on the new.
type corpus struct {
	upgrade  upgrade
	old, new release
	dir      string // has a Pulumi project for each program
	programs []examples.Example
	onOld    map[string]outcome // by the program's name
	onNew    map[string]outcome
}

const mainFile = "__main__.py"

func (s settings) prepareRelease(u upgrade, version string) (release, error) {
	schema, err := s.schemaFile(u, version)
	if err != nil {
		return release{}, err
	}
	r := release{schema: schema, sdk: filepath.Join(s.work, "sdks", u.provider+"-"+version)}
	if _, err := os.Stat(r.sdk); err == nil {
		return r, nil
	}
	_, err = output("", s.sdkregen, "generate", schema, "--version", version, "--out", r.sdk)
	return r, err
}

func (s settings) prepareCorpus(u upgrade) (*corpus, error) {
	old, oldErr := s.prepareRelease(u, u.from)
	current, newErr := s.prepareRelease(u, u.to)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	c := &corpus{upgrade: u, old: old, new: current, dir: filepath.Join(s.work, u.String(), "programs")}
	schema, err := os.ReadFile(old.schema)
	if err != nil {
		return nil, err
	}
	c.programs, err = examples.In(schema)
	if err != nil {
		return nil, err
	}
	c.onOld, err = s.runPrograms(old, c.programs)
	if err != nil {
		return nil, err
	}
	// Many examples name variables or other providers that they do not bring.
	c.programs = slices.DeleteFunc(c.programs, func(program examples.Example) bool { return !c.onOld[program.Name].runs() })
	if len(c.programs) == 0 {
		return nil, fmt.Errorf("none of its %d examples runs on the old SDK", len(c.onOld))
	}
	c.onNew, err = s.runPrograms(current, c.programs)
	return c, errors.Join(err, writePrograms(c.dir, c.programs))
}

// writePrograms replaces a folder's content with a Pulumi project for each program.
func writePrograms(dir string, programs []examples.Example) error {
	err := os.RemoveAll(dir)
	for _, program := range programs {
		err = errors.Join(err,
			writeFile(filepath.Join(dir, program.Name, mainFile), []byte(program.Source)),
			writeFile(filepath.Join(dir, program.Name, "Pulumi.yaml"), []byte("name: example\nruntime: python\n")))
	}
	return err
}
