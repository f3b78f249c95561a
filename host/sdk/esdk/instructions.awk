# Finds the chip's assembly: the asm statements in a compiler's output, or the functions and data of
# a file that was written by hand. What operations.awk cannot translate is an error, even if x86 has an
# instruction so named.

function refuse(statement) {
    if (!(place in refused))
        printf "%s: error: `%s` is assembly that does not run here, where cores run native code\n", \
            place, statement >"/dev/stderr"
    refused[place] = failed = 1
}

function trim(text) {
    gsub(/^[ \t\r]+|[ \t\r]+$/, "", text)
    return text
}

# A string may hold what would otherwise start a comment or end a statement.
function protect_strings(text,    done, string) {
    while (match(text, /"([^"\\]|\\.)*"/)) {
        done = done substr(text, 1, RSTART - 1)
        string = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        gsub(/;/, "\\073", string)
        gsub(/`/, "\\140", string)
        gsub(/\//, "\\057", string)
        done = done string
    }
    return done text
}

function without_comments(text,    kept, at) {
    for (kept = ""; text != ""; in_comment = !in_comment) {
        at = index(text, in_comment ? "*/" : "/*")
        if (!in_comment && index(substr(text, 1, at ? at : length(text)), "//"))
            return kept substr(text, 1, index(text, "//") - 1)
        if (!in_comment)
            kept = kept (at ? substr(text, 1, at - 1) " " : text)
        if (!at)
            break
        text = substr(text, at + 2)
    }
    return kept
}

function is_understood(statement,    before, arithmetic_before, understood) {
    before = code
    arithmetic_before = arithmetic
    understood = translate(statement)
    code = before
    arithmetic = arithmetic_before
    return understood
}

# For the chip's assembler a backquote ends a statement, and a semicolon starts a comment. In inline
# assembly, an instruction that follows a semicolon is still run.
function split_line(text, statements,    parts, count, i) {
    count = split(without_comments(protect_strings(text)), parts, ";")
    text = parts[1]
    for (i = 2; compiled && i <= count && is_understood(trim(parts[i])); i++) {
        text = text "`" parts[i]
        if (!(place in warned) && tolower(trim(parts[i])) != "nop")
            printf "%s: warning: the chip's assembler takes `;%s` for a comment: use \\n\n", \
                warned[place] = place, parts[i] >"/dev/stderr"
    }
    return split(text, statements, "`")
}

# Whether `idle` is the next instruction after line `at`, of which `rest` is left, but for `gie`.
function idle_is_next(rest, at,    text) {
    for (text = rest; at < NR && length(text) < 400 && tolower(text) !~ /idle/; text = text "`" lines[at])
        at++
    text = tolower(text) "`"
    gsub(/;/, "`", text)
    return text ~ /^([ \t]*([#.\/][^`]*|(gie|nop)[ \t]*(\/[^`]*)?)?`)*[ \t]*idle[ \t`\/]/
}

function rest_of(statements, from, count,    text) {
    for (text = ""; from <= count; from++)
        text = text "`" statements[from]
    return text
}

function check_purpose() {
    if (arithmetic != "" && !moves_special)
        refuse(arithmetic)
}

function inline_line(at,    statements, count, i, statement) {
    count = split_line(lines[at], statements)
    for (i = 1; i <= count; i++) {
        statement = trim(statements[i])
        if (statement ~ /^([A-Za-z0-9_.$]+:|\.(globl|global|loc)[ \t].*)$/)
            print statement
        else if (statement !~ /^(#.*|\.(b|p2)?align[wl]?[ \t].*)?$/ &&
                 !translate(statement, idle_is_next(rest_of(statements, i + 1, count), at)))
            refuse(statement)
    }
}

# The compiler brackets each asm statement with two lines that give its place.
function read_compiled(    at, quoted, functions, count) {
    for (at = 1; at <= NR; at++) {
        if (place != "" && lines[at] != "# 0 \"\" 2") {
            inline_line(at)
            continue
        }
        if (place != "") {
            check_purpose()
            if (code != "") {
                print "\tcall asm." ++count
                functions = functions end_function("asm." count)
            }
            place = ""
        } else if (lines[at] ~ /^# [0-9]+ ".*" 1$/) {
            split(lines[at], quoted, "\"")
            place = quoted[2] ":" (substr(quoted[1], 3) + 0)
            begin_function()
        } else if (match(lines[at], /^[ \t]*# bound [a-z0-9]+ [%a-z0-9_]+ /)) { # from registers.awk
            split(lines[at], quoted, " ")
            bound[quoted[3], substr(lines[at], RSTART + RLENGTH)] = quoted[4]
        }
        print lines[at]
    }
    printf "%s", functions
}

# r0 to r3 are the arguments, and r0 is the result.
function begin_written(name,    i) {
    begin_function()
    current = name
    for (i = 0; i < 4; i++) {
        emit("mov " 8 + 4 * i "(%ebp), %eax")
        store("r" i)
    }
}

# Older compilers put an underscore before C's names.
function drop_underscore(name) {
    if (name ~ /^_/)
        printf "\t.weak %s\n\t.set %s, %s\n", substr(name, 2), substr(name, 2), name
}

function end_written() {
    check_purpose()
    load("r0", "%eax")
    store("%eax")
    printf "%s\t.globl %s\n", end_function(current), current
    drop_underscore(current)
    current = ""
}

# A label waits for the statement that shows whether it begins a function. .LatNAME keeps its place.
function place_label() {
    if (label != "")
        print "\t.set " label ", .Lat" label
    drop_underscore(label)
    label = ""
}

# Outside functions, data and its directives are x86's too, but for the sizes of .word and .align.
function pass_directive(statement) {
    if (statement ~ /^\.(section|text|data|bss)([ \t]|$)/ ||
        statement ~ /^\.(byte|short|hword|word|int|long|quad|[248]byte|float|single|double)[ \t]/ ||
        statement ~ /^\.(asci[iz]|string|space|skip|zero|fill|incbin|l?comm|rept|endr)([ \t]|$)/)
        place_label()
    else if (statement !~ /^\.(globa?l|weak|set|equ|(b|p2)?align[wl]?)[ \t]/)
        return 0
    sub(/^\.word/, ".long", statement)
    sub(/^\.align/, ".p2align", statement)
    print "\t" statement
    return 1
}

function written_statement(statement, idle_follows) {
    if (match(statement, /^[A-Za-z_.][A-Za-z0-9_.$]*:/)) {
        if (current == "") {
            place_label()
            label = substr(statement, 1, RLENGTH - 1)
            print ".Lat" label ":"
        }
        sub(/^[^:]*:[ \t]*/, "", statement)
    }
    if (current == "" && pass_directive(statement))
        return
    if (statement ~ /^(\.(file|text|section|type|size|globa?l|(b|p2)?align[wl]?)([ \t].*)?)?$/)
        return
    if (label != "")
        begin_written(label)
    label = ""
    if (current != "" && tolower(statement) ~ /^(rts|rti|jr[ \t]+lr)$/)
        end_written()
    else if (current == "" || !translate(statement, idle_follows))
        refuse(statement)
}

# Only data, and straight functions that move special registers. After the first error there is no
# more to say.
function read_written(    at, file, line, quoted, statements, count, i) {
    file = FILENAME
    for (at = 1; at <= NR && !failed; at++) {
        place = file ":" ++line
        if (lines[at] ~ /^# [0-9]+ "/) {
            split(lines[at], quoted, "\"")
            file = quoted[2]
            line = substr(quoted[1], 3) - 1
        }
        count = lines[at] ~ /^[ \t]*#/ ? 0 : split_line(lines[at], statements)
        for (i = 1; i <= count; i++)
            written_statement(trim(statements[i]),
                idle_is_next(rest_of(statements, i + 1, count), at))
    }
    place_label()
    print "\t.section .note.GNU-stack, \"\", @progbits"
    if (failed || current != "") {
        printf "%s: Epiphany assembly does not run here, but for data and short functions that " \
            "move special registers\n", file >"/dev/stderr"
        failed = 1
    }
}

{ lines[NR] = $0 }
/^\t\.section\t"?\.note\.GNU-stack"?,/ { compiled = 1 }

END {
    if (compiled)
        read_compiled()
    else
        read_written()
    if (failed && compiled)
        print "epimesh: note: these are understood: idle, nop, gie, gid, wand, trap, mbkpt, bitr, " \
            "shifts, testset,\n  and movfs and movts with the integer operations that serve them" \
            >"/dev/stderr"
    exit failed
}
