# shellcheck shell=bash
# The go.mod of the bridge that the sample provider starts on. That bridge is never compiled.
go -C testdata/tools list -m github.com/pulumi/pulumi-terraform-bridge/v3@v3.120.0 >/dev/null
