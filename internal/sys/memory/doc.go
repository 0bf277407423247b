// Package memory fits Go's collector to the program's work and to the machine.
package memory
