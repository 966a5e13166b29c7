/**
 * The ids of the passages that match a word, grouped by conversation. A conversation is given by its place in the
 * catalog. A common word is in nearly every passage, so this holds two arrays of numbers and no object for each.
 */
export class Postings {
  /** How many conversations have any. */
  readonly conversations: number
  readonly #ids: Float64Array
  /** Those of conversation `n` are from `starts[n]` up to `starts[n + 1]`, in ascending order. */
  readonly #starts: Int32Array

  /** `owners` has the conversation of each of the ascending `ids`, or -1. */
  constructor(ids: number[], owners: Int32Array, catalogSize: number) {
    const ends = new Int32Array(catalogSize + 1)
    for (const owner of owners) if (owner >= 0) ends[owner] = (ends[owner] ?? 0) + 1
    let [total, conversations] = [0, 0]
    for (let at = 0; at <= catalogSize; at++) {
      if (ends[at]) conversations += 1
      ends[at] = total += ends[at] ?? 0
    }
    this.conversations = conversations
    this.#ids = new Float64Array(total)
    // Filling each group from its end leaves `ends` holding the starts.
    for (let at = ids.length - 1; at >= 0; at--) {
      const owner = owners[at] ?? -1
      if (owner >= 0) this.#ids[(ends[owner] = (ends[owner] ?? 0) - 1)] = ids[at] ?? 0
    }
    this.#starts = ends
  }

  count(conversation: number): number {
    return (this.#starts[conversation + 1] ?? 0) - (this.#starts[conversation] ?? 0)
  }

  of(conversation: number): Float64Array {
    return this.#ids.subarray(this.#starts[conversation], this.#starts[conversation + 1])
  }

  includes(conversation: number, id: number): boolean {
    let [low, high] = [this.#starts[conversation] ?? 0, this.#starts[conversation + 1] ?? 0]
    while (low < high) {
      const middle = (low + high) >>> 1
      const found = this.#ids[middle] ?? 0
      if (found === id) return true
      if (found < id) low = middle + 1
      else high = middle
    }
    return false
  }

  /** Whether one passage of the conversation is in all the others too. */
  sharesPassage(conversation: number, others: Postings[]): boolean {
    for (let at = this.#starts[conversation] ?? 0; at < (this.#starts[conversation + 1] ?? 0); at++)
      if (others.every((other) => other.includes(conversation, this.#ids[at] ?? 0))) return true
    return false
  }
}
