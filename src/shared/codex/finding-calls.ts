import * as z from 'zod'
import { agreed, id, path, windowCall } from '../calls/fields.ts'
import type { WorkAtStake } from '../panes.ts'

const finding = z.strictObject({ key: id, findingId: path })

/** The pane opens in this workspace, if there is one and it is on the home's system. */
const opensPane = finding.extend({ workspaceId: id.nullable() })

export const findingCalls = {
  /** The window has shown the user what the remedy changes. */
  'finding.remedy': windowCall(finding),
  /** Opens a shell with the finding's command typed, and does not press Enter. */
  'finding.type-command': windowCall(opensPane),
  /**
   * Stops Codex panes until the finding has gone, unless that would interrupt work that is not `agreed`. Then it gives
   * all that it would.
   */
  'finding.stop-panes': windowCall(finding.extend({ paneIds: z.array(id), agreed }), z.custom<WorkAtStake[]>()),
}
