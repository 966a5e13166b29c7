// Every adapter's reader, without the rest of the adapter, for the workers and the command. The app has `Agents.readers`.
// The build finds them by name, so plain Node cannot import this file.
import type { ConversationReader } from '../conversations/reader.ts'

declare global {
  interface ImportMeta {
    glob<T>(pattern: string, options: { eager: true }): Record<string, T>
  }
}

const modules = import.meta.glob<Record<string, ConversationReader>>('../agents/*/*-reader.ts', { eager: true })

/** Each `agents/NAME/NAME-reader.ts` exports its reader, and nothing else. */
export const READERS: ConversationReader[] = Object.values(modules).flatMap((exports) => Object.values(exports))
