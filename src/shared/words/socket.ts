export const SOCKET_ERRORS = {
  noApp: (dataFolder: string) =>
    `Tender is not running (data folder: ${dataFolder}). Panes and tasks live in the app: start it with "tender open".`,
  denied:
    "Tender's socket cannot be opened from here, as happens inside an agent's sandbox. Run this command outside it.",
  noAnswer: 'Tender did not answer.',
  quit: 'Tender quit before it had answered.',
  earlierCommand: 'This tender command is older than the running app. Run it again, with the tender of that version.',
  earlierApp: 'The running app is older than this version of Tender. Quit it, and start it again.',
  notUnderstood: 'The request was not understood. Is the running app another version of Tender?',
  tooLarge: 'The request is too large.',
}
