# shellcheck shell=bash
# What Pulumi's Python runtime imports. The runtime itself comes with the Go module pulumi/sdk/v3.
conda_env pulumi-runtime 'python=3.12' grpcio protobuf dill semver pyyaml packaging typing_extensions \
  opentelemetry-api opentelemetry-sdk
