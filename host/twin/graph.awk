# Reads the cross compiler's notes on vectorizing, and then its assembly, as -dA comments it. Prints
# more assembly: a section that describes each function's basic blocks. The linker keeps a
# description only if it keeps the function. host/tools/profile/chip_code.h has the format.

function record(text) { print "\t.ascii \"" text "\\n\"" }

function end_run() {
    if (run)
        record("instructions " run " " line)
    run = 0
}

function call(name) {
    sub(/^_/, "", name)
    record("call " name " " (holds["r2"] ~ /^[0-9]+$/ ? holds["r2"] : -1) " " line)
    delete holds["r2"]
}

# A long call goes through a register, and memcpy's length is in one, so this follows constants.
function instruction(text,    word, first, second, value) {
    if (split(text, word, /[ \t,]+/) < 1 || word[1] !~ /^[a-z]/ || word[1] ~ /:$/)
        return
    run++
    first = word[2] ""
    second = word[3] ""
    if (word[1] ~ /^bl?$/ && first ~ /^[A-Za-z_]/) {
        call(first)
    } else if (word[1] ~ /^j(al)?r$/) {
        if (holds[first] ~ /^[A-Za-z_]/)
            call(holds[first] "")
    } else if (word[1] == "mov") {
        value = second in holds ? holds[second] "" : second ~ /^(%low|#|[0-9])/ ? second : ""
        gsub(/%low|[#()]/, "", value)
        holds[first] = value
    } else if (word[1] !~ /^(movt|str)/) {
        delete holds[first]
    }
}

# Adds the blocks from `from` on to `body`. False if a way leaves the function without passing `last`.
function leads_only_to(last, from,    i) {
    if (from == 0)
        return 0
    if (from == last || from in body)
        return 1
    body[from] = 1
    for (i = 1; i <= ways[from]; i++)
        if (!leads_only_to(last, way[from, i]))
            return 0
    return 1
}

# A vectorized loop is known by the place of its test, which is its only way out.
function record_lanes(last,    i, member) {
    for (i = 1; i <= ways[last] && ways[last] == 2; i++) {
        split("", body)
        if (!leads_only_to(last, way[last, i]))
            continue
        body[last] = 1
        for (member in body)
            record("lanes " member " " lanes[last_statement[last]])
        return
    }
}

BEGIN { is_statement = 1 }

FILENAME == ARGV[1] {
    if (match($0, /vectorization factor (=|to) [0-9]+/)) {
        factor = substr($0, RSTART, RLENGTH)
        gsub(/[^0-9]/, "", factor)
    } else if (sub(/: optimized: loop vectorized.*/, "")) {
        sub(/.*\//, "")
        if (!($0 in lanes)) # the next is its epilogue
            lanes[$0] = factor
    }
    next
}

$1 == ".file" && $2 ~ /^[0-9]+$/ {
    name = $0
    sub(/"$/, "", name)
    sub(/^.*[^\\]"/, "", name)
    folder = ENVIRON["PWD"] "/"
    gsub(/["\\]/, "_", folder)
    file[$2] = (name ~ /^\// ? "" : folder) name
}

/^[A-Za-z_][A-Za-z0-9_.$]*:/ { label = substr($1, 1, length($1) - 1) }

# A function begins. This compiler does not give its symbol a type.
/^\.LFB[0-9]+:/ {
    name = label
    print "\t.section .epimesh.graph, \"o\", @progbits, " name
    sub(/^_/, "", name)
    record("function " name " " file[0])
    in_function = at_brace = 1
    split("", holds)
}
!in_function { next }

$1 == ".size" {
    end_run()
    in_function = 0
    for (block in last_statement)
        if (last_statement[block] in lanes)
            record_lanes(block + 0)
    split("", last_statement)
    split("", ways)
}

$1 == ";" && $2 == "BLOCK" {
    end_run()
    record("block " (block = $3 + 0))
}

$1 == ";" && $2 == "SUCC:" {
    for (i = 3; i <= NF; i++) {
        if ($i !~ /^([0-9]+|EXIT)$/)
            continue
        way[block, ++ways[block]] = $i + 0
        record("edge " ($i + 0) " " ($(i + 1) ~ /^\[[0-9]/ ? substr($(i + 1), 2) + 0 : \
                                     $(i + 1) ~ /^\[never/ ? 0 : 100))
    }
}

# As in sim/chip/probes.awk.
$1 == ".loc" {
    end_run()
    if (match($0, /is_stmt [01]/))
        is_statement = substr($0, RSTART + RLENGTH - 1, 1) == 1
    line = file[$2] ":" $3
    if (is_statement && !at_brace) {
        record("statement " (last_statement[block] = line ":" $4))
        sub(/.*\//, "", last_statement[block])
    }
    at_brace = 0
}

/^[ \t]/ {
    sub(/;.*/, "")
    for (i = split($0, parts, "`"); i > 0; i--) {
        sub(/^[ \t]+/, "", parts[i])
        instruction(parts[i])
    }
}
