import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { flushSync } from 'react-dom'
import { agentCommand, agentNamed, agentsAmong } from '../../shared/agent-commands.ts'
import { joinCommandLine, splitCommandLine } from '../../shared/command-line.ts'
import { commandNamed, keyMapOf } from '../../shared/keys/key-map.ts'
import { FONT_SIZES } from '../../shared/limits.ts'
import type { Settings } from '../../shared/settings.ts'
import { call } from '../bridge.ts'
import { useApp } from '../store.ts'
import { Button } from '../ui/Button.tsx'
import { FormDialog } from '../ui/Dialog.tsx'
import { Check, Field, Select } from '../ui/Fields.tsx'
import { ColourFields } from './ColourFields.tsx'
import { KeyFields } from './KeyFields.tsx'
import { ProfileFields, typedProfile } from './ProfileFields.tsx'
import './settings.css'

const SECTIONS = ['General', 'Keys', 'Colours'] as const

export function SettingsDialog({ section: first }: { section?: 'Keys' }): ReactNode {
  const [{ settings, platform }] = useState(useApp.getState)
  const offers = useApp((state) => state.offers)
  const [section, setSection] = useState<(typeof SECTIONS)[number]>(first ?? 'General')
  const [keys, setKeys] = useState(settings.keys)
  const [colors, setColors] = useState(settings.colors)
  const [profiles, setProfiles] = useState(settings.profiles)
  const removed = settings.profiles.flatMap(({ id }) => (profiles.some((kept) => kept.id === id) ? [] : id))
  const chosenAgent = agentNamed(settings.defaultAgent, offers)?.id ?? settings.defaultAgent
  const agentOptions = Object.fromEntries(
    [
      // One that is not on the PATH today is still the default.
      [chosenAgent, chosenAgent],
      ['', 'Codex, or the first that is installed'],
      ...agentsAmong(offers).map(({ id, label }) => [id, label]),
    ].filter(([id = '']) => !removed.includes(id)),
  )

  const save = (field: (name: string) => string): Promise<void> => {
    const keptKeys = Object.fromEntries(
      Object.entries(keys).filter(
        ([name]) => !removed.some((id) => commandNamed(name, offers) === agentCommand('new', id)),
      ),
    )
    // A mistake that was in the file already has its own message, and must not hold up other changes.
    const earlier = [...keyMapOf(settings.keys, offers, platform).problems.values()]
    const problems = [...keyMapOf(keptKeys, offers, platform).problems.values()].filter((one) => !earlier.includes(one))
    if (problems.length > 0) throw new Error(`Nothing was saved. ${problems.join(' ')}`)
    const typed: Settings = {
      ...settings,
      keys: keptKeys,
      colors,
      defaultAgent: field('defaultAgent'),
      theme: field('theme') as Settings['theme'],
      fontFamily: field('fontFamily').trim(),
      fontSize: Number(field('fontSize')),
      webgl: field('webgl') as Settings['webgl'],
      shell: field('shell'),
      codexPath: field('codexPath'),
      editor: splitCommandLine(field('editor')),
      sharedDaemon: field('sharedDaemon') !== '',
      notifications: field('notifications') !== '',
      keepAwake: field('keepAwake') !== '',
      screenReader: field('screenReader') !== '',
      historyIndex: field('historyIndex') !== '',
      profiles: profiles.map(({ id }) => typedProfile(id, field)),
    }
    // The file may have been edited meanwhile, so only what was changed here is saved.
    const changed = Object.entries(typed).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(Reflect.get(settings, key)),
    )
    return call('app.save-settings', { ...useApp.getState().settings, ...Object.fromEntries(changed) })
  }

  return (
    <FormDialog title="Settings" submit="Save" wide onSubmit={save}>
      <div className="settings-sections row">
        {SECTIONS.map((name) => (
          <Button key={name} variant="quiet" aria-pressed={name === section} onClick={() => setSection(name)}>
            {name}
          </Button>
        ))}
      </div>
      {section === 'Keys' && <KeyFields changes={keys} onChange={setKeys} />}
      {section === 'Colours' && <ColourFields colors={colors} onChange={setColors} />}
      <div
        className="settings-section stack"
        hidden={section !== 'General'}
        // The browser can point at a field only if it is in view.
        onInvalid={() => flushSync(() => setSection('General'))}
      >
        <div className="settings-look">
          <Select
            label="Theme"
            name="theme"
            defaultValue={settings.theme}
            options={{ system: 'System', light: 'Light', dark: 'Dark' }}
          />
          <Field
            label="Font"
            name="fontFamily"
            defaultValue={settings.fontFamily}
            placeholder="The system's monospace font"
          />
          <Field
            label="Font size"
            name="fontSize"
            type="number"
            required
            min={FONT_SIZES.min}
            max={FONT_SIZES.max}
            step="any"
            defaultValue={settings.fontSize}
          />
          <Select
            label="WebGL"
            name="webgl"
            defaultValue={settings.webgl}
            options={{ auto: 'With a GPU', on: 'Always', off: 'Never' }}
          />
        </div>
        <div className="settings-programs">
          <Field label="Shell" name="shell" defaultValue={settings.shell} placeholder="Your login shell" />
          <Field
            label="Editor"
            name="editor"
            defaultValue={joinCommandLine(settings.editor)}
            placeholder="code, cursor, zed… from your PATH"
          />
          <Field
            label="Codex executable"
            name="codexPath"
            defaultValue={settings.codexPath}
            placeholder="codex, from your login shell's PATH"
          />
          <Select label="Default agent" name="defaultAgent" defaultValue={chosenAgent} options={agentOptions} />
        </div>
        <Check
          name="notifications"
          defaultChecked={settings.notifications}
          label="Notify me about agents that are out of view."
        />
        <Check
          name="keepAwake"
          defaultChecked={settings.keepAwake}
          label="Keep the computer awake while an agent works."
          hint="The display can still sleep, and so does a laptop that is closed."
        />
        <Check
          name="historyIndex"
          defaultChecked={settings.historyIndex}
          label="Keep an index of my conversations, to search them."
          hint="Turning it off deletes the index, and no conversation."
        />
        <Check
          name="sharedDaemon"
          defaultChecked={settings.sharedDaemon}
          label="Let Codex use its shared daemon."
          hint="An agent then outlives its pane, and a restored pane starts a new conversation."
        />
        <Check
          name="screenReader"
          defaultChecked={settings.screenReader}
          label="Let screen readers read terminals."
          hint="Heavy output is slower."
        />
        <div className="row">
          <h3 className="grow">Your agents</h3>
          <Button onClick={() => setProfiles([...profiles, { id: crypto.randomUUID(), name: '', command: [] }])}>
            <Plus size={14} /> Add an agent
          </Button>
        </div>
        {profiles.length === 0 && (
          <p className="muted">
            Add an agent with your own options and variables, such as a model or a second account, or any other command.
          </p>
        )}
        {profiles.map((profile) => (
          <ProfileFields
            key={profile.id}
            profile={profile}
            onRemove={() => setProfiles(profiles.filter((other) => other !== profile))}
          />
        ))}
      </div>
    </FormDialog>
  )
}
