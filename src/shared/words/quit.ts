export const QUIT_WORDS = {
  indexing: 'If you quit now, Codex cannot start on this home for the next 15 minutes.',
  interrupted: 'Indexing stopped before it had finished, so Tender has not quit. It quits once the index is ready.',
  atStake: (count: number): string => `Quitting now ends ${count === 1 ? 'this' : `these ${count}`}:`,
  hung: 'The window does not answer.',
  stopDetached: 'Stop the detached processes too',
  keepRunning: 'closes only the window.',
  whenDone: (awaited: number, total: number): string =>
    awaited === 0
      ? 'quits at once, unless you tick something to wait for.'
      : `closes the window, waits for what is ticked, and then ${awaited < total ? 'ends the rest' : 'quits'}.`,
  wayBack: (platform: string): string =>
    platform === 'darwin'
      ? 'To come back, click Tender in the Dock, or run "tender".'
      : 'To come back, start Tender again, run "tender", or click its tray icon if your desktop has a tray.',
  stillRunning: 'Tender is still running',
  waiting: 'Tender quits when this work is done',
  waitingForIndex: 'Codex has not finished indexing.',
  notAgreed: 'You have not agreed to end that.',
  failed: (cause: string | null): string => `It has failed, so its work is not done.${cause ? ` ${cause}` : ''}`,
  heldUp: 'Tender has not quit, and needs you',
  leftAlone: (countdown: string): string =>
    `The work is done. If you leave the window alone, Tender quits in ${countdown}.`,
}
