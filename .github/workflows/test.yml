name: Test
on: pull_request
permissions:
  contents: read
concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # On Debian and as root, set-up installs the programs that the tests need.
    container:
      image: node:24-bookworm
      options: --init --ipc=host
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Install a display, and a browser with the libraries that Electron needs too
        run: apt-get update -qq && apt-get install -y -qq xvfb xauth chromium chromium-headless-shell
      - run: npm test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results
          path: test-results
          if-no-files-found: ignore
