#!/usr/bin/env bash
# Builds the core for aarch64, and checks under qemu that it plays the very games of this machine's build.
#
#   benchmarks/aarch64.sh path/to/prefix
#
# The prefix holds an aarch64 Python with pgsim's dependencies. It needs aarch64-linux-gnu-gcc, qemu-aarch64,
# and the C that building the core leaves in build/.
set -euo pipefail
cd "$(dirname "$0")/.."
prefix=$1 copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

cp -r pgsim "$copy" && rm "$copy"/pgsim/core/*.so
aarch64-linux-gnu-gcc -shared -fPIC -O3 -fwrapv -ffp-contract=off -w -I. -I"$(echo "$prefix"/include/python3*)" \
  build/pgsim/core/engine.c -o "$copy/pgsim/core/engine.so"

emulated() { (cd "$copy" && PYTHONPATH= qemu-aarch64 -L /usr/aarch64-linux-gnu "$prefix/bin/python" -m pgsim "$@"); }
for path in neon portable; do
  for table in "--games 100" "--games 30 --players 6 --edition deluxe" "--games 30 --players 2 --map korea"; do
    here=$(pgsim bench --strategy expert $table | tail -1)
    there=$(PGSIM_VECTOR_PATH=$path emulated bench --strategy expert $table | tail -1)
    echo "$path, $table: $here here, $there there"
    [ "$here" = "$there" ]
  done
done
