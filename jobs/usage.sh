# shellcheck shell=bash
# Sourced by the other scripts before they do anything: answers -h and --help with their first comment.

for word in "$@"; do
  [[ $word == -h || $word == --help ]] || continue
  sed -n '1d; /^#\( \|$\)/!q; s/^# \?//p' "$0"
  exit 0
done
