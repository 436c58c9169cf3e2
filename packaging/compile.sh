#!/usr/bin/env bash
# compile.sh linux|darwin amd64|arm64 VERSION PROGRAM
# Builds the program for a release: for Linux with the verbs code and for an old glibc, for macOS without cgo.
set -euo pipefail
cd "$(dirname "$0")/.."

export GOOS=$1 GOARCH=$2
version=$3 program=$4
glibc=2.28 # that of RHEL 8

build() { go build -trimpath -ldflags="-s -w -X main.release=$version" -o "$program" ./cmd/nfsrdma-doctor; }

if [ "$GOOS" != linux ]; then
	CGO_ENABLED=0 build
	exit
fi

case $GOARCH in
amd64) machine=x86_64 ;;
arm64) machine=aarch64 ;;
*) echo "There is no package for $GOARCH" >&2 && exit 1 ;;
esac

scripts/zig version >/dev/null
CGO_ENABLED=1 CC="'$PWD/scripts/zig' cc -target $machine-linux-gnu.$glibc" CGO_CFLAGS=-O2 build
packaging/check-symbols.sh "$program" "$glibc"
