// A plugin for opencode, which says nothing of its status by itself. It reports the status by OSC 7501, with one more
// key, `session`, for the conversation that is on the screen.

interface Events {
  'permission.asked': { id: string; sessionID: string; permission: string; patterns: string[] }
  'question.asked': { id: string; sessionID: string; questions: { question: string }[] }
  'permission.replied': { requestID: string }
  'question.replied': { requestID: string }
  'question.rejected': { requestID: string }
  'session.error': { sessionID?: string; error?: { name: string; data?: { message?: string } } }
  'session.status': { sessionID: string; status: { type: string; message?: string } }
}

/** The part of opencode's interface for plugins that is used here. */
interface PluginApi {
  event: { on<Name extends keyof Events>(name: Name, listener: (event: { properties: Events[Name] }) => void): void }
  route: { current: { params?: { sessionID?: string } } }
  state: {
    session: { messages(sessionId: string): { id: string; role: string }[] }
    part(messageId: string): { type: string; text?: string }[]
  }
  renderer: { writeOut(text: string): void }
  lifecycle: { onDispose(step: () => void): void }
}

/** It runs inside opencode, as text, so it can use nothing from outside its own body. */
async function reportStatus({ event, route, state, renderer, lifecycle }: PluginApi): Promise<void> {
  // No event tells when the user goes to another conversation.
  const pollMs = 500
  const messageCharacters = 500
  // What waits for an answer, a subagent's requests included.
  const requests = new Map<string, { sessionID: string; text: string }>()
  const turns = new Map<string, [state: string, message?: string]>()
  let last = ''

  const report = (): void => {
    const session = route.current.params?.sessionID ?? ''
    const [request] = requests.values()
    // A turn goes on when the user leaves its conversation.
    const turn = [...turns.values()].find(([word]) => word === 'working') ?? turns.get(session)
    const [word, message = ''] = request ? ['blocked', request.text] : (turn ?? ['idle'])
    const encoded = Buffer.from(message.slice(0, messageCharacters)).toString('base64')
    const text = `state=${word}:app=opencode:session=${session}:msg=${encoded}`
    if (text !== last) renderer.writeOut(`\x1b]7501;${(last = text)}\x1b\\`)
  }
  const on = <Name extends keyof Events>(name: Name, change: (properties: Events[Name]) => unknown): void =>
    event.on(name, ({ properties }) => (change(properties), report()))
  const lastAnswer = (session: string): string | undefined => {
    const answer = state.session.messages(session).findLast(({ role }) => role === 'assistant')
    return answer && state.part(answer.id).findLast(({ type }) => type === 'text')?.text
  }

  on('permission.asked', ({ id, sessionID, permission, patterns }) =>
    requests.set(id, { sessionID, text: `Allow ${permission}: ${patterns.join(', ')}` }),
  )
  on('question.asked', ({ id, sessionID, questions }) =>
    requests.set(id, { sessionID, text: questions[0]?.question ?? '' }),
  )
  for (const name of ['permission.replied', 'question.replied', 'question.rejected'] as const)
    on(name, ({ requestID }) => requests.delete(requestID))
  on('session.error', ({ sessionID = '', error }) =>
    turns.set(sessionID, error?.name === 'MessageAbortedError' ? ['idle'] : ['error', error?.data?.message]),
  )
  on('session.status', ({ sessionID, status }) => {
    if (status.type !== 'idle') return turns.set(sessionID, ['working', status.message])
    for (const [id, request] of requests) if (request.sessionID === sessionID) requests.delete(id)
    return turns.get(sessionID)?.[0] === 'working' && turns.set(sessionID, ['done', lastAnswer(sessionID)])
  })
  const timer = setInterval(report, pollMs)
  lifecycle.onDispose(() => {
    clearInterval(timer)
    renderer.writeOut('\x1b]7501;state=clear\x1b\\')
  })
  report()
}

/** The plugin as a module's text. */
export const STATUS_PLUGIN = `export default { id: 'tender-status', tui: ${reportStatus.toString()} }\n`
