export const storedFileWords = {
  setAside: (cause: string, path: string): string => `${cause}\nTender started without it, and kept it as ${path}.`,
  leftAlone: (cause: string): string =>
    `${cause}. Tender leaves the file as it is, so changes to it in this run are not saved.`,
  notSaved: (cause: string): string => `Tender could not save its state, and tries again at the next change. ${cause}`,
}
