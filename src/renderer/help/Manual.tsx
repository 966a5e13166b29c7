// The user's manual, docs/*.md, built into the app so that it describes this version and needs no network.
import Markdown from 'markdown-to-jsx/react'
import { type ComponentProps, type MouseEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { act } from '../bridge.ts'
import { ChangedKeys } from './ChangedKeys.tsx'

const TEXTS = import.meta.glob<string>('./*.md', {
  base: '../../../docs',
  query: '?raw',
  import: 'default',
  eager: true,
})

/** These lead the list, in this order. */
const FIRST = [
  'workbench',
  'agents',
  'walking-away',
  'worktrees',
  'merging',
  'review',
  'history',
  'continuing',
  'tasks',
  'recovery',
  'stand-by',
  'troubleshooting',
  'homes',
  'cli',
]

const PAGES = [...new Set([...FIRST.map((name) => `./${name}.md`), ...Object.keys(TEXTS)])].map((path) => {
  const text = TEXTS[path] ?? ''
  return { file: path.slice(2), text, title: /^# (.+)/.exec(text)?.[1]?.replaceAll('`', '') }
})

const OPTIONS = { disableParsingRawHTML: true, overrides: { pre: Scrollable } }

const NAMES_KEYS = /⌘|Ctrl\+Shift/

/** `first` is written as a link in the manual is, such as `install.md#upgrading`. */
export default function Manual({ first = 'workbench.md' }: { first?: string }): ReactNode {
  // An object, so that following the same link again scrolls again.
  const [target, setTarget] = useState({ link: first })
  const [file] = target.link.split('#')
  const text = PAGES.find((page) => page.file === file)?.text ?? ''
  const article = useRef<HTMLElement>(null)
  useEffect(() => {
    const id = target.link.split('#')[1]
    article.current?.querySelector(id ? `#${CSS.escape(id)}` : ':scope > *')?.scrollIntoView()
    // So that the keys scroll the page, and the focus outlives a link that was followed.
    article.current?.focus({ preventScroll: true })
  }, [target])

  const follow = (event: MouseEvent): void => {
    const link = (event.target as Element).closest('a')?.getAttribute('href')
    if (!link) return
    event.preventDefault()
    if (/^https?:/.test(link)) act('app.open-link', { url: link })
    else setTarget({ link: link.startsWith('#') ? file + link : link })
  }
  return (
    <div className="manual" onClick={follow}>
      <nav aria-label="Pages">
        {PAGES.map((page) => (
          <a key={page.file} href={page.file} aria-current={page.file === file && 'page'}>
            {page.title}
          </a>
        ))}
      </nav>
      <article ref={article} className="selectable" tabIndex={0}>
        {NAMES_KEYS.test(text) && <ChangedKeys />}
        <Markdown options={OPTIONS}>{text}</Markdown>
      </article>
    </div>
  )
}

function Scrollable(props: ComponentProps<'pre'>): ReactNode {
  return <pre {...props} tabIndex={0} />
}
