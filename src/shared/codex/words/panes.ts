/** On the cards and banners of a pane that runs Codex. */
export const CODEX_PANE_WORDS = {
  notResumedYet: (home: string): string =>
    `Codex's history index in ${home} is not ready, and Tender is seeing to it. Your conversation is safe. Resume it once the index is ready.`,
  startsWhenDone: 'This pane starts when it is done.',
  resumesWhenDone: 'This pane holds a conversation, and resumes it when that is done.',
  resumeNow: 'Resume this conversation now',
  openCodexNow: 'Open a Codex pane now',
  checkingIndex: 'Asking Codex which history index it uses, and checking that for damage. This pane starts then.',
  checkingHome: 'Codex did not start. Tender is checking its home for the cause.',
  homeRemoved: "This pane's Codex home has been removed from the list.",
  addHomeBack: (path: string) => `Nothing in ${path} was deleted. The pane starts again once that home is back.`,
  homeUnknown: 'Nothing in it was deleted. Add its folder in Codex Homes, and resume the conversation from there.',
  handingBack: 'Bringing the work from the stand-by into the history index. This pane resumes then.',
  runAgain: 'If Codex has given up in the meantime, run it again.',
  notDamaged: 'The database is not damaged, whatever Codex prints.',
  unknownHome: 'Tender has only read this home, and recovers it if you ask.',
  unknownIndex: "This folder holds an index but no history. Add its Codex home to Tender's homes to recover it.",
}
