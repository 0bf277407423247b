# shellcheck shell=bash
# The type checkers that the benchmark and tools/score compare `impact` with.
conda_env type-checkers pyright=1.1.408 'nodejs>=20' ty=0.0.28
