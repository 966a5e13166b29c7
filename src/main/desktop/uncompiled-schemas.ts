// zod would write and compile a parser for each schema at its first use, which costs the launch more than it ever saves.
import { config } from 'zod'

config({ jitless: true })
