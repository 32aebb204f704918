name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --privileged # The tests make namespaces, for their bare roots
    steps:
      - run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      - name: Check that the tag names this version
        shell: bash
        run: |
          source scripts/common.sh
          if [[ $GITHUB_REF_NAME != "v$(project_version)" ]]; then
            echo "CMakeLists.txt has version $(project_version). Change that, or the tag." && exit 1
          fi
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/test-packages
      - uses: actions/upload-artifact@v4
        with: {name: archives, path: dist, if-no-files-found: error}

  try:
    name: Run the action on the oldest system that the archives serve
    needs: build
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: {name: archives, path: dist}
      - id: archive
        run: echo "path=$(echo dist/*-x86_64.tar.xz)" >> "$GITHUB_OUTPUT"
      - uses: ./
        with:
          archive: ${{ steps.archive.outputs.path }}
          manifests: examples/saxpy/saxpy.toml
          base: HEAD

  publish:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with: {name: archives, path: dist}
      - run: |
          gh release view "$GITHUB_REF_NAME" ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See docs/changelog.md."
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
