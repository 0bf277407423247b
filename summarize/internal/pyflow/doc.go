// Package pyflow follows an SDK's names and objects through a Python program, without running it.
//
// It works out the set of values that each expression can have. In
//
//	def label(oven):
//	    return oven.fuel
//
//	label(bakery.Oven("main", heat=200))
//
// the call gives an [Object] of the resource Oven, which reaches the parameter oven. So the [Trace]
// has a [Call] of Oven with the keyword heat, and a [Read] of its output fuel. It says nothing of
// what changed: pyimpact holds the trace against the differences.
//
// Each module's and each function's body is a unit. Within one, a variable has the values of its
// latest assignments. Values cross between units in cells: parameters, results, attributes and the
// contents of containers. A cell only grows, and when it does, the units that read it are gone
// through again. All calls of a function share its parameters' cells.
package pyflow
