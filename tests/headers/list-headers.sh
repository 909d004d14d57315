#!/bin/sh
# Prints an #include for each public header below a folder, and their count. Not public are those
# that end in -private.h, templates (they lack "#pragma once"), and those that need CUDA's own.
# Stand-ins are for users' programs.
set -eu
cd "$1"
find . -name '*.h' ! -name '*-private.h' ! -path '*/stand-ins/*' -exec grep -l '^#pragma once' {} + | LC_ALL=C sort |
    while read -r header; do
        grep -q '^#include <cuda' "$header" || echo "#include \"${header#./}\""
    done | awk '{ print } END { print "#define HEADER_COUNT " NR }'
