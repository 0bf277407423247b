package main

import (
	"fmt"
	"slices"
)

// ratio counts how many of some things meet a condition.
type ratio struct{ hits, total int }

func (r *ratio) count(hit bool) {
	r.total++
	if hit {
		r.hits++
	}
}

func (r ratio) String() string { return fmt.Sprintf("%d of %d", r.hits, r.total) }

// tally is how one tool's alarms compare with what the runtime showed.
type tally struct {
	raising, rejected ratio // statements with an alarm in their culprit
	onlyUncertain     int   // of those found
	brokenPrograms    ratio // with such an alarm
	// The others count alarms where nothing breaks.
	runningPrograms            ratio // with a certain alarm
	falseLines, uncertainLines int
	// mistakes describe each miss and each false certain alarm.
	mistakes []string
}

func (t *tally) add(c *corpus, alarms []alarm) {
	byProgram := map[string][]alarm{}
	for _, a := range alarms {
		byProgram[a.program] = append(byProgram[a.program], a)
	}
	for _, program := range c.programs {
		file := fmt.Sprintf("%s/programs/%s/%s", c.upgrade, program.Name, mainFile)
		result, own := c.onNew[program.Name], byProgram[program.Name]
		found, alarmedFalsely := t.addBreaks(file, result, own), t.addFalseAlarms(file, result, own)
		if result.runs() {
			t.runningPrograms.count(alarmedFalsely)
		} else {
			t.brokenPrograms.count(found)
		}
	}
}

func (t *tally) addBreaks(file string, result outcome, alarms []alarm) (foundAny bool) {
	for _, f := range result.Failures {
		found := slices.ContainsFunc(alarms, func(a alarm) bool { return f.Culprit.contain(a.line) })
		switch f.Kind {
		case blocked:
			continue
		case raises:
			t.raising.count(found)
		case rejected:
			t.rejected.count(found)
		}
		switch {
		case !found:
			t.mistakes = append(t.mistakes, fmt.Sprintf("%s:%d: missed (%s): %s", file, f.Culprit.First, f.Kind, f.Message))
		case !slices.ContainsFunc(alarms, func(a alarm) bool { return a.certain && f.Culprit.contain(a.line) }):
			t.onlyUncertain++
		}
		foundAny = foundAny || found
	}
	return foundAny
}

// addFalseAlarms counts the lines with an alarm whose statement went through.
func (t *tally) addFalseAlarms(file string, result outcome, alarms []alarm) (anyCertain bool) {
	certainOn := map[int]bool{}
	for _, a := range alarms {
		if slices.ContainsFunc(result.Failures, func(f failure) bool { return f.Statement.contain(a.line) }) {
			continue
		}
		if a.certain && !certainOn[a.line] {
			t.mistakes = append(t.mistakes, fmt.Sprintf("%s:%d: false alarm: %s", file, a.line, a.rule))
		}
		certainOn[a.line] = certainOn[a.line] || a.certain
	}
	for _, certain := range certainOn {
		if certain {
			t.falseLines++
		} else {
			t.uncertainLines++
		}
		anyCertain = anyCertain || certain
	}
	return anyCertain
}
