# Reads a linked program's section table (objdump -hw), then its symbols, largest first (nm), and
# fails with the reason unless its variables fit in a core.

function fail(reason) {
    print "epimesh: " program ": " reason
    failed = 1
}

BEGIN {
    sram = @SIM_SRAM_BYTES@
    window = @SIM_WINDOW_BYTES@
    globals_at = @SIM_GLOBALS_AT@
    dram_end = @SIM_DRAM_ADDRESS@ + @SIM_DRAM_BYTES@
    room = in_dram ? @SIM_STACK_AT@ - globals_at - @SIM_FIRST_PAGE_BYTES@ : sram - @SIM_PROGRAM_AT@
    globals_end = globals_at
}

$7 ~ /^2\*\*/ {
    start = hex($4)
    end = start + hex($3)
    if ($0 ~ /ALLOC/) {
        if (start >= globals_at && start < window && end > globals_end)
            globals_end = end
    } else if (start > 0 && end > start) {
        is_dram = start >= @SIM_DRAM_ADDRESS@ && start < dram_end
        limit = is_dram ? dram_end : start - start % window + sram
        if (end > limit)
            fail(sprintf("section %s runs %d bytes past the end of %s", $2, end - limit,
                is_dram ? "DRAM" : "SRAM"))
        for (other in starts)
            if (start < ends[other] && starts[other] < end)
                fail("sections " other " and " $2 " overlap")
        starts[$2] = start
        ends[$2] = end
        if (start >= @SIM_PROGRAM_AT@ && start < window && !in_dram)
            placed += end - start
    }
    next
}

$1 ~ /^[0-9]+$/ && $2 ~ /^[0-9]+$/ && $1 + 0 < window && listed++ < 5 {
    bytes = $2 + 0
    $1 = $2 = $3 = ""
    largest = largest sprintf("\n  %8d  %s", bytes, substr($0, 4))
}

END {
    if (globals_end - globals_at + placed > room)
        fail(sprintf("its globals take %d bytes, and %s has room for %d; the largest are%s",
            globals_end - globals_at + placed, in_dram ? "a core's window" : "a core's 32 KB of SRAM",
            room, largest))
    exit failed
}
