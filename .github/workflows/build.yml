name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - run: bash .ci/run

  wheel:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: ubuntu-24.04, flags: ""}
          # These runners promise no OpenGL 3.3.
          - {system: windows-2022, flags: --no-window}
          - {system: macos-15, flags: --no-window}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - run: python packaging/make.py wheel ${{ matrix.flags }}
      - if: runner.os == 'Linux'
        uses: actions/upload-artifact@v4
        with: {name: python, path: dist/}

  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    # The bundle needs the C library that it was built on, or a later one. The proof needs to mount /proc.
    container: {image: "python:3.11-bookworm", options: --privileged}
    steps:
      - uses: actions/checkout@v4
      - run: python packaging/make.py linux
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: |
            dist/*.deb
            dist/*.tar.xz
      - uses: actions/upload-artifact@v4
        with: {name: linux-pictures, path: build/pictures/}

  windows-build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      - run: python packaging/make.py windows --build-only
      - uses: actions/upload-artifact@v4
        with: {name: windows, path: dist/*-setup.exe}

  windows:
    needs: windows-build
    runs-on: windows-2022
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - uses: actions/download-artifact@v4
        with: {name: windows, path: dist}
      - run: python packaging/make.py windows --prove-only --no-window

  # Qt's wheels hold no licence text, and neither does macOS.
  gnu-licences:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/upload-artifact@v4
        with: {name: gnu-licences, path: /usr/share/common-licenses/*GPL-3}

  macos:
    needs: gnu-licences
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - uses: actions/download-artifact@v4
        with: {name: gnu-licences, path: build/gnu-licences}
      - run: python packaging/make.py macos --no-window
        env: {GNU_LICENCES: build/gnu-licences}
      - uses: actions/upload-artifact@v4
        with: {name: macos, path: dist/*.dmg}
