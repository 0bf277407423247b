name: save
description: Stands in for actions/cache/save, and only prints the file "built" from the folder.
inputs:
  path: {description: As in actions/cache.}
  key: {description: As in actions/cache.}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FOLDER: "${{ inputs.path }}"}
      run: echo "cache save $(cat "$FOLDER/built" 2>/dev/null)"
