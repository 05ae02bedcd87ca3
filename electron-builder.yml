appId: dev.reins.studio
icon: resources/icon.png
directories:
  output: dist
# better-sqlite3 ships N-API prebuilds, which load in Node and Electron alike.
npmRebuild: false
# The demo's server, SQLite's addon and Playwright's helpers must be real files.
asar: false
files:
  - out
  - native/{android,ios}/**
  - resources
  - package.json
  - '!out/main/.sources'
  - '!resources/bin'
  - '!resources/demo/{runs,.reins}'
extraResources:
  - from: resources/bin
    to: bin
artifactName: reins-${version}-${os}-${arch}.${ext}
publish: null
linux:
  executableName: reins
  category: Development
  # An AppImage has no lasting path for the command line to be linked to.
  target: [tar.gz]
mac:
  category: public.app-category.developer-tools
  # With no signature at all, macOS calls the app damaged. This one is ad hoc.
  identity: '-'
  # Only notarization needs it, and that needs a certificate.
  hardenedRuntime: false
  target:
    - target: dmg
      arch: [arm64, x64]
win:
  target: [nsis]
nsis:
  oneClick: false
