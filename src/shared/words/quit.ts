export const QUIT_WORDS = {
  indexing: 'If you quit now, Codex cannot start on this home for the next 15 minutes.',
  working: (agents: number): string =>
    agents === 1
      ? 'An agent is working. Quitting ends its turn.'
      : `${agents} agents are working. Quitting ends their turns.`,
  stopDetached: 'Stop the detached processes too',
}
