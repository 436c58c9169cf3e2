#!/usr/bin/env bash
# check-symbols.sh PROGRAM GLIBC
# Fails unless the program has the verbs code, and starts with nothing but that version of glibc.
set -euo pipefail
export LC_ALL=C
program=$1 glibc=$2

fail() { echo "$program: $*" >&2 && exit 1; }

grep -q rdma_create_event_channel "$program" || fail "has no verbs code"

newest=$(readelf --version-info --wide "$program" | grep -o 'GLIBC_[0-9][0-9.]*' | sort -V | tail -1)
printf '%s\n' "$newest" "GLIBC_$glibc" | sort -VC || fail "needs $newest, which is newer than $glibc"

others=$(readelf --dynamic "$program" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | { grep -vE '^(lib(c|dl|m|pthread|resolv|rt)\.so|ld-linux)' || true; })
[ -z "$others" ] || fail "needs $others to start"

echo "$program has the verbs code, and needs $newest at most"
