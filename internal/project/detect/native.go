package detect

import (
	"errors"
	"path"
	"slices"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/native"
)

// WithNative is Packages for the commands that need no upstream. It adds the native providers.
func WithNative(search project.Search) ([]project.Package, error) {
	packages, err := Packages(search)
	search.Dir = path.Clean(search.Dir)
	providers, nativeErr := native.Find(search, func(sdk string) bool {
		return slices.ContainsFunc(packages, func(pkg project.Package) bool { return pkg.SDK == sdk })
	})
	if errors.Is(err, ErrNoPackage) && (len(providers) > 0 || nativeErr != nil) {
		err = nil
	}
	return append(packages, providers...), errors.Join(err, nativeErr)
}
