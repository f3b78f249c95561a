# Writes the parts of sim/segment/sram_map.h. It reads the lines of calls.awk, which it passes on, the
# map's lines for the native program's sections, the chip's sections (objdump -hw), and its symbols
# (nm -nS -t d). With bounds=1 it reads only the native program's symbols.

function part(kind, begin, end) {
    if (end > begin)
        print kind, begin, end - begin
}

BEGIN {
    sram = @SIM_SRAM_BYTES@
    program_at = @SIM_PROGRAM_AT@
    guard_bytes = @CHIP_GUARD_BYTES@
}

$1 == "section" { is_in_sram_natively[$4] = 1 }

# Sections of one kind that follow each other make one part.
$7 ~ /^2\*\*/ {
    begin = hex($4)
    end = begin + hex($3)
    if ($0 !~ /ALLOC/ || end == begin || end <= program_at || begin >= sram)
        next
    kind = $0 ~ /CODE/ || $2 ~ /^\.rodata/ ? "code" : \
           $2 in is_in_sram_natively || $2 ~ /bank[1-3]$/ ? "bank" : "globals"
    if (kind != kinds[parts] || begin < ends[parts] || begin >= ends[parts] + 8) {
        kinds[++parts] = kind
        begins[parts] = begin < program_at ? program_at : begin
    }
    ends[parts] = end < sram ? end : sram
    next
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
    arena = value["chip_malloc_start"]
    for (i = 1; i <= parts; i++) {
        has_arena = kinds[i] == "globals" && begins[i] <= arena && arena < ends[i] + 8
        part(kinds[i], begins[i], has_arena ? arena : ends[i])
        if (has_arena)
            part(kinds[i], value["chip_data_end"] + guard_bytes, ends[i])
    }
    if (value["chip_has_heap"]) { # only OpenSHMEM reads it
        print "globals @CHIP_IDS_ADDRESS@ @CHIP_IDS_BYTES@"
        print "symbol @CHIP_IDS_ADDRESS@ @CHIP_IDS_BYTES@ the table of core ids"
    }
    part("malloc", arena, value["chip_malloc_end"])
    if (value["chip_malloc_end"] > arena)
        print "arena", value["chip_malloc_end"] - arena
    if (value["chip_has_heap"])
        print "heap", value["chip_heap_start"], guard - value["chip_heap_start"]
    part("guard", guard, guard + guard_bytes)
    part("stack", stack_bytes < top ? top - stack_bytes : 0, top)
    prefixed = "_main" in value
    for (i = 1; i <= symbols; i++) {
        name = prefixed && names[i] ~ /^_/ ? substr(names[i], 2) : names[i]
        sub(/\..*/, "", name)
        print "symbol", starts[i], sizes[i], name
    }
}
