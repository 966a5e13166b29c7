appId: app.tender.desktop
productName: Tender
artifactName: tender-${version}-${os}-${arch}.${ext}
directories:
  buildResources: packaging
publish: null

# Everything but the two native modules is bundled into out/, and they ship binaries for every system.
npmRebuild: false
files:
  - package.json
  - out/**
  - '!node_modules/{better-sqlite3,node-pty}/{deps,src,scripts,third_party,typings,node_modules}/**'
  - '!node_modules/node-addon-api/**'
  - '!node_modules/**/*.{pdb,map,test.js}'
  - '!node_modules/*/prebuilds/!(${platform}-${arch}|${platform}-${arch}.node){,/**}'
asarUnpack:
  - node_modules/{better-sqlite3,node-pty}/**
extraResources:
  - from: packaging/bin
    to: bin

electronFuses:
  # The guardian and the `tender` command run the app's executable as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  resetAdHocDarwinSignature: true

# Signed when CSC_LINK is set, and notarised when APPLE_ID is too: see docs/install.md.
mac:
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: packaging/entitlements.mac.plist
  entitlementsInherit: packaging/entitlements.mac.plist
  extendInfo:
    NSAppleEventsUsageDescription: A program in a Tender pane wants to control another app.
    NSMicrophoneUsageDescription: A program in a Tender pane wants to use the microphone.
  target:
    - { target: dmg, arch: [arm64, x64] }
    - { target: zip, arch: [arm64, x64] }

win:
  target:
    - { target: nsis, arch: [x64, arm64] }
nsis:
  include: packaging/windows/installer.nsh

linux:
  # `tender` is the command line.
  executableName: tender-desktop
  category: Development
  maintainer: The Tender contributors
  synopsis: Terminal panes for coding agents
  target: [AppImage, deb, tar.gz]
deb:
  fpm:
    - packaging/linux/tender=/usr/bin/tender
