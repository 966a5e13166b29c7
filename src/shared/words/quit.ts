export const QUIT_WORDS = {
  indexing: 'If you quit now, Codex cannot start on this home for the next 15 minutes.',
  interrupted: 'Indexing stopped before it had finished, so Tender has not quit. It quits once the index is ready.',
  working: (agents: number): string =>
    agents === 1
      ? 'An agent is working. Quitting ends its turn.'
      : `${agents} agents are working. Quitting ends their turns.`,
  stopDetached: 'Stop the detached processes too',
}
