# Many repositories: each one that has work gets a machine and a token of its own.
# It needs a GitHub App, with its client id in the variable SDKREGEN_APP_ID and its private key in
# the secret SDKREGEN_APP_KEY. docs/security.md says what a repository's code can reach.
name: sdkregen fleet

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions: {}

concurrency: sdkregen-fleet

defaults:
  run:
    shell: bash # so that a pipe keeps sdkregen's exit code

jobs:
  find:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.find.outputs.matrix }}
    steps:
      - uses: sdkregen/sdkregen@v1
        with:
          mode: setup
      # This format runs no code. --allow-code lets it ask the registries that the repositories name.
      - id: find
        run: sdkregen fleet --installations --allow-code --format matrix | sed 's/^/matrix=/' >> "$GITHUB_OUTPUT"
        env:
          SDKREGEN_APP_ID: ${{ vars.SDKREGEN_APP_ID }}
          SDKREGEN_APP_KEY: ${{ secrets.SDKREGEN_APP_KEY }}

  upgrade:
    name: ${{ matrix.repositories }}
    needs: find
    # GitHub refuses an empty matrix. One repository that could not be read does not stop the others.
    if: ${{ !cancelled() && contains(needs.find.outputs.matrix, 'repositories') }}
    strategy:
      fail-fast: false
      # The jobs of one owner share a rate limit.
      max-parallel: 8
      matrix: ${{ fromJSON(needs.find.outputs.matrix) }}
    runs-on: ubuntu-latest
    steps:
      # Install here what the repositories' upgrades need: Go, mise, uv, Poetry.
      - uses: sdkregen/sdkregen@v1
        with:
          mode: setup
      - uses: actions/create-github-app-token@v3.1.1
        id: app
        with:
          client-id: ${{ vars.SDKREGEN_APP_ID }}
          private-key: ${{ secrets.SDKREGEN_APP_KEY }}
          owner: ${{ matrix.owner }}
          repositories: ${{ matrix.names }}
      - run: sdkregen fleet --allow-code "$REPOSITORIES"
        env:
          REPOSITORIES: ${{ matrix.repositories }}
          GITHUB_TOKEN: ${{ steps.app.outputs.token }}

  # GitHub switches a schedule off after 60 days without activity. Enabling it restarts the count.
  keep-alive:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    permissions:
      actions: write
    steps:
      - run: |
          file=$(basename "${GITHUB_WORKFLOW_REF%%@*}")
          echo "Authorization: Bearer $TOKEN" | curl --fail --silent --show-error --retry 3 --request PUT --header @- \
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/workflows/$file/enable"
        env:
          TOKEN: ${{ github.token }}
