# shellcheck shell=bash
# The newest CPython, whose compile and ast the parser is held against.
conda_env cpython 'python=3.14'
