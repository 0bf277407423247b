# shellcheck shell=bash
# Pulumi's real Python runtime, on which tests import SDKs and run programs. First, what it imports.
conda_env pulumi-runtime 'python=3.12' grpcio protobuf dill semver pyyaml packaging typing_extensions \
  opentelemetry-api opentelemetry-sdk

# A copy in that environment lets its Python, and type checkers, import pulumi with no settings.
sdk=github.com/pulumi/pulumi/sdk/v3
go mod download "$sdk"
runtime="$(go list -m -f '{{.Dir}}' "$sdk")/python/lib/pulumi"
packages="$SDKREGEN_TOOLS/conda/pulumi-runtime/lib/python3.12/site-packages"
if ! diff -rq -x __pycache__ "$runtime" "$packages/pulumi" >/dev/null 2>&1; then
  rm -rf "$packages/pulumi"
  cp -R "$runtime" "$packages/pulumi"
  chmod -R u+w "$packages/pulumi"
fi
