import type { FileFault, Finding } from '../findings.ts'
import type { Verdict } from '../index-status.ts'
import { conversations, size } from '../../words/figures.ts'
import { agreeing, closeFirst, finding, type SetAside, setAsideRemedy } from './findings.ts'
import { AFTER_NEW_INDEX } from './findings-storage.ts'
import { SAFE } from '../../words/notice.ts'

export function indexNotReady(verdict: Verdict, folder: string): Finding {
  const paths = [verdict.database ?? folder]
  if ('cause' in verdict) {
    return finding('index-not-ready', {
      severity: verdict.state === 'unreadable' ? 'error' : 'warning',
      summary:
        verdict.state === 'unsupported'
          ? `Codex's history index was not checked. ${verdict.cause}`
          : `Tender cannot read Codex's history index, and so cannot tell whether it is whole. ${verdict.cause}`,
      advice: `${SAFE} ${verdict.state === 'busy' ? 'Another program is writing to it. Check again soon.' : 'Nothing was changed.'}`,
      paths,
    })
  }
  const isNew = verdict.state === 'unindexed'
  return finding('index-not-ready', {
    severity: isNew ? 'warning' : 'error',
    summary: isNew ? 'Codex has not indexed this home yet.' : "Codex's history index is unfinished.",
    advice: `${SAFE} Codex starts only once the index is complete. Tender can see it through, and then check the rest.`,
    paths,
    remedy: { kind: 'automatic', label: 'Finish indexing' },
  })
}

export function missingRows(paths: string[]): Finding {
  return finding('missing-rows', {
    severity: 'warning',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'is', 'are')} on the disk but not in Codex's index.`,
    advice: `${SAFE} Codex's picker may leave them out. Tender can have Codex add them, which changes no file.`,
    paths,
    remedy: { kind: 'automatic', label: 'Add to the index' },
  })
}

/** `aside` is null where Codex can correct the paths. */
export function stalePaths(paths: string[], aside: SetAside | null): Finding {
  const harm = `${SAFE} But Codex cannot resume them, or writes their new turns to the old place.`
  return finding('stale-paths', {
    severity: 'error',
    summary: `Codex's index has the wrong place for ${conversations(paths.length)}, as after a home is moved or copied.`,
    advice: aside
      ? `${harm} ${closeFirst(aside.holders)}The command moves the index into db-backups. ${AFTER_NEW_INDEX}`
      : `${harm} Tender can have Codex correct the index, which changes no file.`,
    paths,
    remedy: aside ? setAsideRemedy(aside) : { kind: 'automatic', label: 'Correct the index' },
  })
}

export function ghostRows(paths: string[]): Finding {
  return finding('ghost-rows', {
    severity: 'info',
    summary: `Codex's index still has ${conversations(paths.length)} whose ${agreeing(paths.length, 'file is', 'files are')} gone.`,
    advice: 'Codex hides them, so nothing needs doing. To have one back, restore its file to the same place.',
    paths,
  })
}

export function orphanedForks(paths: string[]): Finding {
  return finding('ghost-rows', {
    id: 'ghost-rows:forks',
    severity: 'warning',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'goes', 'go')} on from a file that is gone.`,
    advice:
      'A fork or a rewind keeps its earlier turns in the original file. Codex lists these and cannot resume them, ' +
      'until that file is restored from a backup.',
    paths,
  })
}

export function lostTails(paths: string[], aside: SetAside): Finding {
  return finding('lost-tail', {
    severity: 'warning',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'has lost its end', 'have lost their ends')}, as after a power cut.`,
    advice:
      'The earlier turns are safe. Codex would show turns that the model no longer has, and leave out your next one. ' +
      `${closeFirst(aside.holders)}The command moves Codex's transcripts into db-backups. ` +
      'It makes each again from its file when you resume it.',
    paths,
    remedy: setAsideRemedy(aside),
  })
}

const FAULTS: Record<FileFault, string> = {
  empty: 'empty',
  zeros: 'filled with zero bytes',
  'byte-order-mark': 'saved with a byte order mark',
  'no-metadata': 'without a proper first line',
  'not-utf-8': 'not valid UTF-8',
  'no-access': 'impossible to open',
}

/** `faults` is by path. */
export function unreadableConversations(faults: Map<string, FileFault>): Finding {
  const causes = [...new Set(faults.values())].map((fault) => FAULTS[fault]).join(', or ')
  return finding('unreadable-conversation', {
    severity: 'warning',
    summary: `Codex cannot read ${conversations(faults.size)}. ${agreeing(faults.size, 'The file is', 'The files are')} ${causes}.`,
    advice:
      'Your other conversations are safe. Tender never changes such a file. Restore it from a backup, correct it in ' +
      'an editor, or move it out of the home.',
    paths: [...faults.keys()],
  })
}

export function hugeConversations(paths: string[], largestBytes: number): Finding {
  return finding('huge-conversation', {
    severity: 'info',
    summary: `${conversations(paths.length)} ${agreeing(paths.length, 'is very large, at', 'are very large, up to')} ${size(largestBytes)}.`,
    advice: `${SAFE} Resuming that one takes about ${size(largestBytes * 1.5)} of memory. A new conversation is lighter.`,
    paths,
  })
}

export function standByNotBack(): Finding {
  return finding('not-put-back', {
    id: 'not-put-back:stand-by',
    severity: 'warning',
    summary: "Work from a stand-by could not be brought into Codex's index.",
    advice: 'Tender has kept the stand-by. Mend the cause that it printed, and run this command again.',
  })
}

export function standBysLeft(paths: string[]): Finding {
  return finding('not-put-back', {
    id: 'not-put-back:stand-by',
    severity: 'warning',
    summary: "Work from a stand-by is not in Codex's index yet.",
    advice: "Until it is, Codex's picker may lack its conversations, names and pins.",
    paths,
    remedy: { kind: 'automatic', label: 'Bring it in' },
  })
}

export function labelsNotBack(): Finding {
  return finding('not-put-back', {
    id: 'not-put-back:labels',
    severity: 'warning',
    summary: 'Some names, pins or goals could not be read, or could not be put back.',
    advice: 'Tender has kept any copy that it had. Mend the cause that it printed, and run this command again.',
  })
}
