# Puts probes in gcc's x86 assembly, and lists them: sim/segment/probes.h has the format.
# With -gstatement-frontiers, gcc marks where each statement begins by a .loc that has is_stmt 1.

BEGIN {
    STATEMENTS = 0; DIVISION = 1; RECIPROCAL = 2; LONG_DIVISION = 3
    is_statement = 1
}

function list_probe(its_kind, its_places) {
    kind[++probes] = its_kind
    places[probes] = its_places
    return probes
}

function print_probe(number) { print ".Lprobe" number ":\t.byte 0x0f, 0x1f, 0x44, 0, 0" }

# A block's probe waits until a frame's pointer is set: gdb and hooks.awk know that by its instructions.
waiting && /^(\t[a-z]|\.L[0-9]+:|#APP|\t\.(cfi_endproc|section))/ &&
!/^\t(pushl\t(%ebp|-4\(%ecx\))|leal\t4\(%esp\), %ecx|andl\t\$-[0-9]+, %esp|movl\t%esp, %ebp|endbr32)$/ {
    print_probe(waiting)
    waiting = 0
}

$1 == "call" && $2 ~ /^__u?(divdi3|moddi3|divmoddi4)/ && place != "" {
    print_probe(list_probe(LONG_DIVISION, place))
    is_signed[probes] = $2 !~ /^__u/
}

# gdb drops a line's later entries if they have a discriminator, though the first may be no statement.
$1 == ".loc" && !inline_assembly {
    if ($2 ":" $3 != line)
        lacks_statement = /is_stmt 0/ || (!is_statement && !/is_stmt 1/)
    line = $2 ":" $3
    if (lacks_statement)
        sub(/ discriminator [0-9]+/, "")
    if (/is_stmt 1/)
        lacks_statement = 0
}

{ print }

$1 == "#APP" || $1 == "#NO_APP" { inline_assembly = $1 == "#APP" }
inline_assembly { next }

$1 == ".file" && $2 ~ /^[0-9]+$/ {
    name = $0
    sub(/"$/, "", name)
    sub(/^.*[^\\]"/, "", name)
    folder = ENVIRON["PWD"] "/"
    gsub(/["\\]/, "_", folder)
    file[$2] = (name ~ /^\// ? "" : folder) name
}

# A function's first .loc is its opening brace, and not a statement.
$1 == ".type" && /@function/ { at_brace = $2 !~ /\.cold/ }

$1 == ".loc" {
    if (match($0, /is_stmt [01]/))
        is_statement = substr($0, RSTART + RLENGTH - 1, 1) == 1
    place = file[$2] ":" $3 ":" $4
    if (is_statement && !at_brace && block_probe)
        places[block_probe] = places[block_probe] "\\t" place
    else if (is_statement && !at_brace)
        block_probe = waiting = list_probe(STATEMENTS, place)
    at_brace = 0
}

$1 ~ /^(\.L[0-9]+:|j[a-z]+|ret|\.cfi_endproc)$/ { block_probe = reciprocal = 0 }

# The chip takes longer to divide the more bits the quotient has.
$1 ~ /^i?(div|mul)l$/ && $0 !~ /, / && place != "" {
    print_probe(list_probe($1 ~ /div/ ? DIVISION : RECIPROCAL, place))
    is_signed[probes] = $1 ~ /^i/
    reciprocal = $1 ~ /mul/ ? probes : 0
}
reciprocal && $1 ~ /^s[ah]rl$/ && $2 !~ /^(\$31|%cl),/ && place == places[reciprocal] {
    shift[reciprocal] = $2 ~ /^\$/ ? substr($2, 2) + 0 : 1
    reciprocal = 0
}

END {
    if (probes)
        print "\t.section .debug_epimesh_probes, \"\", @progbits"
    for (i = 1; i <= probes; i++)
        printf "\t.long .Lprobe%d\n\t.byte %d, %d, %d\n\t.string \"%s\"\n", i, kind[i],
            is_signed[i], shift[i], places[i]
}
