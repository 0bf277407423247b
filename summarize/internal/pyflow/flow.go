package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// flow tracks assignments through branches and loops.
type flow struct {
	tick int
	// undo holds what the open branches have overwritten.
	undo         []overwritten
	openBranches int
	loops        []*loop
	// ended is set after a return or a raise.
	ended bool
}

type overwritten struct {
	variable *variable
	before   assignment
}

// loop is a loop that the pass is in.
type loop struct {
	node      pysyntax.Node
	startTick int
	// readEarly are the variables that its body reads before it assigns them, and so gets from its last round.
	readEarly []*variable
}

func (f *flow) set(v *variable, values Values) {
	if f.openBranches > 0 {
		f.undo = append(f.undo, overwritten{v, v.now})
	}
	f.tick++
	v.now = assignment{values, f.tick}
}

// either goes through branches of which one runs. Afterwards a variable has the values from all of them.
func (p *pass) either(branches ...func()) {
	type outcome struct {
		values     Values
		branches   int
		lastBranch int
	}
	var changed []*variable
	outcomes, surviving, endedBefore := map[*variable]outcome{}, 0, p.flow.ended
	for i, branch := range branches {
		start := len(p.flow.undo)
		p.flow.openBranches++
		p.flow.ended = false
		branch()
		p.flow.openBranches--
		if !p.flow.ended {
			surviving++
		}
		for _, step := range slices.Backward(p.flow.undo[start:]) {
			v := step.variable
			merged, seen := outcomes[v]
			if !p.flow.ended && (!seen || merged.lastBranch != i) {
				outcomes[v] = outcome{union(merged.values, v.now.values), merged.branches + 1, i}
				if !seen {
					changed = append(changed, v)
				}
			}
			v.now = step.before
		}
		p.flow.undo = p.flow.undo[:start]
	}
	p.flow.ended = endedBefore || surviving == 0
	p.follower.workLeft -= len(changed)
	for _, v := range changed {
		merged := outcomes[v]
		if merged.branches < surviving && v.now.tick != 0 {
			merged.values = union(merged.values, p.load(v))
		}
		p.flow.set(v, merged.values)
	}
}

// perhaps goes through code that may or may not run.
func (p *pass) perhaps(branch func()) { p.either(branch, func() {}) }

// repeat goes through the body of a loop, which may run any number of times.
func (p *pass) repeat(node pysyntax.Node, body func()) {
	p.perhaps(func() {
		p.flow.tick++
		l := &loop{node: node, startTick: p.flow.tick}
		p.flow.loops = append(p.flow.loops, l)
		body()
		p.flow.loops = p.flow.loops[:len(p.flow.loops)-1]
		p.flow.ended = false
		for _, v := range l.readEarly {
			if v.now.tick > l.startTick {
				p.write(once(p, node, v, newCell), v.now.values, node)
			}
		}
	})
}
