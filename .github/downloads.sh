#!/usr/bin/env bash
# Builds what the site offers for download, into docs/downloads. Needs pip install -e ".[dev]".
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

rm -rf docs/downloads
python -m build --wheel --outdir docs/downloads
for profile in standard rustyml sklearn accord opencv; do
  meanshift-spec export "$scratch/fixtures-$profile" --profile "$profile"
  python -m zipfile --create "docs/downloads/fixtures-$profile.zip" "$scratch/fixtures-$profile"
done
