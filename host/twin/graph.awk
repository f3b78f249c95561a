# Reads the cross compiler's assembly, as -dA comments it, and prints more: a section that describes
# each function's basic blocks. host/tools/profile/chip_code.h has the format. The linker keeps a
# description only if it keeps the function.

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
function instruction(text,    word, value) {
    if (split(text, word, /[ \t,]+/) < 1 || word[1] !~ /^[a-z]/ || word[1] ~ /:$/)
        return
    run++
    if (word[1] ~ /^bl?$/ && word[2] ~ /^[A-Za-z_]/) {
        call(word[2])
    } else if (word[1] ~ /^j(al)?r$/) {
        if (holds[word[2]] ~ /^[A-Za-z_]/)
            call(holds[word[2]])
    } else if (word[1] == "mov") {
        value = word[3] in holds ? holds[word[3]] : word[3] ~ /^(%low|#|[0-9])/ ? word[3] : ""
        gsub(/%low|[#()]/, "", value)
        holds[word[2]] = value
    } else if (word[1] !~ /^(movt|str)/) {
        delete holds[word[2]]
    }
}

BEGIN { is_statement = 1 }

$1 == ".file" && $2 ~ /^"/ { unit = $0; gsub(/^[^"]*"|"$/, "", unit) }
$1 == ".file" && $2 ~ /^[0-9]+$/ {
    name = $0
    sub(/"$/, "", name)
    sub(/^.*(\/|[^\\]")/, "", name)
    file[$2] = name
}

$1 == ".type" && /[@%]function/ {
    name = $2
    sub(/,.*/, "", name)
    print "\t.section .epimesh.graph, \"o\", @progbits, " name
    sub(/^_/, "", name)
    record("function " name " " unit)
    in_function = at_brace = 1
    split("", holds)
}
!in_function { next }

$1 == ".size" {
    end_run()
    in_function = 0
}

$1 == ";" && $2 == "BLOCK" {
    end_run()
    record("block " $3 + 0)
}

$1 == ";" && $2 == "SUCC:" {
    for (i = 3; i <= NF; i++)
        if ($i ~ /^([0-9]+|EXIT)$/)
            record("edge " ($i + 0) " " ($(i + 1) ~ /^\[[0-9]/ ? substr($(i + 1), 2) + 0 : \
                                         $(i + 1) ~ /^\[never/ ? 0 : 100))
}

# As in sim/chip/probes.awk.
$1 == ".loc" {
    end_run()
    if (match($0, /is_stmt [01]/))
        is_statement = substr($0, RSTART + RLENGTH - 1, 1) == 1
    line = file[$2] ":" $3
    if (is_statement && !at_brace)
        record("statement " line ":" $4)
    at_brace = 0
}

/^[ \t]/ {
    sub(/;.*/, "")
    for (i = split($0, parts, "`"); i > 0; i--) {
        sub(/^[ \t]+/, "", parts[i])
        instruction(parts[i])
    }
}
