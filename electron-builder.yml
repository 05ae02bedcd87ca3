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
  target: [dmg]
win:
  target: [nsis]
nsis:
  oneClick: false
