# Builds the archives. The release workflow publishes them: see docs/development.md.
version: 2
project_name: sdkregen

builds:
  - main: ./cmd/sdkregen
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # Without -trimpath, a snapshot shares the cache of an ordinary build.
    flags: ["-trimpath={{ not .IsSnapshot }}"]
    ldflags: ["-s -w -X github.com/sdkregen/sdkregen/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  # action.sh builds the same name, and takes the tar.gz on every system.
  - name_template: "sdkregen_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [tar.gz, zip]
    files: [LICENSE, "README*"]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
