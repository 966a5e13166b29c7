import emojiLicence from '@fontsource/noto-emoji/LICENSE?raw'
import mathLicence from '@fontsource/noto-sans-math/LICENSE?raw'
import symbols2Licence from '@fontsource/noto-sans-symbols-2/LICENSE?raw'
import symbolsLicence from '@fontsource/noto-sans-symbols/LICENSE?raw'
import { lazy, type ReactNode, Suspense, useEffect, useState } from 'react'
import { act, call, showError } from '../bridge.ts'
import { closeDialog, openDialog } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Facts } from '../ui/Facts.tsx'
import './help.css'

const Manual = lazy(() => import('./Manual.tsx'))

export function ManualDialog({ page }: { page?: string }): ReactNode {
  return (
    <Dialog title="Manual" wide>
      <Suspense fallback={<p className="muted">Opening the manual…</p>}>
        <Manual first={page} />
      </Suspense>
    </Dialog>
  )
}

export function AboutDialog(): ReactNode {
  const [versions, setVersions] = useState<Record<string, string>>({})
  useEffect(() => void call('app.versions', undefined).then(setVersions, showError), [])
  return (
    <Dialog title="About Tender">
      <Facts facts={versions} />
      <p className="muted">Tender is under the MIT licence. It does not look for updates.</p>
      <details>
        <summary className="muted">Its symbols and emoji are Noto's, under the SIL Open Font License.</summary>
        <pre className="diagnostics selectable" tabIndex={0}>
          {[symbolsLicence, symbols2Licence, mathLicence, emojiLicence].join('\n\n')}
        </pre>
      </details>
      <div className="dialog-actions row">
        <Button onClick={() => openDialog({ kind: 'manual', page: 'install.md#upgrading' })}>How to upgrade</Button>
        <Button variant="primary" data-autofocus onClick={closeDialog}>
          Done
        </Button>
      </div>
    </Dialog>
  )
}

/** Copies the diagnostics, and gives them. */
export async function copyDiagnostics(): Promise<string> {
  const text = await call('app.diagnostics', undefined)
  await call('app.copy', { text })
  return text
}

export function ReportDialog(): ReactNode {
  const [copied, setCopied] = useState<string | null>(null)
  useEffect(() => void copyDiagnostics().then(setCopied, showError), [])
  return (
    <Dialog title="Report a problem" wide>
      <p role="status">
        {copied === null
          ? 'Gathering the diagnostics…'
          : 'These diagnostics are on the clipboard. Paste them into your report, and say what you did and what you expected.'}
      </p>
      <pre className="diagnostics selectable" tabIndex={0}>
        {copied}
      </pre>
      <p className="muted">They hold no conversation, command or credential. Tender sends nothing anywhere.</p>
      <div className="dialog-actions row">
        <Button onClick={() => act('app.show-log', undefined)}>Show log file</Button>
        <Button variant="primary" data-autofocus onClick={closeDialog}>
          Done
        </Button>
      </div>
    </Dialog>
  )
}
