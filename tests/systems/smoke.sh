# shellcheck shell=bash disable=SC2154
# What must work on every system. Compiling is apart from running, for a system that is emulated.

smoke_compile() {
    local sources=("$top"/tests/generator/*.c)
    compile "$top/examples/hello.c" --static-libshmem && mv hello hello-static
    compile "$top/examples/hello.c"
    compile smoke.c -O0
    compile "${sources[@]}" -O0 && mv "$(basename "${sources[0]}" .c)" generated
}

smoke_compile_race() {
    compile smoke.c -O0 --race -o smoke-race
}

at() { printf '%s\\b' "$(place_of smoke.c "/* $1 */")"; }

smoke_run() {
    launch -np 16 ./hello
    expect_equal "hello, on 16 PEs with the default heap" "$status $(grep -c ^Hello out) $(<err)" "0 16 "
    capture ./hello-static
    expect_equal "hello, by itself and with libshmem.a" "$status $(grep -c ^Hello out) $(<err)" "0 1 "
    passes_at 4 ./generated 1 threads
    passes_at 3 --seed=2 ./generated 2
    launch -np 2 --profile profile ./hello
    check "--profile" test "$status" = 0 -a -s profile/report.html

    reports "misuse names its line" 120 "shmem_int_p at .*$(at misuse)" -np 2 ./smoke misuse
    reports "a deadlock names its line" 121 "shmem_int_wait_until .*$(at deadlock)" -np 2 ./smoke deadlock
    reports "a crash has a stack" 139 "^ +main at .*$(at 'call crash')" -np 2 ./smoke crash
    check "which starts where the signal came" grep -q "crash at .*$(at crash)" <(grep -m 1 '^    ' err)
    reports "so has a call through a null pointer" 139 "^ +main at .*$(at 'call jump')" -np 2 ./smoke jump

    launch -np 3 ./smoke global_exit
    expect_equal "shmem_global_exit flushes a PE that waits" "$status $(<waited)" "7 1"
    check "and one that is writing, once" awk '$0 != NR { exit 1 } END { if (NR < 1000) exit 1 }' written
    check "and runs its caller's exit handlers" grep -qx handled out
}

smoke_run_race() {
    launch -np 2 ./smoke-race race
    expect_status "--race names both lines" 122 "$(at 'racing put')" "$(at 'racing load')"
    passes_at 2 ./smoke-race ordered
}
