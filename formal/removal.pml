// One command in a worktree, from its start to the worktree's deletion, which the user asks for until it succeeds.
// A kill lands in the end, but may outlast any join. test/workspaces/removal-model.slow.test.ts runs each configuration
// on the real code, and test/app/ending.int.test.ts those with turns.
//
// A migration that is refused by the seal, or fails on a full disk, and whose join then times out:
// check: nothing_alive_after_delete holds REFUSED
// check: always_owned holds REFUSED
// check: removed_at_last holds REFUSED
// check: nothing_alive_after_delete holds FAILED
// check: always_owned holds FAILED
// check: removed_at_last holds FAILED
// A time limit that fires before, during or after a migration:
// check: nothing_alive_after_delete holds TIME_LIMIT
// check: always_owned holds TIME_LIMIT
// check: limit_is_kept holds TIME_LIMIT
// A crash at any step, between spawn and record among them, and a record that may be damaged:
// check: nothing_alive_after_delete holds CRASH
// check: removed_at_last holds CRASH
// The command is another Tender's:
// check: nothing_alive_after_delete holds OTHER_TENDER
// check: removed_at_last holds OTHER_TENDER
// The command writes or edits a file after the user has been shown the list, with and without a crash:
// check: only_shown_is_deleted holds WRITES
// check: nothing_lost holds WRITES
// check: nothing_lost holds WRITES CRASH
// check: removed_at_last holds WRITES CRASH
// The command is an agent, whose first turn or next one begins after the user has agreed:
// check: only_shown_is_ended holds TURNS
// check: nothing_alive_after_delete holds TURNS
// check: removed_at_last holds TURNS
//
// Mutants, which must be caught:
// check: nothing_alive_after_delete fails CRASH TRUST_INCOMPLETE_RECORD
// check: nothing_alive_after_delete fails REFUSED TRUST_KILL
// check: nothing_alive_after_delete fails OTHER_TENDER ADMIT_BEFORE_RECORD
// check: nothing_alive_after_delete fails OTHER_TENDER NO_FOLDER_CHECK
// check: always_owned fails FAILED LET_GO_FIRST
// check: limit_is_kept fails TIME_LIMIT DROP_LIMIT
// check: removed_at_last fails CRASH DRAFT_BLOCKS
// check: removed_at_last fails CRASH SEAL_OUTLIVES_OWNER
// check: only_shown_is_deleted fails WRITES BLANKET_CONSENT
// check: nothing_lost fails WRITES COPY_BEFORE_STOP
// check: nothing_lost fails WRITES CRASH DELETE_BEFORE_KEEP
// check: only_shown_is_ended fails TURNS ASK_ONCE
// check: only_shown_is_ended fails TURNS CONSENT_BY_PANE
// check: only_shown_is_ended fails TURNS ASK_BEFORE_EXAMINING

mtype = { UNBORN, HELD, RUNNING, DEAD, ABSENT, DRAFT, WHOLE, INCOMPLETE, NOBODY, PANE, TASK, FIRST, NEXT }
mtype child = UNBORN
mtype record = ABSENT  // A draft is a write that has not been renamed into place.
mtype owner = NOBODY   // Who shows the command, and will report its exit.
mtype timer = NOBODY   // Whose timer holds the time limit.
mtype seal = NOBODY    // The first Tender's, or that of the next one after a crash.

bool crashed, gate_closed, killed, deleted
bool living            // Among the first Tender's children, in memory.
bool starting

byte files = 1         // How many uncommitted files the worktree has.
byte shown             // How many the user has agreed to.
byte contents = 1      // Goes up with a new file, and with an edit to one that was shown.
byte kept              // The contents that can be restored.

byte turn              // The number of the turn that is under way, or 0.
byte turns             // How many have begun.
byte agreed_turn       // The one that the user was shown.
bool ended_unshown

#ifdef OTHER_TENDER
#define OURS false
#else
#define OURS (!crashed)
#endif
#ifdef SEAL_OUTLIVES_OWNER
#define SEALED (seal != NOBODY)
#else
#define SEALED (seal == NEXT || (seal == FIRST && !crashed))
#endif
#define ALIVE (child == HELD || child == RUNNING)

// Children.start, with admitTo.
active proctype start() {
  bool admitted
  {
    atomic {
      if
      :: deleted -> goto done
      :: else -> child = HELD; starting = true
      fi
    }
#ifdef ADMIT_BEFORE_RECORD
    admitted = !SEALED
    admitted = admitted && !deleted
#endif
    record = DRAFT
    atomic { record = WHOLE; living = true }
#ifndef ADMIT_BEFORE_RECORD
    admitted = !SEALED
#ifndef NO_FOLDER_CHECK
    admitted = admitted && !deleted
#endif
#endif
    atomic {
      if
      :: admitted && child == HELD ->
         child = RUNNING; owner = PANE
#ifdef TIME_LIMIT
         timer = PANE
#endif
      :: else -> gate_closed = true
      fi
      starting = false
    }
  } unless { crashed }
done:
}

#if defined(REFUSED) || defined(FAILED) || defined(TIME_LIMIT)
// sendToBackground. After a refusal or a failure, the user closes the pane.
active proctype migrate() {
  owner == PANE
#ifdef LET_GO_FIRST
  owner = NOBODY
#endif
  if
  :: SEALED || deleted -> goto stays
  :: else
  fi
#ifdef FAILED
  goto stays
#endif
  atomic {
    owner = (child == RUNNING -> TASK : NOBODY)
#ifdef DROP_LIMIT
    timer = NOBODY
#else
    timer = (timer == PANE -> TASK : NOBODY)
#endif
    goto done
  }
stays:
  killed = true
done:
}
#endif

// The time limit, and the child's own steps: these all happen in the end.
active proctype must() {
  do
  :: atomic { timer != NOBODY -> timer = NOBODY; killed = true }
  :: atomic { child == HELD && (gate_closed || crashed) -> child = DEAD }
  :: atomic { ALIVE && killed -> child = DEAD }
  :: atomic { child == DEAD && living -> living = false; owner = NOBODY; timer = NOBODY; record = ABSENT }
  // What a removal may not stop is the user's to end, and a record that cannot be read is the user's to forget.
  :: atomic { child == RUNNING && !OURS && (!crashed || record == INCOMPLETE) -> child = DEAD }
  :: atomic { child == DEAD && record == INCOMPLETE -> record = ABSENT }
  od
}

// What may happen, or never.
active proctype chance() {
  do
  :: atomic { child == RUNNING -> child = DEAD }
#ifdef WRITES
  :: atomic { child == RUNNING && contents == 1 -> contents = 2; files = 2 }
  :: atomic { child == RUNNING && contents == 1 -> contents = 2 }
#endif
#ifdef TURNS
  :: atomic { child == RUNNING && !killed && turn == 0 && turns < 2 -> turns++; turn = turns }
  :: atomic { turn != 0 -> turn = 0 }
#endif
#ifdef CRASH
  :: atomic { !crashed -> crashed = true; living = false; starting = false; owner = NOBODY }
  :: atomic { record == WHOLE -> record = INCOMPLETE }
#endif
  :: break
  od
}

#ifdef TRUST_INCOMPLETE_RECORD
#define UNREADABLE false
#elif defined(DRAFT_BLOCKS)
#define UNREADABLE (record == INCOMPLETE || record == DRAFT)
#else
#define UNREADABLE (record == INCOMPLETE)
#endif
#ifdef TRUST_KILL
#define SURVEY_FINDS (ALIVE && !killed)
#else
#define SURVEY_FINDS ALIVE
#endif

#define IN_TURN (child == RUNNING && !killed && turn != 0)
#if !defined(TURNS) || defined(ASK_ONCE)
#define UNAGREED_WORK false
#elif defined(CONSENT_BY_PANE)
#define UNAGREED_WORK (IN_TURN && agreed_turn == 0)
#else
#define UNAGREED_WORK (IN_TURN && turn != agreed_turn)
#endif

// removeWorkspace. There is no wait after the kill, which covers every join, from one that succeeds to one that times out.
inline remove(tender) {
  do
  :: deleted -> break
  :: atomic { !deleted && !SEALED -> seal = tender; shown = files; agreed_turn = turn }
#ifdef COPY_BEFORE_STOP
     kept = contents
#endif
#ifdef ASK_BEFORE_EXAMINING
     refused = UNAGREED_WORK
#endif
     !(OURS && starting)
     atomic {  // workAtStake, with no wait between it and the stop.
#ifndef ASK_BEFORE_EXAMINING
       refused = UNAGREED_WORK
#endif
       ended_unshown = ended_unshown || (!refused && IN_TURN && turn != agreed_turn)
       killed = killed || (!refused && ((OURS && living) || (crashed && record == WHOLE)))
     }
     atomic { blocked = refused || UNREADABLE; refused = false; known = record == WHOLE || (OURS && living) }
     atomic { blocked = blocked || (known && SURVEY_FINDS); known = false }
#if defined(WRITES) && !defined(BLANKET_CONSENT)
     blocked = blocked || files != shown
#endif
     atomic {  // One rename takes the folder away, and keeps it.
       deleted = !blocked; blocked = false
#if !defined(COPY_BEFORE_STOP) && !defined(DELETE_BEFORE_KEEP)
       kept = (deleted -> contents : kept)
#endif
     }
#ifdef DELETE_BEFORE_KEEP
     kept = contents
#endif
     seal = NOBODY
  od
}

active proctype removal() {
  bool blocked, known, refused
#ifdef TIME_LIMIT
  if :: skip :: goto done fi  // The limit must be kept without a removal's help.
#endif
  { remove(FIRST) } unless { atomic { crashed -> blocked = false; known = false; refused = false } }
  remove(NEXT)
done:
}

// A held wrapper has run nothing and never will, so it does not count as alive in the workspace.
ltl nothing_alive_after_delete { [] (deleted -> child != RUNNING) }
ltl only_shown_is_deleted { [] (deleted -> shown == files) }
ltl only_shown_is_ended { [] !ended_unshown }
ltl nothing_lost { [] (deleted -> kept == contents) }
ltl always_owned { [] (child == RUNNING -> owner != NOBODY) }
ltl limit_is_kept { [] (child == RUNNING -> <> (child == DEAD)) }
ltl removed_at_last { <> deleted }
