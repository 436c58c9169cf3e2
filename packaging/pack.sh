#!/usr/bin/env bash
# pack.sh linux|darwin amd64|arm64 VERSION PROGRAM DIRECTORY
# Packs a program with its man pages, completions and recipes: a tarball, and for Linux a .deb and an .rpm.
set -euo pipefail
umask 022

system=$1 program=$(realpath "$4") out=$(mkdir -p "$5" && realpath "$5")
export ARCH=$2 VERSION=${3#v}
cd "$(dirname "$0")/.."
project=$PWD
# With the commit's time in place of the clock's, the same commit gives the same packages.
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
name=nfsrdma-doctor-$VERSION-$system-$ARCH
tree=$work/$name share=$work/$name/share

install -D "$program" "$tree/bin/nfsrdma-doctor"
install -D -m 644 -t "$share/doc/nfsrdma-doctor" LICENSE
cp -r docs "$share/doc/nfsrdma-doctor"
cp README.md CHANGELOG.md "$share/doc/nfsrdma-doctor"
mkdir -p "$share"/{man/man1,bash-completion/completions,zsh/site-functions,fish/vendor_completions.d,nfsrdma-doctor}
cp -r contrib "$share/nfsrdma-doctor"

# The program being packed may not run on this machine.
go build -tags manpages -ldflags="-w -X main.release=$VERSION" -o "$work/describe" ./cmd/nfsrdma-doctor
"$work/describe" manpages "$share/man/man1"
gzip -9n "$share"/man/man1/*.1
"$work/describe" completion bash >"$share/bash-completion/completions/nfsrdma-doctor"
"$work/describe" completion zsh >"$share/zsh/site-functions/_nfsrdma-doctor"
"$work/describe" completion fish >"$share/fish/vendor_completions.d/nfsrdma-doctor.fish"
chmod -R u=rwX,go=rX "$tree"
find "$tree" -exec touch --date="@$SOURCE_DATE_EPOCH" {} +

tar -C "$work" --sort=name --owner=0 --group=0 --numeric-owner -c "$name" | gzip -n >"$out/$name.tar.gz"
if [ "$system" = linux ]; then
	cd "$tree"
	for format in deb rpm; do
		"$project/scripts/nfpm" package --config "$project/packaging/nfpm.yaml" --packager "$format" --target "$out"
	done
fi
