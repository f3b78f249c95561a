/*
 * Threads that are blocked outside the library are called stuck only if they are. Two hand a turn
 * to and fro by futex, and either may stop doing so. The daemon reads each one's state and its
 * count of context switches at different moments, as report_read_thread does.
 */
#define IS_SET(name) c_expr { (strstr)((getenv)("VARIANT"), #name) }
#define TURNS 3

bool blocked[2];
byte switches[2];

active [2] proctype thread() {
    do :: !blocked[_pid] ->
          if :: switches[_pid] < TURNS -> blocked[1 - _pid] = false :: skip fi;
          atomic { blocked[_pid] = true; switches[_pid]++ }
    od
}

inline read_thread(t) {
    if :: IS_SET(count_read_first) -> count = switches[t]; at_rest = at_rest && blocked[t]
       :: else -> at_rest = at_rest && blocked[t]; count = switches[t]
    fi;
    atomic { same = same && (IS_SET(no_counts) || count == seen[t]); seen[t] = count; count = 0 }
}

/* report_watch_tick, from its second look on. */
active proctype daemon() {
    bool probed, at_rest, same;
    byte count, seen[2];
    do :: atomic { at_rest = true; same = true }
          read_thread(0);
          read_thread(1);
          if :: probed && at_rest && same -> assert(blocked[0] && blocked[1]); break
             :: else -> probed = at_rest && !probed
          fi
    od
}
