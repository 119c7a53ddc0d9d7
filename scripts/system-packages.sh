#!/usr/bin/env bash
# Installs the Debian packages that the tests need, where they are missing. Arguments add more, as PROGRAM:PACKAGE.
set -euo pipefail

missing=()
for pair in bwrap:bubblewrap rg:ripgrep tmux:tmux openssl:openssl "$@"; do
  command -v "${pair%%:*}" >/dev/null || missing+=("${pair##*:}")
done
((${#missing[@]})) || exit 0

echo "The tests need these packages: ${missing[*]}" >&2
if ! command -v apt-get >/dev/null; then
  echo "Install them with your package manager, then run the tests again." >&2
  exit 1
fi
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
((EUID == 0)) || apt=(sudo "${apt[@]}")
echo "Installing them with: ${apt[*]} install" >&2
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
