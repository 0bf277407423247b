name: download-artifact
description: Stands in for actions/download-artifact, for one named artifact.
inputs:
  name: {description: As in actions/download-artifact.}
  artifact-ids: {description: One ID.}
  path: {description: As in actions/download-artifact., default: .}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        NAME: ${{ inputs.name || inputs.artifact-ids }}
        FOLDER: ${{ inputs.path }}
      run: mkdir -p "$FOLDER" && cp "$ACTTEST_ARTIFACTS/$NAME"/* "$FOLDER/"
