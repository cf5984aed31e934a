appId: org.metamer.app
productName: Metamer
artifactName: metamer-${version}-${os}-${arch}.${ext}
icon: resources/icons/icon.png
directories:
  output: release
  buildResources: resources/icons
publish: null

# better-sqlite3 ships a build for every platform. All other libraries are bundled into dist/.
npmRebuild: false
files:
  - dist
  - resources/starter
  - resources/icons/icon.png
  - LICENSE
  - '!node_modules/better-sqlite3/{deps,src}'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-*)'
  - '!node_modules/node-addon-api'
asarUnpack: [resources/**]
extraFiles:
  - from: dist/THIRD-PARTY-LICENSES.txt
    to: THIRD-PARTY-LICENSES.txt
electronLanguages: [en-US, en]

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

win:
  target: [nsis, zip]
nsis:
  oneClick: true
  perMachine: false
  allowElevation: false

mac:
  target: [dmg]
  category: public.app-category.education

# scripts/package.ts lists the Linux targets, and scripts/deb.ts builds the deb.
linux:
  category: Science
  synopsis: Classify DNA reads offline
  # Icon themes have no directory for a picture of 1024 pixels.
  icon: resources/icons/icon.svg
  syncDesktopName: true
appImage:
  # The default would put --no-sandbox in the desktop entry.
  executableArgs: []
