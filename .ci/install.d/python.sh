# shellcheck shell=bash
# The system's Python, for small scripts in tests and in the benchmark.
apt_program python3 python3
