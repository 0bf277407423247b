name: Release

# A release starts by hand, not from a tag, because the tagged commit has to hold the archives' checksums.
on:
  workflow_dispatch:
    inputs:
      version:
        description: The version, such as 1.2.3 or 1.3.0-rc.1
        required: true

concurrency: release

permissions:
  contents: read

env:
  VERSION: ${{ inputs.version }}

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  archives:
    needs: checks
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
      attestations: write
      artifact-metadata: write
    outputs:
      image-tags: ${{ steps.publish.outputs.image-tags }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
      - name: Tag the source, on this runner only
        run: |
          if [[ ! $VERSION =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.]+)?$ ]]; then
            echo "::error::Write the version like 1.2.3 or 1.3.0-rc.1, without a v."
            exit 1
          fi
          git tag "v$VERSION"
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version-file: go.mod
          cache: false
      - uses: goreleaser/goreleaser-action@f06c13b6b1a9625abc9e6e439d9c05a8f2190e94 # v7.2.3
        with:
          version: v2.11.2
          args: release --clean --timeout 90m
        env:
          GORELEASER_CURRENT_TAG: v${{ inputs.version }}
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-checksums: dist/checksums.txt
      - id: publish
        name: Commit the checksums, tag and publish
        run: .ci/publish-release.sh "$VERSION"
        env:
          GH_TOKEN: ${{ github.token }}

  image:
    needs: archives
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
      id-token: write
      attestations: write
      artifact-metadata: write
    steps:
      # A registry takes only lower case, and an owner's name may have capitals.
      - name: Name the image
        run: echo "IMAGE=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: docker/setup-qemu-action@96fe6ef7f33517b61c61be40b68a1882f3264fb8 # v4.2.0
      - uses: docker/setup-buildx-action@37fe631027851001ddb9b187196cc803df7f5f0e # v4.3.0
      - uses: docker/login-action@dbcb813823bdd20940b903addbd779551569679f # v4.6.0
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - id: push
        name: Build and push
        run: |
          flags=()
          for tag in $TAGS; do flags+=(--tag "$IMAGE:$tag"); done
          docker buildx build --platform linux/amd64,linux/arm64 --build-arg "VERSION=$VERSION" "${flags[@]}" \
            --push --metadata-file "$RUNNER_TEMP/image.json" .
          echo "digest=$(jq -r '."containerimage.digest"' "$RUNNER_TEMP/image.json")" >>"$GITHUB_OUTPUT"
        env:
          TAGS: ${{ needs.archives.outputs.image-tags }}
      - uses: actions/attest@1e69f48acb82d1966a394da916b4c1698aa569d6 # v4.2.2
        with:
          subject-name: ${{ env.IMAGE }}
          subject-digest: ${{ steps.push.outputs.digest }}
          push-to-registry: true
