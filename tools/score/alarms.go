package main

import (
	"encoding/json"
	"errors"
	"path"
	"path/filepath"

	"github.com/sdkregen/sdkregen/summarize"
	"github.com/sdkregen/sdkregen/tools/internal/typecheck"
)

// alarm is a line that a tool says the upgrade breaks.
type alarm struct {
	program string
	line    int
	certain bool
	rule    string
}

var typeCheckers = map[string]typecheck.Checker{"pyright": typecheck.Pyright, "ty": typecheck.Ty}

func (s settings) alarmsOf(tool string, c *corpus) ([]alarm, error) {
	if tool == "sdkregen" {
		return s.impactAlarms(c)
	}
	check := func(r release) ([]typecheck.Diagnostic, error) {
		return cached(s, func() ([]typecheck.Diagnostic, error) { return typeCheckers[tool](c.dir, r.sdk) }, tool, filepath.Base(r.sdk), c.programs)
	}
	before, oldErr := check(c.old)
	after, newErr := check(c.new)
	known := map[typecheck.Diagnostic]bool{}
	for _, diagnostic := range before {
		known[diagnostic] = true
	}
	var alarms []alarm
	for _, diagnostic := range after {
		if !known[diagnostic] {
			alarms = append(alarms, alarm{program: path.Dir(diagnostic.File), line: diagnostic.Line, certain: true, rule: diagnostic.Rule})
		}
	}
	return alarms, errors.Join(oldErr, newErr)
}

// impactAlarms returns the uses of breaking changes.
func (s settings) impactAlarms(c *corpus) ([]alarm, error) {
	text, err := output(c.dir, s.sdkregen, "impact", c.old.schema, c.new.schema, ".", "--format", "json")
	if err != nil {
		return nil, err
	}
	var report struct {
		Changes []struct {
			Rule  string
			Level summarize.Level
			Uses  []summarize.Use
		}
	}
	if err := json.Unmarshal(text, &report); err != nil {
		return nil, err
	}
	var alarms []alarm
	for _, change := range report.Changes {
		for _, use := range change.Uses {
			if change.Level == summarize.LevelBreaking {
				alarms = append(alarms, alarm{program: path.Dir(use.File), line: use.Line, certain: use.Certain, rule: change.Rule})
			}
		}
	}
	return alarms, nil
}
