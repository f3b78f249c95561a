# shellcheck shell=bash disable=SC2034,SC2154
# For tests that watch a job while it runs. Source it after tap.sh.

export EPIMESH_SOCKETS=$scratch/sockets

has_lines() { # COUNT REGEX FILE
    (($(grep -cE -- "$2" "$3") >= $1))
}

begin_job() { # LINES oshrun arguments: sets $job, and waits for that many lines of "ready"
    : >job.out
    "$bin/oshrun" "${@:2}" >job.out 2>job.err </dev/null &
    job=$!
    eventually has_lines "$1" '^ready' job.out
}

end_job() { # waits for $job, and sets $status and the files out and err
    eventually are_gone "$job" || kill -KILL "$job"
    wait "$job"
    status=$?
    cp job.out out
    cp job.err err
} 2>/dev/null

ready_pids() { # FILE: the numbers on its lines of "ready PID..."
    sed -n 's/^ready //p' "$1" | xargs
}

expect_gone() { # NAME COUNT [WAIT]: the processes named on out's "ready" lines have all ended
    local pids
    read -ra pids < <(ready_pids out)
    if ((${#pids[@]} != $2)); then
        fail "$1" "${#pids[@]} processes were named, not $2"
    else
        check "$1" "${@:3}" are_gone "${pids[@]}"
    fi
}

expect_refusal() { # NAME STATUS REGEX: one line on standard error, and nothing else
    if [[ -s out || $(wc -l <err) != 1 ]]; then
        fail "$1" "expected one line, on standard error"
    else
        expect_status "$1" "$2" "^epimesh: .*$3"
    fi
}

refuses() { # STATUS REGEX oshrun arguments
    launch "${@:3}"
    expect_refusal "refuses: ${*:3}" "$1" "$2"
}

as_nobody() { # sets $nobody to a prefix that runs a command as another user, if that can be done
    nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
    "${nobody[@]}" true 2>/dev/null && return
    skip "tests as another user" "only root can become one"
    return 1
}

share_build() { # copies what a user needs of the build to ./shared, which anyone can read
    mkdir -p shared/bin shared/lib/epimesh shared/home
    cp "$bin/oshrun" "$bin/epimesh" shared/bin
    cp "$build"/lib/libshmem.so.* shared/lib
    cp -r "$build/lib/epimesh/gdb" shared/lib/epimesh
    chmod -R a+rX "$scratch/shared"
    chmod a+x "$scratch"
    chmod a+rwx shared/home
    nobody+=(env "LD_LIBRARY_PATH=$scratch/shared/lib" "HOME=$scratch/shared/home"
        "EPIMESH_SOCKETS=$scratch/shared/home/sockets")
}
