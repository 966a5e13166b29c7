// Fixed bash scripts that read /proc inside a distro. Their input is their arguments.
import { CHILD_ID_VARIABLE } from '../host.ts'

/** The boot id, then each process's status and child id, each ended by a zero byte. */
export const SNAPSHOT = `
read -r boot < /proc/sys/kernel/random/boot_id || exit
printf '%s\\0' "$boot"
for process in /proc/[0-9]*; do
  stat= id=
  read -r -d '' stat < "$process/stat"
  while read -r -d '' entry; do [[ $entry == ${CHILD_ID_VARIABLE}=* ]] && id=$entry; done < "$process/environ"
  if [ "$stat" ]; then printf '%s\\0' "$stat" "$id"; fi
done 2>/dev/null`

/** Takes a signal, then pairs of PID and start. */
export const SIGNAL = `
signal=$1
shift
while (($#)); do
  stat=
  read -r -d '' stat < "/proc/$1/stat"
  fields=(\${stat##*)})
  if [ "$stat" ] && [ "\${fields[19]}" = "$2" ]; then kill -s "$signal" "$1"; fi
  shift 2
done 2>/dev/null`

/** Takes PIDs. The socket tables, then the descriptors of each process after a zero byte. */
export const SOCKETS = `
cat /proc/net/tcp || exit
cat /proc/net/tcp6
for pid; do printf '\\0'; ls -l "/proc/$pid/fd"; done
exit 0`

/** Takes a PID and a marker. The process's arguments, the marker, and its variables. */
export const COMMAND = `
cat "/proc/$1/cmdline"
printf %s "$2"
cat "/proc/$1/environ"
exit 0`

/** Takes a name, and prints nothing where it stands for no executable. */
export const WHICH = `
path=$(type -P -- "$1") && [ -x "$path" ] && printf %s "$path"
exit 0`
