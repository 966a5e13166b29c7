// Draws what an agent or a user wrote. It stays text: no image is loaded, no HTML is parsed, and a link leads nowhere.
// The languages are large, so import this file lazily.
import { LanguageDescription } from '@codemirror/language'
import { languages } from '@codemirror/language-data'
import { compiler, type MarkdownToJSX, RuleType } from 'markdown-to-jsx/react'
import { type ComponentProps, Fragment, memo, type ReactNode, useMemo } from 'react'
import { withPictures } from '../../shared/words/review.ts'
import { useSyntax } from '../changes/use-syntax.ts'
import '../changes/diff.css'
import './markdown.css'

/** A longer text is a pasted log, and is shown as it is. So is one whose quotes or lists are nested without end. */
const MOST_CHARACTERS = 50_000
const ENDLESS_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){30}/m

const OPTIONS: MarkdownToJSX.Options = {
  disableParsingRawHTML: true,
  disableFrontmatter: true,
  disableAutoLink: true,
  forceBlock: true,
  wrapper: Fragment,
  slugify: () => '',
  overrides: {
    a: ({ href, children }: ComponentProps<'a'>) => (
      <>
        {children}
        {href && href !== '#' && href !== String(children) && <span className="muted"> ({href})</span>}
      </>
    ),
    img: ({ alt, src }: ComponentProps<'img'>) => <span className="muted">[Image: {alt || src}]</span>,
    input: ({ checked }: ComponentProps<'input'>) => (checked ? '☑' : '☐'),
  },
  renderRule: (next, node, _, { key }) =>
    node.type === RuleType.codeBlock ? <Code key={key} language={node.lang ?? ''} text={node.text} /> : next(),
}

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const shown = withPictures(text.replaceAll('\r\n', '\n'))
  const isPlain = shown.length > MOST_CHARACTERS || ENDLESS_NESTING.test(shown)
  return <div className="markdown selectable">{isPlain ? <p>{shown}</p> : compiler(shown, OPTIONS)}</div>
})

function Code({ language, text }: { language: string; text: string }): ReactNode {
  const lines = useMemo(() => text.split('\n'), [text])
  const extension = LanguageDescription.matchLanguageName(languages, language, false)?.extensions[0] ?? language
  const syntax = useSyntax(`code.${extension}`, lines)
  const drawn = (line: string, number: number): ReactNode => {
    let end = 0
    const tokens = (syntax?.(number) ?? []).flatMap(({ from, to, className }) => [
      line.slice(end, from),
      <span key={from} className={className}>
        {line.slice(from, (end = to))}
      </span>,
    ])
    return [number > 0 && '\n', ...tokens, line.slice(end)]
  }
  return <pre>{syntax ? lines.map(drawn) : text}</pre>
}
