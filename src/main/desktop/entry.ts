// Keeps the compiled form of the app's code from run to run, which shortens the launch. It must come before that code.
import { existsSync } from 'node:fs'
import { enableCompileCache } from 'node:module'
import { join } from 'node:path'
import { dataFolder } from '../storage/data-folder.ts'

// It would make the data folder, and open to other users.
if (existsSync(dataFolder())) enableCompileCache(join(dataFolder(), 'profile', 'compiled'))
// A schema reads zod's settings when it is made.
void import('./uncompiled-schemas.ts').then(() => import('./main.ts'))
