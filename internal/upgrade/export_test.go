package upgrade

import (
	"math"
	"testing"
)

// AssumeEnoughMemory lets two plugins run side by side on any machine, until the test ends.
func AssumeEnoughMemory(t *testing.T) {
	usual := sideBySideMemory
	sideBySideMemory = math.MinInt64
	t.Cleanup(func() { sideBySideMemory = usual })
}
