// What the readers of files share in listing them. The calls block, so this is for a worker thread.
import { type Dirent, lstatSync, readdirSync, statSync } from 'node:fs'
import { codeOf, messageOf } from '../../shared/errors.ts'
import { contentsStamp } from '../storage/contents-stamp.ts'
import type { ListedConversation, Listing, OpenAccount } from './reader.ts'

/** One look at an account's folders, which notes what it could not read. */
export class Lister {
  readonly unreadable: Listing['unreadable'] = []
  readonly #account: OpenAccount

  constructor(account: OpenAccount) {
    this.#account = account
  }

  /** A path in the account, in its host's terms. */
  path(...names: string[]): string {
    return this.#account.host.path.join(this.#account.path, ...names)
  }

  entriesOf(folder: string): Dirent[] {
    return this.attempt(folder, (path) => readdirSync(path, { withFileTypes: true })) ?? []
  }

  /** The names in a folder that may be folders themselves. */
  foldersIn(folder: string): string[] {
    return this.entriesOf(folder).flatMap((entry) => (entry.isDirectory() || entry.isSymbolicLink() ? entry.name : []))
  }

  /** Null if the last of its files, which is the one that grows, is not there. */
  conversation(
    id: string,
    files: string[],
    { name = null, isArchived = false }: Partial<ListedConversation> = {},
  ): ListedConversation | null {
    const stats = this.attempt(files.at(-1) ?? '', (path) => statSync(path, { bigint: true, throwIfNoEntry: false }))
    if (!stats?.isFile()) return null
    const stamp = `${contentsStamp(stats)}:${name ?? ''}`
    return { id, stamp, files, bytes: Number(stats.size), modifiedAt: Number(stats.mtimeMs), isArchived, name }
  }

  /** Of several copies of a conversation, only the latest is listed. */
  listing(found: (ListedConversation | null)[]): Listing {
    const byId = new Map<string, ListedConversation>()
    for (const one of found)
      if (one && one.modifiedAt >= (byId.get(one.id)?.modifiedAt ?? -Infinity)) byId.set(one.id, one)
    return { conversations: [...byId.values()], unreadable: this.unreadable }
  }

  /** Undefined if the path is not there, or cannot be read. */
  attempt<T>(path: string, read: (outsidePath: string) => T): T | undefined {
    const outsidePath = this.#account.host.outsidePath(path)
    try {
      return read(outsidePath)
    } catch (error) {
      if (codeOf(error) === 'ENOTDIR') return undefined
      // A link to a disk that is not connected proves nothing of what is on it.
      if (codeOf(error) !== 'ENOENT' || lstatSync(outsidePath, { throwIfNoEntry: false }))
        this.unreadable.push({ path, cause: messageOf(error) })
      return undefined
    }
  }
}

/** The conversation with this id, or else the only one whose id begins so. Throws if it may be in what could not be read. */
export function conversationIn({ conversations, unreadable }: Listing, id: string): ListedConversation | null {
  const matches = conversations.filter((conversation) => conversation.id.startsWith(id))
  if (matches.length === 0 && unreadable[0]) throw new Error(unreadable[0].cause)
  return matches.find((match) => match.id === id) ?? (matches.length === 1 ? matches[0] : null) ?? null
}
