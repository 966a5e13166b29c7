#!/bin/bash
# Stands in for wsl.exe, with this system as the distro "Ubuntu-24.04". As in WSL 2, the command leads a session of its
# own, outlives this process, and gets only the standard descriptors, a bare PATH and what WSLENV names.
# Like older releases it ignores WSL_UTF8 and refuses an empty argument. It speaks German.
root=$1
shift
say() { printf '%s\r\n' "$@" | iconv -f UTF-8 -t UTF-16LE; }
fail() { say "$@"; exit 255; }

for argument; do [ "$argument" ] || fail 'Falscher Parameter.'; done
if [ "$*" = '--list --quiet' ]; then say Ubuntu-24.04 docker-desktop Debian; exit; fi
[ "$1 $3 $5" = '--distribution --cd --exec' ] || fail "Ungültiges Befehlszeilenargument: $1"
[ "${2,,}" = ubuntu-24.04 ] || fail 'Es ist keine Distribution mit dem angegebenen Namen vorhanden.' \
  'Fehlercode: Wsl/Service/WSL_E_DISTRO_NOT_FOUND'

variables=(HOME="$root/home" SHELL=/bin/bash PATH=/usr/bin:/bin WSL_DISTRO_NAME=Ubuntu-24.04 WSL_INTEROP="/run/WSL/$$_interop")
for name in ${WSLENV//:/ } "${!TENDER_TEST_@}"; do
  name=${name%/*}
  if [ "${!name}" ]; then variables+=("$name=${!name}"); fi
done
cd "$4" && exec /usr/bin/env -i "${variables[@]}" /usr/bin/setsid --fork --wait "${@:6}" 3>&-
