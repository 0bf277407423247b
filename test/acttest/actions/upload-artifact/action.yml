name: upload-artifact
description: Stands in for actions/upload-artifact, for one file. An artifact's ID is its name.
inputs:
  name: {description: As in actions/upload-artifact., default: artifact}
  path: {description: The file.}
  if-no-files-found: {description: As in actions/upload-artifact., default: warn}
outputs:
  artifact-id: {description: Empty when there was no file., value: "${{ steps.upload.outputs.id }}"}
runs:
  using: composite
  steps:
    - id: upload
      shell: bash
      env:
        NAME: ${{ inputs.name }}
        FILE: ${{ inputs.path }}
        IF_MISSING: ${{ inputs.if-no-files-found }}
      run: |
        [[ -f $FILE || $IF_MISSING == error ]] || exit 0
        mkdir "$ACTTEST_ARTIFACTS/$NAME"
        cp "$FILE" "$ACTTEST_ARTIFACTS/$NAME/"
        echo "id=$NAME" >>"$GITHUB_OUTPUT"
