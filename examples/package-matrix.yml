# One repository with many packages: each package that is behind gets a job of its own.
# It is for packages that only download a schema. Where an upgrade runs commands or a provider's
# plugin, use the two jobs that `sdkregen init` writes, which keep that code from a token that can write.
name: sdkregen

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions: {}

concurrency: sdkregen

jobs:
  find:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    outputs:
      matrix: ${{ steps.check.outputs.matrix }}
      pending: ${{ steps.check.outputs.pending }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: sdkregen/sdkregen@v1
        id: check
        with:
          mode: check

  upgrade:
    name: ${{ matrix.package }}
    needs: find
    # GitHub refuses an empty matrix. One package that could not be checked does not stop the others.
    if: ${{ !cancelled() && needs.find.outputs.pending == 'true' }}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.find.outputs.matrix) }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      issues: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: sdkregen/sdkregen@v1
        with:
          package: ${{ matrix.package }}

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
