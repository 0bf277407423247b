# shellcheck shell=bash
# A git that knows SHA-256 and reftable defaults, and Git LFS. They stay off PATH, so that
# the other tests use the system's git.
conda_env git git=2.56.0 git-lfs
