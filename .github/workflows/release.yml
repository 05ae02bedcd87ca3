name: Release
on:
  push:
    tags: ['v*']
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: The tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p "require('./package.json').version")"
      - run: npm run test:quick
      - uses: ./
        with:
          working-directory: resources/demo
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: release-tarball
          path: reins-*.tgz
  installers:
    needs: check
    strategy:
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm run package -- --installers ${{ runner.os == 'Linux' && '--deb' || '' }}
        shell: bash
      - name: Both Mac apps are signed
        if: runner.os == 'macOS'
        run: codesign --verify --deep --strict dist/mac/Reins.app dist/mac-arm64/Reins.app
      - uses: actions/upload-artifact@v4
        with:
          name: release-${{ matrix.os }}
          if-no-files-found: error
          path: |
            dist/reins-*.tar.gz
            dist/reins-*.deb
            dist/reins-*.dmg
            dist/reins-*.exe
  draft:
    needs: installers
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: release-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes reins-*
        env:
          GH_TOKEN: ${{ github.token }}
