name: CI

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

env:
  TENDER_RUNTIME: official

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24, cache: npm }
      - if: runner.os == 'Linux'
        name: Run every check
        # Ubuntu denies user namespaces, which Chromium's sandbox and the test gate both need.
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get update
          sudo apt-get install --yes spin locales lsof sqlite3 fonts-dejavu-core xvfb zsh fish less nsis p7zip-full
          sudo localedef -i de_DE -f UTF-8 de_DE.UTF-8
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
          PATH="$PATH:$(go env GOPATH)/bin" .ci/run
      - if: runner.os != 'Linux'
        run: npm test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: test-results-${{ matrix.os }}
          path: test-results

  installers:
    if: github.ref_type == 'tag'
    needs: test
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 24, cache: npm }
      - run: npm ci
      - name: Build the installers
        shell: bash
        # A secret that is not set arrives as an empty string, which electron-builder would take for a path.
        run: |
          [ -n "$CSC_LINK" ] || unset CSC_LINK CSC_KEY_PASSWORD
          npm run package
        env:
          CSC_LINK: ${{ secrets[format('{0}_CERTIFICATE', runner.os)] }}
          CSC_KEY_PASSWORD: ${{ secrets[format('{0}_CERTIFICATE_PASSWORD', runner.os)] }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ secrets.APPLE_APP_SPECIFIC_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
      - if: runner.os == 'Linux'
        name: Install each, and recover a wedged home with it
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get update
          sudo apt-get install --yes xvfb ./dist/tender-*.deb
          mkdir "$RUNNER_TEMP/tar"
          tar -xzf dist/tender-*.tar.gz -C "$RUNNER_TEMP/tar" --strip-components=1
          (cd "$RUNNER_TEMP" && "$GITHUB_WORKSPACE"/dist/tender-*.AppImage --appimage-extract >/dev/null)
          npm run test:installs -- /usr/bin/tender "$RUNNER_TEMP"/{tar,squashfs-root}/resources/bin/tender
      - if: runner.os == 'macOS'
        name: Install each for this processor, and recover a wedged home with it
        run: |
          arch=$(node --print process.arch)
          hdiutil attach dist/tender-*-"$arch".dmg -nobrowse -mountpoint "$RUNNER_TEMP/dmg"
          ditto "$RUNNER_TEMP/dmg/Tender.app" /Applications/Tender.app
          hdiutil detach "$RUNNER_TEMP/dmg"
          ditto -xk dist/tender-*-"$arch".zip "$RUNNER_TEMP/zip"
          npm run test:installs -- {/Applications,"$RUNNER_TEMP/zip"}/Tender.app/Contents/Resources/bin/tender
      - if: runner.os == 'Windows'
        name: Install the one for this processor, and recover a wedged home with it
        run: |
          Start-Process (Get-Item dist/tender-*-x64.exe) /S -Wait
          tender --version
          if ($LASTEXITCODE -ne 0) { exit 1 }
          npm run test:installs '--' "$env:LOCALAPPDATA\Programs\tender\resources\bin\tender.cmd"
      - uses: actions/upload-artifact@v4
        with:
          name: installers-${{ runner.os }}
          path: |
            dist/tender-*
            !dist/*.blockmap
          if-no-files-found: error

  release:
    needs: installers
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: installers-*, merge-multiple: true }
      - name: Draft the release
        run: |
          sha256sum tender-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes tender-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
