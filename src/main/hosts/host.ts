import type { PlatformPath } from 'node:path'
import type { Listener } from '../../shared/processes.ts'

/** Every child carries its random id here. The name avoids TOKEN, which Codex can filter from its tools. */
export const CHILD_ID_VARIABLE = 'TENDER_CHILD_ID'

export type Environment = Record<string, string>

/** Paths and variables are those of the host that runs the command. */
export interface Command {
  file: string
  args: string[]
  cwd: string
  env: Environment
}

/** The scope in which a PID means something. */
export interface Machine {
  host: string
  /** For people only: a hostname can change, and two hosts can share one. */
  hostname: string
  boot: string
  pidNamespace: string
}

/** `start` is opaque, and differs between any two processes that have had the same PID in one boot. */
export interface ProcessRef {
  pid: number
  start: string
}

export interface ProcessEntry extends ProcessRef {
  /** The PID of the session's leader, living or not. On Windows, of the root of the process's tree. */
  session: number
  /** Its process group, which is a shell's job. On Windows, its ancestor just below the root of the tree. */
  group: number
  name: string
  childId: string | null
}

/** What a process was started with. It may hold secrets. */
export interface ProcessCommand {
  words: string[]
  /** False where the system joins the words with spaces, so that one with a space in it comes as several. */
  isExact: boolean
  /** Null where the system does not show them. */
  variables: Environment | null
}

export type Probe =
  | ({ kind: 'running'; stopped?: true } & ProcessRef)
  | { kind: 'gone' }
  | { kind: 'unknown'; cause: string }

export type StopSignal = 'SIGHUP' | 'SIGTERM' | 'SIGKILL'

/** A command that Tender can spawn from its own process, and the text that lets it run. */
export interface HeldCommand extends Command {
  /** Written to the child once the child is on record. Empty where a host cannot hold a child. */
  release: string
}

export interface ExecOptions {
  env?: Environment
  /** False gives the program `env` alone, and none of Tender's own variables. */
  inherit?: boolean
  timeoutMs?: number
  /** Ends the program early, on Tender's own system. */
  signal?: AbortSignal
}

/** A child, by its random id and its first process. */
export interface JobOwner {
  id: string
  leader: ProcessRef
}

/** The job objects of Windows, which keep together all that a child starts. */
export interface Jobs {
  /** Gives a child that is still held a job of its own. */
  enclose(child: JobOwner, outlivesTender: boolean): void
  /** Lets the guardian see what has detached before the jobs of a killed Tender close. */
  shareWith(guardian: ProcessRef): void
  /** Makes later listings show the job of a child that another Tender started. */
  follow(child: JobOwner): void
}

/** A system that runs Tender's children: this one, or a WSL distro. */
export interface Host {
  /** `local`, or `wsl:` and the distro's name. Stored in records. */
  readonly id: string
  readonly path: PlatformPath
  /** One that this system always has. Null where programs take no locale from variables. */
  readonly utf8Locale: string | null
  /** Only where the system has no sessions. */
  readonly jobs?: Jobs
  machine(): Promise<Machine>
  /** Never rejects: a failed probe is `unknown`. */
  probe(pid: number): Promise<Probe>
  /** The living processes. Rejects rather than give a list that may be incomplete. */
  processes(): Promise<ProcessEntry[]>
  /** Null for a process that is gone, or that may not be read. */
  commandOf(pid: number): Promise<ProcessCommand | null>
  /** Signals each target whose identity still matches, checked immediately before the signal. */
  signal(targets: ProcessRef[], signal: StopSignal | 'SIGCONT'): Promise<void>
  /** Every listening TCP socket, attributed to one of `pids` where it is theirs. */
  listeners(pids: number[]): Promise<Listener[]>
  /**
   * Wraps a command so that it waits on descriptor `releaseFd`, and exits if that is closed instead.
   * Throws for a command that this host cannot run as it is written.
   */
  hold(command: Command, releaseFd: number): HeldCommand
  /** What Tender's own system has to spawn, for a command that has pipes and no terminal. */
  inBackground(command: HeldCommand): HeldCommand
  /** The process on this host that runs the held command which Tender spawned as `pid`. */
  leaderOf(pid: number, childId: string): Promise<Probe>
  /** The user's home folder, in this host's own terms. */
  userHome(): Promise<string>
  /** One of this host's absolute paths as Tender's own process reaches it, for `node:fs` and for opening. */
  outsidePath(path: string): string
  /** The canonical form of a path that exists: no links, and the case that the disk has. */
  realPath(path: string): Promise<string>
  /** The output of a short query that changes nothing. It is bounded in time, and so is not put on record. */
  exec(file: string, args: string[], options?: ExecOptions): Promise<string>
  /** What a child inherits before any shell profile has run. */
  environment(): Promise<Environment>
  defaultShell(env: Environment): Pick<Command, 'file' | 'args'>
  /** The arguments that make `shell` run a fixed script after its profiles, or null where logins add nothing. */
  loginArguments(shell: string, script: string): string[] | null
  /** The executable that `name`, bare or a path, stands for. */
  which(name: string, env: Environment): Promise<string | null>
}
