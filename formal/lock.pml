// The owner lock, one file operation to a step. Three Tenders contend for the lock of a dead owner. The first two
// release it if they win, and one of those may crash at any step. A dead Tender's PID may be reused.
//
// check: one_supervisor holds
// check: live_owner_stays holds
// check: someone_takes_over holds
//
// Mutants, which must be caught:
// check: one_supervisor fails NO_RECHECK
// check: one_supervisor fails NO_TOMBSTONE
// check: live_owner_stays fails UNKNOWN_IS_DEAD
// check: someone_takes_over fails PID_ONLY

#define LAST 3       // Stays for good, so that someone is left to take over.
#define EARLIER 4    // The owner of generation 1, dead from the start.
#define TOMBSTONE 5
#define GENERATIONS 7

byte file[GENERATIONS] = { 0, EARLIER, 0, 0, 0, 0, 0 }  // The owner that each generation names, or 0 for no file.
bool alive[5] = { false, true, true, true, false }
bool reused[5]
bool supervising[5]
bool displaced

#define SUPERVISORS (supervising[1] + supervising[2] + supervising[3])
#define HIGHEST (file[6] -> 6 : (file[5] -> 5 : (file[4] -> 4 : (file[3] -> 3 : (file[2] -> 2 : (file[1] -> 1 : 0))))))

#ifdef PID_ONLY
#define SEEMS_DEAD(owner) (!alive[owner] && !reused[owner])
#else
#define SEEMS_DEAD(owner) (!alive[owner])
#endif

inline top() {
  do
  :: generation = HIGHEST
     atomic {
       owner = (generation == 0 -> TOMBSTONE : file[generation])
       if :: owner -> break :: else fi
     }
  od
}

inline claim(name) {
  atomic {
    generation++
    won = !file[generation]
    if
    :: won ->
       file[generation] = name
       displaced = displaced || (generation == HIGHEST && SUPERVISORS > 0)
    :: else
    fi
  }
  if
  :: won ->
#ifndef NO_RECHECK
     won = generation == HIGHEST
#endif
     if
     :: won -> do :: atomic { generation > 1 -> generation--; file[generation] = 0 } :: else -> break od
     :: else -> file[generation] = 0
     fi
  :: else
  fi
}

proctype tender(byte me) {
  byte generation, owner
  bool won

  {
    do
    :: top()
       if
       :: owner == TOMBSTONE || (owner != TOMBSTONE && SEEMS_DEAD(owner)) -> claim(me)
#ifdef UNKNOWN_IS_DEAD
       :: owner != TOMBSTONE -> claim(me)
#endif
       :: else
       fi
       atomic { generation = 0; owner = 0; if :: won -> supervising[me] = true; break :: else fi }
    od

    atomic { me != LAST -> supervising[me] = false }
    top()
    if
#ifdef NO_TOMBSTONE
    :: owner == me -> file[generation] = 0
#else
    :: owner == me -> claim(TOMBSTONE)
#endif
    :: else
    fi
  } unless { atomic { !alive[me] -> generation = 0; owner = 0; won = false } }
}

init {
  atomic {
    if :: reused[EARLIER] = true :: skip fi
    run tender(1); run tender(2); run tender(LAST)
  }
  if
  :: atomic { alive[1] = false; supervising[1] = false; reused[1] = reused[EARLIER] }
  :: skip
  fi
}

ltl one_supervisor { [] (SUPERVISORS <= 1) }
ltl live_owner_stays { [] !displaced }
ltl someone_takes_over { <> supervising[LAST] }
