/** The processes that Codex leaves running by design, as the list of detached processes describes them. */
export const CODEX_HELPERS = {
  daemon: {
    name: "Codex's daemon",
    ifStopped:
      'Stop cuts off every codex that uses it, in any terminal, and ends their turns. The next codex starts another.',
  },
  updater: {
    name: "Codex's updater",
    ifStopped: 'After Stop, nothing updates the daemon until Codex starts another updater. No turn is ended.',
  },
}
