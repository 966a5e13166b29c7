import { Fragment, type ReactNode } from 'react'

/** Terms beside their values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  const known = Object.entries(facts).filter(([, value]) => Boolean(value))
  return (
    <dl className="facts">
      {known.map(([term, value]) => (
        <Fragment key={term}>
          <dt className="muted">{term}</dt>
          <dd className="selectable">{value}</dd>
        </Fragment>
      ))}
    </dl>
  )
}
