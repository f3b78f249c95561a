# shellcheck shell=bash disable=SC2154
# What the tests of seeds share. Source it after tap.sh.

expect_passed() { # NAME SEEDS oshrun arguments: every seed orders the whole run, and passes
    launch --explore "$2" "${@:3}"
    expect_equal "$1" "$status $(tail -n 1 err)" "0 epimesh: explore: $2 of $2 seeds passed"
}

expect_found() { # NAME oshrun arguments: some seed fails, and its command replays it
    reports "$1 fails within 100 seeds" 1 'explore: seed [0-9]+ failed with status 1' --explore 100 "${@:2}"
    local found replay
    found=$(cat out && sed '/^epimesh: explore: /,$d' <(grep -v 'seeds passed' err))
    replay=$(tail -n 1 err)
    capture bash -c "$replay"
    expect_equal "$1 replays" "$status $(cat out err)" "1 $found"
}

# Each seed passes with no note, and prints the same again on $other_cpus, by default one CPU.
# Not all seeds print the same.
expect_repeats() { # NAME "SEEDS" oshrun arguments
    local seed faults=() seen=()
    for seed in $2; do
        launch --seed "$seed" "${@:3}"
        [[ $status == 0 && ! -s err && -s out ]] || faults+=("seed $seed: $status $(head -n 1 err)")
        mv out "first.$seed"
        capture taskset -c "${other_cpus:-$one_cpu}" "$bin/oshrun" --seed "$seed" "${@:3}"
        cmp -s out "first.$seed" || faults+=("seed $seed differs: $(head -n 1 err)")
        seen+=("$(cksum <out)")
    done
    (($(printf '%s\n' "${seen[@]}" | sort -u | wc -l) > 1)) || faults+=("all seeds are alike")
    expect_equal "$1" "${faults[*]}" ""
}
