/** Servers refuse a longer address. The text of such a link is shown, and is not a link. */
const LONGEST_ADDRESS = 8192

/** What xterm stores in a cell to say which OSC 8 link it belongs to. Zero is none. */
export type LinkId = string | 0

/** xterm's table of OSC 8 links, which its public interface does not give. */
export interface LinkService {
  registerLink(link: { uri: string }): LinkId
  addLineToLink(): void
  getLinkData(id: string): { uri: string }
}

/**
 * Makes a link's address its id, so that the cells hold it and it is freed with them. To know when to free a link,
 * xterm keeps a marker for each and visits all of them at every line that scrolls out, which takes quadratic time.
 */
export function keepLinksInCells(links: LinkService): void {
  links.registerLink = ({ uri }) => (uri.length <= LONGEST_ADDRESS ? uri : 0)
  links.addLineToLink = () => {}
  links.getLinkData = (uri) => ({ uri })
}
