import type { Run } from '../../process/run.ts'
import type { Home } from '../home/home.ts'
import type { Timing } from './supervisor-machine.ts'

export interface SupervisorOptions {
  run: Run
  timing?: Timing
  findCodex(home: Home): Promise<string>
}
