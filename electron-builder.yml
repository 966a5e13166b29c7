appId: app.tender.desktop
productName: Tender
artifactName: tender-${version}-${os}-${arch}.${ext}
directories:
  buildResources: packaging
publish: null

# Everything but the native modules is bundled into out/. Two ship binaries for every system, and koffi is for Windows.
# Each system has a whole list of files, since the `platform` macro is that of the machine that builds.
npmRebuild: false
asarUnpack:
  - node_modules/{better-sqlite3,node-pty}/**
extraResources:
  - from: packaging/bin
    to: bin

electronFuses:
  # The guardian and the `tender` command run the app's executable as Node.
  runAsNode: true
  # Turned off, this deletes NODE_EXTRA_CA_CERTS, which agents behind a company's proxy need. It would guard nothing
  # while `runAsNode` is on.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  resetAdHocDarwinSignature: true

# Signed when CSC_LINK is set, and notarised when APPLE_ID is too: see docs/dev/packaging.md.
mac:
  files:
    - package.json
    - out/**
    - &sources '!node_modules/{better-sqlite3,node-pty}/{deps,src,scripts,third_party,typings,node_modules}/**'
    - &headers '!node_modules/node-addon-api/**'
    - &debugging '!node_modules/**/*.{pdb,map,test.js}'
    - &windowsOnly '!node_modules/{koffi,@koromix}{,/**}'
    - '!node_modules/*/prebuilds/!(darwin-${arch}|darwin-${arch}.node){,/**}'
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: packaging/entitlements.mac.plist
  entitlementsInherit: packaging/entitlements.mac.plist
  extendInfo:
    NSAppleEventsUsageDescription: A program in a Tender pane wants to control another app.
    NSLocalNetworkUsageDescription: A program in a Tender pane wants to reach a device on your local network.
    NSMicrophoneUsageDescription: A program in a Tender pane wants to use the microphone.
  target:
    - { target: dmg, arch: [arm64, x64] }
    - { target: zip, arch: [arm64, x64] }

win:
  files:
    - package.json
    - out/**
    - *sources
    - *headers
    - *debugging
    # scripts/package-koffi.ts adds the binary.
    - '!node_modules/{@koromix,koffi/doc,koffi/lib,koffi/vendor}{,/**}'
    - '!node_modules/*/prebuilds/!(win32-${arch}|win32-${arch}.node){,/**}'
  target:
    - { target: nsis, arch: [x64, arm64] }
nsis:
  buildUniversalInstaller: false
  include: packaging/windows/installer.nsh

linux:
  files:
    - package.json
    - out/**
    - *sources
    - *headers
    - *debugging
    - *windowsOnly
    - '!node_modules/*/prebuilds/!(linux-${arch}|linux-${arch}.node){,/**}'
  # `tender` is the command line.
  executableName: tender-desktop
  category: Development
  syncDesktopName: true
  synopsis: Terminal panes for coding agents
  target: [AppImage, tar.gz]
appImage:
  # The default is --no-sandbox.
  executableArgs: []
afterPack: scripts/package-koffi.ts
afterAllArtifactBuild: scripts/package-deb.ts
