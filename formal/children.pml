// One child from its start to its settled record. The child may start a job, which may drop the id or leave the
// session. Tender may shut down or crash at any step, and so may its guardian. A stranger may get either PID.
//
// check: no_foreign_signal holds
// check: no_untracked_child holds
// check: clean_exit holds
// check: record_settles holds
//
// Mutants, which must be caught:
// check: no_foreign_signal fails PID_ONLY
// check: no_foreign_signal fails TRUST_SESSION
// check: no_untracked_child fails RECORD_AFTER_SPAWN
// check: clean_exit fails NO_PROOF
// check: clean_exit fails NO_WAIT_FOR_STARTS
// check: record_settles fails NO_FORGET
//
// A limit of POSIX: the identity check and the signal are two calls, and the PID could be reused between them.
// check: no_foreign_signal fails SLOW_SIGNAL

// Two PIDs. The first is the leader's, and the session's number. A value stands for a start identity.
mtype = { NOBODY, WRAPPER, LEADER, JOB, STRANGER }
mtype first = NOBODY, second = NOBODY
bool second_in_session, job_has_id, job_started, stranger_came

bool recorded, member_recorded, released
bool tender_alive = true, guardian_alive = true, closed, starting, living
bool foreign_signalled, job_was_owned, exited_cleanly, forgotten  // Only for the properties.

#define OURS(process) (process == WRAPPER || process == LEADER)
#ifdef PID_ONLY
#define IS_LEADER (first != NOBODY)
#else
#define IS_LEADER OURS(first)
#endif

// classify
#define IN_SESSION (second_in_session && (first == NOBODY || IS_LEADER))
#define KNOWN(member) (second == JOB && (job_has_id || member))
#ifdef TRUST_SESSION
#define SECOND_OWNED(member) IN_SESSION
#else
#define SECOND_OWNED(member) (IN_SESSION && (IS_LEADER || KNOWN(member)))
#endif
#define EMPTY(member) (!IS_LEADER && !IN_SESSION && !KNOWN(member))

#define STOP_VARIABLES bool stop_first, member, empty_survey, asked; mtype stop_second = NOBODY
inline clear_variables() {
  stop_first = false; member = false; empty_survey = false; asked = false; stop_second = NOBODY
}

inline end_first() { first = NOBODY; job_started = false }
inline end_second() { second = NOBODY; second_in_session = false; job_has_id = false; job_was_owned = false }

// The leader obeys the first signal. The job ignores all but SIGKILL, unless it ends by chance.
inline stop_and_join() {
  do
  :: atomic {
       stop_first = IS_LEADER
       stop_second = (SECOND_OWNED(member) -> second : NOBODY)
       job_was_owned = job_was_owned || (tender_alive && stop_second == JOB)
       empty_survey = EMPTY(member)
       if :: !stop_first && stop_second == NOBODY -> break :: else fi
     }
#ifndef NO_PROOF
     atomic {
       if
       :: stop_second == JOB && !member ->
          member = true
          if :: !job_has_id -> recorded = true; member_recorded = true :: else fi
       :: else
       fi
     }
#endif
#ifdef SLOW_SIGNAL
     stop_first = stop_first && IS_LEADER
     atomic { if :: stop_first -> foreign_signalled = first == STRANGER; end_first() :: else fi }
#else
     atomic { if :: stop_first && IS_LEADER -> foreign_signalled = first == STRANGER; end_first() :: else fi }
#endif
     atomic {
       if
       :: stop_second != NOBODY && second == stop_second ->
          foreign_signalled = second == STRANGER
          if :: asked -> end_second() :: else fi
       :: else
       fi
       asked = true; stop_first = false; stop_second = NOBODY
     }
  od
  atomic { if :: empty_survey -> recorded = false; member_recorded = false :: else fi; clear_variables() }
}

active proctype start() {
  {
    atomic { !closed -> starting = true }
#ifdef RECORD_AFTER_SPAWN
    first = LEADER
#else
    first = WRAPPER
#endif
    recorded = true
    living = true
    atomic {
      released = !closed
      starting = false
    }
  } unless { !tender_alive }
}

// Child.stop runs once, for whichever comes first: the leader's exit, or shutdown.
active proctype stop() {
  STOP_VARIABLES
  {
    living && (!OURS(first) || (closed && !starting))
    stop_and_join()
    living = false
  } unless { atomic { !tender_alive -> clear_variables() } }
}

active proctype shutdown() {
  {
    closed = true
#ifndef NO_WAIT_FOR_STARTS
    !starting
#endif
    atomic { !living -> exited_cleanly = true; tender_alive = false }
  } unless { !tender_alive }
}

inline sweep() {
  atomic { !tender_alive && recorded -> member = member_recorded }
  stop_and_join()
}

// The guardian, which may be killed, and then one run after another.
active proctype sweeps() {
  STOP_VARIABLES
  { sweep(); guardian_alive = false } unless { atomic { !guardian_alive -> clear_variables() } }
  do
  :: sweep()
#ifndef NO_FORGET
     atomic {
       if
       :: recorded && IN_SESSION && !SECOND_OWNED(member_recorded) -> recorded = false; forgotten = true
       :: else
       fi
     }
#endif
  od
}

// What must happen in the end: the wrapper obeys its gate, and a job that has detached ends or is stopped.
active proctype child() {
  do
  :: atomic { first == WRAPPER && released -> first = LEADER; released = false }
  :: atomic { first == WRAPPER && !released && !starting -> first = NOBODY }
  :: atomic { second == JOB && !second_in_session -> end_second() }
  od
}

// What may happen, or never.
active proctype chance() {
  do
  :: atomic { tender_alive -> tender_alive = false; closed = false; starting = false; living = false; job_was_owned = false }
  :: atomic { guardian_alive && !tender_alive -> guardian_alive = false }
  :: atomic { first == LEADER -> end_first() }
  :: atomic {
       first == LEADER && !job_started -> job_started = true; second = JOB; second_in_session = true
       if :: job_has_id = true :: skip fi
     }
  :: atomic { second == JOB && second_in_session -> second_in_session = false }
  :: atomic { second != NOBODY -> end_second() }
  :: atomic { recorded && first == NOBODY && !second_in_session && !stranger_came ->
       stranger_came = true; first = STRANGER
     }
  :: atomic { first == STRANGER && second == NOBODY ->  // It forks a daemon, and exits.
       second = STRANGER; second_in_session = true; first = NOBODY
     }
  :: break
  od
}

#define JOB_IS_OURS (second == JOB && (second_in_session || job_has_id))
#define JOB_IS_OWNED (second == JOB && second_in_session && (job_has_id || job_was_owned))

ltl no_foreign_signal { [] !foreign_signalled }
ltl no_untracked_child { [] ((first == LEADER || JOB_IS_OURS) -> (recorded || forgotten)) }
ltl clean_exit { [] (exited_cleanly -> (!OURS(first) && !JOB_IS_OWNED)) }
ltl record_settles { <> [] !recorded }
