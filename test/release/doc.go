// Package release holds the tests of what users install: the archives, the image and go install.
package release
