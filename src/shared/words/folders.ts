export const FOLDER_WORDS = {
  missing: (path: string) => `The folder ${path} does not exist.`,
  notAnswering: (path: string) => `${path} does not answer. Check the disk or the network share that it is on.`,
  waiting: (path: string) => `Waiting for ${path} to answer.`,
  startsWhenItAnswers: 'Check the disk or the network share that it is on. This pane starts by itself once it answers.',
}
