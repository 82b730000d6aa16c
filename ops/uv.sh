#!/bin/sh
# Runs the checkout's uv with the package index and certificates that pip would use.
set -eu
tools=$(dirname "$0")/../.venv/bin

# uv does not read pip's settings.
mirror=$("$tools/pip" config list | sed -n "s/^[^=]*\.index-url='\(.*\)'$/\1/p" | head -n 1)
[ -z "$mirror" ] || export UV_DEFAULT_INDEX="${UV_DEFAULT_INDEX:-$mirror}"

exec "$tools/uv" --quiet --system-certs "$@"
