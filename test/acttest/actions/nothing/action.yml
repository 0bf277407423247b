name: nothing
description: Stands in for an action that installs a tool, which the tests have on PATH already.
runs:
  using: composite
  steps:
    - shell: bash
      run: "true"
