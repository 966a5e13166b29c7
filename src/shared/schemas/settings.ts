import * as z from 'zod'
import { FONT_SIZES, SIDEBAR_WIDTHS } from '../limits.ts'

/** A program and its arguments. No shell ever reads them. */
export const commandSchema = z.array(z.string().max(100_000)).min(1).max(1000)

/** Text for the user's shell, or a program and its arguments. */
export const setUpSchema = z.union(
  [z.string().trim().max(100_000), commandSchema],
  'A set-up command is a text, or a list of words.',
)

export const argumentsSchema = z.array(z.string().max(100_000)).max(1000)

/** A profile is one of Tender's agents with `arguments`, or else any `command`. */
export const profileFields = z.object({
  id: z.string().min(1).max(100),
  name: z.string().trim().min(1).max(100),
  agent: z.string().min(1).max(100).optional(),
  arguments: argumentsSchema.optional(),
  command: commandSchema.optional(),
  /** Added to the command when a pane starts again. */
  resumeArguments: argumentsSchema.optional(),
  variables: z.record(z.string().regex(/^[^=\0]+$/), z.string().max(100_000)).optional(),
})

export const profileSchema = profileFields.refine(
  (profile) => (profile.agent ? !profile.command && !profile.resumeArguments : profile.command && !profile.arguments),
  'A profile has either "agent", with any "arguments", or "command", with any "resumeArguments".',
)

/** An empty text means "the default". */
export const settingsSchema = z.object({
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  fontFamily: z.string().max(500).default(''),
  fontSize: z.number().min(FONT_SIZES.min).max(FONT_SIZES.max).default(FONT_SIZES.normal),
  /** Null lets it follow the window's width. */
  sidebarWidth: z.number().min(SIDEBAR_WIDTHS.min).max(SIDEBAR_WIDTHS.max).nullable().default(null),
  sidebarFolded: z.boolean().default(false),
  webgl: z.enum(['auto', 'on', 'off']).default('auto'),
  shell: z.string().trim().max(4096).default(''),
  codexPath: z.string().trim().max(4096).default(''),
  /** The id of the Codex home that new panes use. */
  defaultHome: z.string().max(100).default(''),
  sharedDaemon: z.boolean().default(false),
  notifications: z.boolean().default(true),
  /** Keeps the machine from idle sleep while an agent works. */
  keepAwake: z.boolean().default(true),
  screenReader: z.boolean().default(false),
  /** Off, the history cannot be searched, and its index is deleted. */
  historyIndex: z.boolean().default(true),
  /** A program and its first arguments. */
  editor: z.array(z.string().max(4096)).max(100).default([]),
  /** The command that readies a new worktree, by the folder of its repository. */
  setUp: z.record(z.string(), setUpSchema).default({}),
  /** The id or name of the agent or profile that the key for a new agent opens. */
  defaultAgent: z.string().trim().max(100).default(''),
  /** By command, as the user wrote both. `keyMapOf` reads them, so that a mistake can be quoted, and stays to be mended. */
  keys: z.record(z.string().max(200), z.string().max(100).nullable()).default({}),
  /** The terminal's, by theme and then by name, as the user wrote them. `themesOf` reads them. */
  colors: z.record(z.string().max(100), z.record(z.string().max(100), z.string().max(100))).default({}),
  profiles: z.array(profileSchema).max(100).default([]),
})

export const SETTINGS_FORMAT = { schema: settingsSchema, typed: true }

export const SETTINGS_FILE = 'settings.json'
