export const QUIT_WORDS = {
  indexing: 'If you quit now, Codex cannot start on this home for the next 15 minutes.',
  interrupted: 'Indexing stopped before it had finished, so Tender has not quit. It quits once the index is ready.',
  atStake: 'Quitting ends these:',
  hung: 'The window does not answer.',
  stopDetached: 'Stop the detached processes too',
}
