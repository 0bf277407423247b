name: checkout
description: Stands in for actions/checkout. Like it, it fetches one commit and no tags.
inputs:
  ref: {description: As in actions/checkout.}
  path: {description: As in actions/checkout., default: .}
  token: {description: As in actions/checkout., default: "${{ github.token }}"}
  persist-credentials: {description: As in actions/checkout., default: "true"}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        REF: ${{ inputs.ref || github.ref }}
        TOKEN: ${{ inputs.token }}
        PERSIST: ${{ inputs.persist-credentials }}
      run: |
        git init --quiet "$FOLDER" && cd "$FOLDER"
        git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        header="http.$GITHUB_SERVER_URL/.extraheader"
        git config "$header" "AUTHORIZATION: basic $(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')"
        git fetch --quiet --no-tags --depth 1 origin "$REF"
        if [[ $REF == refs/heads/* ]]; then git checkout --quiet -B "${REF#refs/heads/}" FETCH_HEAD; else git checkout --quiet FETCH_HEAD; fi
        [[ $PERSIST == true ]] || git config --unset "$header"
