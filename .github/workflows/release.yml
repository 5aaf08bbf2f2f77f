# A tag such as v0.2.0 builds the packages, tries them, and publishes them. A manual run only builds and tries.
name: release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable --no-self-update
      - run: python packaging/build dist
      - run: .ci/try-packages dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: |
            dist/*.whl
            dist/pctcheck-[a-z]*.tgz

  # This platform is built last, so that its launcher names the packages of all.
  gather:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: rustup update stable --no-self-update
      - run: packaging/build dist
      - run: .ci/try-packages dist
      - run: npm install --no-save dist/pctcheck-[0-9]*.tgz dist/pctcheck-linux-x64-*.tgz
      - uses: ./
        with:
          arguments: --profile ecma/encodeURIComponent --node 'encodeURIComponent(x)'
      - uses: actions/upload-artifact@v4
        with:
          name: all
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: gather
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: all
          path: dist
      - name: The tag is the packages' version
        run: test -f "dist/pctcheck-${GITHUB_REF_NAME#v}.tgz"
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
      - name: npm, with the launcher last
        run: |
          npm config set "$(npm config get registry | sed 's/^https://'):_authToken" "$NPM_TOKEN"
          for file in dist/pctcheck-[a-z]*.tgz dist/pctcheck-[0-9]*.tgz; do npm publish "./$file"; done
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
      - run: mkdir wheels && cp dist/*.whl wheels
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
