# shellcheck shell=bash
conda_program mypy 'mypy>=1.18'
