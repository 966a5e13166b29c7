import { useLayoutEffect, useRef } from 'react'
import { create } from 'zustand'
import { isAgentCommand } from '../../shared/agent-commands.ts'
import { type CommandId } from '../../shared/commands.ts'
import type { DiffStyle } from '../../shared/review.ts'
import { act, call, showError } from '../bridge.ts'
import { commandOfPress, commandWithKey } from '../commands/user-keys.ts'

type Actions = Partial<Record<CommandId, () => void>>

/** The parts of each workspace's view that are on the page, with the commands that each carries out. */
const parts = new Set<{ workspaceId: string; actions: { current: Actions } }>()

export const useDiffStyle = create<DiffStyle>()(() => ({ isWrapped: false, isSideBySide: false }))

export function loadDiffStyle(): void {
  call('review.style', undefined).then((style) => useDiffStyle.setState(style), showError)
}

export function toggleDiffStyle(key: keyof DiffStyle): void {
  useDiffStyle.setState((style) => ({ [key]: !style[key] }))
  act('review.set-style', useDiffStyle.getState())
}

export function useReviewActions(workspaceId: string, current: Actions): void {
  const actions = useRef(current)
  useLayoutEffect(() => void (actions.current = current))
  useLayoutEffect(() => {
    const part = { workspaceId, actions }
    parts.add(part)
    return () => void parts.delete(part)
  }, [workspaceId])
}

/** Undefined if the workspace's view has nothing for the command to act on. */
export function reviewAction(workspaceId: string | undefined, id: CommandId): (() => void) | undefined {
  return [...parts].find((part) => part.workspaceId === workspaceId && part.actions.current[id])?.actions.current[id]
}

/** A key as the table of commands writes it. One that is not ASCII goes by its position, as on a Russian layout. */
export function plainKeyOf({ key, code, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): string | null {
  // Some layouts need AltGr, which Windows reports as Ctrl with Alt, for a bracket.
  if (metaKey || (ctrlKey && !altKey) || (altKey && !/^[[\]]$/.test(key))) return null
  const byPosition = { BracketLeft: '[', BracketRight: ']' }[code] ?? code.replace(/^Key/, '')
  return (shiftKey ? 'Shift+' : '') + (/^[!-~]$/.test(key) ? key.toUpperCase() : key.length === 1 ? byPosition : key)
}

/** Runs the command of a key that was pressed in the view, outside its fields. */
export function runReviewKey(workspaceId: string, event: KeyboardEvent): void {
  if (event.target instanceof Element && event.target.closest('textarea, select, input:not([type=checkbox])')) return
  const id = commandWithKey(plainKeyOf(event)) ?? commandOfPress(event)
  if (!id || isAgentCommand(id)) return
  event.preventDefault()
  reviewAction(workspaceId, id)?.()
}
