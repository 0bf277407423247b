# shellcheck shell=bash
# A Python formatter, to test that no verdict depends on an SDK's layout.
conda_program ruff ruff=0.16.9
