name: restore
description: Stands in for actions/cache/restore, and only prints the file "built" from the folder.
inputs:
  path: {description: As in actions/cache.}
  key: {description: As in actions/cache.}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FOLDER: "${{ inputs.path }}"}
      run: echo "cache restore $(cat "$FOLDER/built" 2>/dev/null)"
