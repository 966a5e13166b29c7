// Codex's lease, and three Tenders that want the index ready. The lock is atomic here, as lock.pml allows. The first
// two Tenders may crash or quit at any step, claimants may be killed, and another Codex may renew the lease.
//
// check: one_claimant holds
// check: quit_joins_claimant holds
// check: wedge_is_recovered holds
// check: claimants_settle holds
//
// The search does reach an adoption:
// check: never_adopts fails
//
// Mutants, which must be caught:
// check: one_claimant fails NO_ADOPTION
// check: one_claimant fails RELEASE_BEFORE_JOIN
// check: wedge_is_recovered fails NO_RETRY
//
// A supervisor whose adoption fails lets the lock go before it gives up.
// check: wedge_is_recovered holds ADOPTION_FAILS
// check: wedge_is_recovered fails ADOPTION_FAILS KEEPS_LOCK
//
// A Tender may leave its claimant to finish and let the lock go, as when `tender codex` exits or is suspended. It then
// lives on and does nothing. The search reaches the adoption of such a claimant.
// check: one_claimant holds LEAVES
// check: wedge_is_recovered holds LEAVES
// check: claimants_settle holds LEAVES
// check: never_adopts_left fails LEAVES
// check: one_claimant fails LEAVES STAYS_OWNER
// check: wedge_is_recovered fails LEAVES LEAVES_WITH_LOCK
//
// A release may fail, as on a full disk, and is then repeated in the background for the generation that it was for.
// check: one_claimant holds RELEASE_FAILS
// check: lock_comes_free holds RELEASE_FAILS
// check: wedge_is_recovered holds RELEASE_FAILS LEAVES
// check: lock_comes_free fails RELEASE_FAILS NO_REPEAT
// check: wedge_is_recovered fails RELEASE_FAILS LEAVES NO_REPEAT
// check: one_claimant fails RELEASE_FAILS LEAVES REPEAT_FREES_ANY

#define TENDERS 3
#define LAST 2  // Stays for good, so that someone is left to recover.
#define NOBODY 3
#define LEFT 4  // The owner on the record of a claimant that was left to finish.
#define FAULTS 2  // One fewer than the failures after which a supervisor gives up.
#ifdef NO_RETRY
#define MAX_FAILURES 1
#else
#define MAX_FAILURES 3
#endif

mtype = { LEASED, EXPIRING, STALE, READY, NONE, HELD, TRYING, INDEXING }
mtype row = LEASED
byte lock = NOBODY, faults
bool alive[TENDERS] = true, halted[TENDERS], starting[TENDERS], has_quit[TENDERS], adopted, adopted_left
bool leaving[TENDERS], owes_release[TENDERS]

// By the Tender that started the claimant: its state, and the owner on its record.
mtype claimant[TENDERS] = NONE
byte owner[TENDERS] = NOBODY

#define RUNS(c) (claimant[c] == TRYING || claimant[c] == INDEXING)
#define ORPHAN(c) (owner[c] == LEFT || (owner[c] < TENDERS && !alive[owner[c]]))
#define ADOPTABLE(c) (ORPHAN(c) && claimant[c] != NONE)
#define OWNS(t) (owner[0] == t || owner[1] == t || owner[2] == t)
#define ANY(condition) (condition(0) || condition(1) || condition(2))

inline release() {
  atomic {
    if
    :: lock == me -> lock = NOBODY
#ifdef RELEASE_FAILS
    :: lock == me && faults < FAULTS -> faults++; owes_release[me] = true
#endif
    :: else
    fi
  }
}

inline supervise() {
  atomic {
    if
    :: row == READY -> goto done
    :: lock == NOBODY || (lock != NOBODY && !alive[lock]) -> lock = me
    fi
  }
#ifndef NO_ADOPTION
  if
  :: atomic { ADOPTABLE(0) -> c = 0 }
  :: atomic { ADOPTABLE(1) -> c = 1 }
  :: !ADOPTABLE(0) && !ADOPTABLE(1) -> goto waiting
  fi
  if
  :: atomic { adopted_left = adopted_left || owner[c] == LEFT; owner[c] = me; adopted = true }; goto claiming
#ifdef ADOPTION_FAILS
  :: atomic { me != LAST && faults < FAULTS -> faults++ }
#ifndef KEEPS_LOCK
     release()
#endif
     goto given_up
#endif
  fi
#endif

waiting:
  if :: row == READY -> goto done :: row == EXPIRING || row == STALE fi
  atomic { c = me; starting[me] = true; claimant[c] = HELD }
  owner[c] = me
  atomic { claimant[c] = (claimant[c] == HELD && (!halted[me] || leaving[me]) -> TRYING : NONE); starting[me] = false }

claiming:
  atomic { claimant[c] == NONE -> owner[c] = NOBODY; failures++ }
  if :: row != READY && failures < MAX_FAILURES -> goto waiting :: else fi

done:
  release()
given_up:
  skip
}

inline stop_claimant(c) { if :: owner[c] == me -> claimant[c] = NONE; owner[c] = NOBODY :: else fi }

inline shut_down() {
  skip
#ifdef RELEASE_BEFORE_JOIN
  release()
#endif
  atomic { stop_claimant(0); stop_claimant(1) }
  release()
  atomic { has_quit[me] = true; alive[me] = false }
}

inline leave_claimant(c) { if :: owner[c] == me -> owner[c] = LEFT :: else fi }

inline leave() {
#ifndef STAYS_OWNER
  atomic { leave_claimant(0); leave_claimant(1) }
#endif
#ifndef LEAVES_WITH_LOCK
  release()
#endif
  skip
}

active [TENDERS] proctype tender() {
  byte me = _pid, c, failures
  {
    { supervise() } unless { halted[me] && !starting[me] }
    if :: leaving[me] -> leave() :: halted[me] && !leaving[me] -> shut_down() fi
  } unless { atomic { !alive[me] -> c = 0; failures = 0 } }
}

#define CAN_CLAIM(c) (claimant[c] == TRYING && row == STALE)
#define INDEXES(c) (claimant[c] == INDEXING)
#define IS_DONE(c) (RUNS(c) && row == READY)
#define IS_ABANDONED(c) (claimant[c] == HELD && !alive[c])
#define IS_SPENT(c) (ORPHAN(c) && claimant[c] == NONE)

inline step(c) {
  if
  :: CAN_CLAIM(c) -> claimant[c] = INDEXING; row = LEASED
  :: INDEXES(c) && row != READY -> row = READY
  :: IS_DONE(c) || IS_ABANDONED(c) -> claimant[c] = NONE
  :: IS_SPENT(c) -> owner[c] = NOBODY  // A sweep.
  fi
}

inline repeat_release(t) {
  owes_release[t] && alive[t]
#ifdef REPEAT_FREES_ANY
  lock = NOBODY  // It never learns that it has worked.
#else
  if :: lock == t -> lock = NOBODY :: else fi
  owes_release[t] = false
#endif
}

// What must happen in the end: Codex works, a lease that nobody renews expires, and a full disk gets space again.
active proctype codex() {
  do
  :: atomic { step(0) }
  :: atomic { step(1) }
  :: atomic { step(2) }
  :: atomic { row == LEASED && !ANY(INDEXES) -> row = EXPIRING }
  :: atomic { row == EXPIRING -> row = STALE }
#if defined(RELEASE_FAILS) && !defined(NO_REPEAT)
  :: atomic { repeat_release(0) }
  :: atomic { repeat_release(1) }
  :: atomic { repeat_release(2) }
#endif
  od
}

inline strike(t) {
  if
  :: alive[t] && t != LAST -> alive[t] = false
  :: alive[t] && t != LAST && !halted[t] -> halted[t] = true
#ifdef LEAVES
  :: alive[t] && t != LAST && !halted[t] -> halted[t] = true; leaving[t] = true
#endif
  :: claimant[t] != NONE -> claimant[t] = NONE  // Killed, or tired of waiting for a lease that was renewed.
  fi
}

// What may happen, or never.
active proctype chance() {
  do
  :: atomic {
       faults < FAULTS
       if
       :: strike(0)
       :: strike(1)
       :: strike(2)
       :: row == EXPIRING || row == STALE -> row = LEASED
       :: skip
       fi
       faults++
     }
  od
}

// Spin's fair search can miss a cycle in a state where no process can move, so this one always can.
active proctype idle() {
  do :: faults = faults od
}

#define QUIT_CLEANLY(t) (!has_quit[t] || !OWNS(t))

ltl one_claimant { [] (RUNS(0) + RUNS(1) + RUNS(2) <= 1) }
ltl quit_joins_claimant { [] (QUIT_CLEANLY(0) && QUIT_CLEANLY(1)) }
ltl wedge_is_recovered { <> (row == READY) }
ltl claimants_settle { <> [] (owner[0] == NOBODY && owner[1] == NOBODY && owner[2] == NOBODY) }
ltl lock_comes_free { <> [] (lock == NOBODY || !alive[lock]) }
ltl never_adopts_left { [] !adopted_left }
ltl never_adopts { [] !adopted }
