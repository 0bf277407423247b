# shellcheck shell=bash
# pip, which installs from the tests' package index and judges our reading of version ranges.
conda_env pip python=3.12 pip=25.2
