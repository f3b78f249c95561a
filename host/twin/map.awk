# Writes the parts of sim/segment/sram_map.h. It reads the lines of calls.awk, which it passes on, and
# then the chip's symbols (nm -nS -t d). With bounds=1 it reads only the native program's symbols.

function part(kind, begin, end) {
    if (end > begin)
        print kind, begin, end - begin
}

BEGIN {
    sram = @SIM_SRAM_BYTES@
    program_at = @SIM_PROGRAM_AT@
    guard_bytes = 64
    core_ids_at = 104
    core_ids_bytes = 128
}

$1 ~ /^(function|calls?)$/ {
    print
    if ($1 == "calls")
        stack_bytes = $2 + 0
    next
}

# Smaller variables may be the C library's or ours, and a struct can be a little smaller on the chip.
bounds && NF == 4 && $3 ~ /[bBdD]/ && $2 + 0 >= 64 && $1 + 0 >= @SIM_GLOBALS_AT@ && $1 + 0 < @SIM_STACK_AT@ {
    variables += $2
}

!bounds && $1 ~ /^[0-9]+$/ {
    value[$NF] = $1 + 0
    if (NF == 4 && $1 + 0 >= program_at && $1 + 0 < sram && $1 + 0 >= named_to) {
        names[++symbols] = $NF
        starts[symbols] = $1 + 0
        sizes[symbols] = $2 + 0
        named_to = $1 + $2
    }
}

END {
    if (bounds) {
        part("program", program_at, program_at + variables < sram ? program_at + variables : sram)
        exit
    }
    top = value["chip_stack_top"] + 8 # see calls.awk
    guard = value["chip_heap_end"]
    part("code", program_at, value["chip_constructors_end"])
    part("globals", value["chip_constructors_end"], value["chip_malloc_start"])
    if (value["chip_has_heap"]) { # only OpenSHMEM reads it
        part("globals", core_ids_at, core_ids_at + core_ids_bytes)
        print "symbol", core_ids_at, core_ids_bytes, "the table of core ids"
    }
    part("malloc", value["chip_malloc_start"], value["chip_malloc_end"])
    if (value["chip_malloc_end"] > value["chip_malloc_start"])
        print "arena", value["chip_malloc_end"] - value["chip_malloc_start"]
    for (bank = 1; bank <= 3; bank++)
        part("bank", bank * sram / 4, bank * sram / 4 + value["chip_bank" bank "_bytes"])
    if (value["chip_has_heap"])
        print "heap", value["chip_heap_start"], guard - value["chip_heap_start"]
    part("guard", guard, guard + guard_bytes)
    part("stack", stack_bytes < top ? top - stack_bytes : 0, top)
    free_at = value["chip_data_end"] + guard_bytes # a program's own variable may have that name
    if (value["end"] == free_at || value["_end"] == free_at)
        print "uses-end"
    prefixed = "_main" in value
    for (i = 1; i <= symbols; i++) {
        name = prefixed && names[i] ~ /^_/ ? substr(names[i], 2) : names[i]
        sub(/\..*/, "", name)
        print "symbol", starts[i], sizes[i], name
    }
}
