#!/bin/sh
# Starts Metamer with Chromium's sandbox on. The sandbox needs unprivileged user namespaces, which Ubuntu 24.04
# restricts through AppArmor, or a set-user-ID helper. With neither, Chromium aborts before any of the app's
# code runs, so this script gives the advice.
executable=${METAMER_EXECUTABLE:-$(dirname "$(readlink -f "$0")")/metamer-bin}
helper=$(dirname "$executable")/chrome-sandbox

if [ -u "$helper" ] || unshare --user --map-root-user true 2>/dev/null; then
  exec "$executable" "$@"
fi

# An AppArmor profile may still allow namespaces for this executable, so only an abort is conclusive.
"$executable" "$@"
status=$?
# 133 is SIGTRAP and 134 is SIGABRT.
if [ $status -eq 133 ] || [ $status -eq 134 ]; then
  advice="Metamer cannot start its sandbox: this system restricts user namespaces.
Install Metamer's .deb package, or run these two commands once:

  sudo chown root \"$helper\"
  sudo chmod 4755 \"$helper\""
  printf '\n%s\n' "$advice" >&2
  [ -t 2 ] || zenity --error --no-markup --no-wrap --title Metamer --text "$advice" 2>/dev/null
fi
exit $status
