// Lowers the priority of the thread that imports it: the launch, typing and drawing all come before a screen's work.
// It is imported first, so that this holds while xterm loads. Only Linux gives a thread a priority of its own.
import { constants, getPriority, setPriority } from 'node:os'

if (process.platform === 'linux') setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL))
