// Package memory keeps the process within the address space that it is allowed.
package memory
