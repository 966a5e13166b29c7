const howToAnswer = (paneId: string): string =>
  `"tender pane read ${paneId}" shows it, and "tender pane key ${paneId} KEY" answers it.`

/** Why words were not sent to a pane. */
export const TYPING_REFUSALS = {
  atDialog: (paneId: string, question: string | null): string =>
    `Nothing was typed. The pane's agent is showing a dialog${question ? ` (${question})` : ''}, and Enter would answer that. ${howToAnswer(paneId)}`,
  optionsMissing: (paneId: string, cause: string): string =>
    `Nothing was typed. The pane's agent cannot start again with all that it was given, and may then have fewer limits.\n${cause}\n"tender pane key ${paneId} y" starts it anyway.`,
  dialogCame: (paneId: string): string =>
    `The text was pasted, but Enter was not pressed, because the pane's agent has opened a dialog meanwhile. ${howToAnswer(paneId)}`,
  notTaken: (paneId: string): string =>
    `Enter was not pressed, because the pane's agent is not at its prompt and did not show the text. It may be at a dialog. ${howToAnswer(paneId)}`,
}
