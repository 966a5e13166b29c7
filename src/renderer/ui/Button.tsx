import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

type Native = ComponentProps<'button'>

export function Button({ variant, ...rest }: Native & { variant?: 'primary' | 'quiet' | 'danger' }): ReactNode {
  return <button type="button" className={`button ${variant ?? ''}`} {...rest} />
}

export function IconButton({ icon: Icon, label, ...rest }: Native & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...rest}>
      <Icon size={14} />
    </button>
  )
}
