//go:build !linux

package memory

// HeedAddressLimit does nothing, as only Linux enforces such a limit.
func HeedAddressLimit(func(error)) {}
