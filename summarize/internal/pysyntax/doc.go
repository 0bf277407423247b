// Package pysyntax reads Python, up to version 3.14, into a tree with positions, or gives the first
// error. It also refuses what only CPython's compiler does, such as a repeated parameter.
//
// The nodes have the names and the positions of CPython's ast module. As there, the span of an
// expression leaves out the parentheses around it, unless they make it a tuple or a generator, and
// the span of a definition leaves out its decorators.
//
// It accepts a few rare things that CPython refuses, such as an unknown name in a \N{...} escape, or
// more than 21 loops inside each other. An [Error] for a source past its own limits is marked Unsupported.
//
// [Parse] returns the whole tree. [Check] holds one top-level statement at a time, for large files.
package pysyntax
