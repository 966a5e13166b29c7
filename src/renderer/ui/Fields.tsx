import { type ComponentProps, type ReactNode, useId } from 'react'

type Labelled<Tag extends 'input' | 'select' | 'textarea'> = ComponentProps<Tag> & { label: string; hint?: string }

export function Field({ label, hint, after, ...input }: Labelled<'input'> & { after?: ReactNode }): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <div className="row">
        <input id={id} aria-describedby={hint && `${id}-hint`} autoComplete="off" {...input} />
        {after}
      </div>
      {hint && (
        <p id={`${id}-hint`} className="muted">
          {hint}
        </p>
      )}
    </div>
  )
}

export function Check({ label, hint, ...input }: Labelled<'input'>): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" {...input} />
      <span>
        {label}
        {hint && <span className="muted"> {hint}</span>}
      </span>
    </label>
  )
}

type SelectProps = Labelled<'select'> & { options: Record<string, string> }

export function Select({ label, options, ...select }: SelectProps): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} {...select}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </div>
  )
}

/** A field of several lines. Ctrl or Cmd with Enter submits its form. */
export function Lines({ label, ...area }: Labelled<'textarea'>): ReactNode {
  const id = useId()
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea
        id={id}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
          if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit()
        }}
        {...area}
      />
    </div>
  )
}
