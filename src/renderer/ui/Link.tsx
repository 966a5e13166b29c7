import type { ReactNode } from 'react'
import { act } from '../bridge.ts'

const URL_IN_TEXT = /(https?:\/\/[^\s"'<>]*[^\s"'<>.,;:!?)\]])/

/** Opens in the browser. The window itself cannot navigate. */
export function Link({ url }: { url: string }): ReactNode {
  return (
    <a href={url} onClick={(event) => (event.preventDefault(), act('app.open-link', { url }))}>
      {url}
    </a>
  )
}

export function withLinks(text: string): ReactNode {
  return text.split(URL_IN_TEXT).map((part, at) => (at % 2 === 1 ? <Link key={at} url={part} /> : part))
}
