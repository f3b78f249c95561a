# Finds the innermost loops in gcc's x86 assembly that have no branch, and no call but of hooks. It
# can tell whether each hook's address moves by a fixed stride.
#
# A second file sets `word`, the suffix of an instruction on addresses, and `argument`, the operand
# that a hook gets. It defines location(OPERAND), and rewrite(JUMP), which gets each such loop as
# `head` and body[1..lines], and returns whether it has printed it.

BEGIN { is_statement = 1 }

# A line that the copies leave out. Only the profile needs the probes, and it runs the original.
function is_note(line) { return line ~ /^(\t\.loc |\tnop$|\.L[A-Z]*[0-9]+:$|\.Lprobe|[ \t]*#[^AN])/ }

# A value is a list of the changing locations that it is a sum of, as they were when the lap began.
# "*" says that some have a constant factor, and "?" that it is no such sum.
function value_of(operand,    at) {
    at = location(operand)
    if (at == "")
        return operand ~ /^(\$|%rip$)/ ? "" : " ?"
    return at in value ? value[at] : at in is_written ? " " at : ""
}

function scaled(sum) { return sum == "" ? "" : sum " *" }

function address_of(operand,    parts, count) {
    count = split(operand, parts, /[(,)]/)
    return (count > 2 && parts[2] != "" ? value_of(parts[2]) : "") \
        (count == 4 ? value_of(parts[3]) : count == 5 ? scaled(value_of(parts[3])) : "")
}

function result_of(i) {
    if (name[i] == "mov" word)
        return value_of(source[i])
    if (name[i] == "lea" word)
        return address_of(source[i])
    if (name[i] == "add" word)
        return value_of(target[i]) value_of(source[i])
    if (name[i] == "sub" word)
        return value_of(target[i]) scaled(value_of(source[i]))
    if (name[i] ~ "^(inc|dec)" word "$")
        return value_of(target[i])
    if (name[i] ~ "^(sal|imul)" word "$" && source[i] ~ /^\$/)
        return scaled(value_of(last_source[i]))
    return " ?"
}

# Returns whether the instruction changes at most its last operand.
function parse(i,    text, operands, count) {
    text = name[i] = body[i]
    sub(/^\t/, "", name[i])
    sub(/[ \t].*/, "", name[i])
    sub(/^\t[^ \t]*[ \t]*/, "", text)
    sub(/[ \t]*#.*/, "", text)
    sub(/@PLT$/, "", text)
    count = split(text, operands, /, /)
    source[i] = operands[1]
    inputs[i] = name[i] ~ /^(mov|lea)/ ? operands[1] : text
    gsub(/, /, " ", inputs[i])
    last_source[i] = operands[2]
    target[i] = name[i] ~ /^(cmp|test)[bwlq]$/ ? "" : operands[count]
    width[i] = name[i] == "call" && text ~ /^__tsan_(read|write)[1248]$/ ? substr(text, length(text)) : 0
    if (count < 2)
        return width[i] || name[i] ~ /^((inc|dec|neg|not|s[ah][lr])[bwlq]|set[a-z]*)$/
    return body[i] ~ /^\t[a-z]/ && name[i] !~ /^(lock|rep|xchg|xadd|cmpxchg|mulx|v?pcmp[ei]stri)/
}

function parse_all(    i) {
    split("", is_written)
    for (i = 1; i <= lines; i++)
        if (is_note(body[i]))
            name[i] = inputs[i] = target[i] = width[i] = ""
        else if (parse(i))
            is_written[location(target[i])]
        else
            return 0
    return 1
}

function has_fixed_strides(    i, addresses, result, terms) {
    split("", value)
    for (i = 1; i <= lines; i++)
        if (width[i])
            addresses = addresses " *" value_of(argument)
        else if (addresses == "" && name[i] ~ /^(set|f?cmov|adc|sbb)/)
            return 0 # it may need flags from before the loop, which the choice of a copy changes
        else if (location(target[i]) != "") {
            result = result_of(i)
            value[location(target[i])] = result
        }
    for (i = split(addresses, terms, " "); i > 0; i--)
        if (terms[i] != "*" && !(terms[i] in value && value[terms[i]] == " " terms[i]))
            return 0
    return addresses != "" && !("sp" in is_written)
}

function print_place(where, statement) {
    if (where != "")
        print "\t.loc " where " is_stmt " statement
}

# A copy has lines but no statements, so that breakpoints go in the original.
function print_copy(i,    words) {
    if (split(body[i], words, " ") && words[1] == ".loc")
        print_place(words[2] " " words[3] " " (words[4] + 0), 0)
    else if (!width[i] && !is_note(body[i]))
        print body[i]
}

function opposite(jump) { return jump ~ /^jn/ ? "j" substr(jump, 3) : "jn" substr(jump, 2) }

function release(    i) {
    if (head != "")
        print loop_alignment head ":"
    for (i = 1; head != "" && i <= lines; i++)
        print body[i]
    head = ""
}

$1 == ".loc" {
    place = $2 " " $3 " " ($4 + 0)
    if (match($0, /is_stmt [01]/))
        is_statement = substr($0, RSTART + 8, 1)
}
# DWARF's number for the frame pointer is 5 or 6. A function that realigns its stack has the escape.
/^\t\.cfi_(def_cfa_register [56]$|escape 0x10,0x[56],)/ { is_framed = 1 }
$1 == ".cfi_endproc" { is_framed = 0 }

$1 == ".p2align" {
    release()
    alignment = alignment $0 "\n"
    next
}
# Without optimization, a loop is entered by a jump to its test.
head != "" && $0 == entry ":" {
    body[++lines] = $0
    is_entered_within = 1
    next
}
/^\.L[0-9]+:$/ {
    release()
    head = substr($1, 1, length($1) - 1)
    first_place = place
    loop_alignment = alignment
    alignment = ""
    lines = is_entered_within = 0
    next
}
head != "" && $1 ~ /^j/ && $1 != "jmp" && $2 == head && parse_all() && rewrite($1) {
    hooks += lines
    head = ""
    next
}
head != "" && $1 !~ /^j/ && (/^\t[a-z]/ || is_note($0)) {
    body[++lines] = $0
    next
}
{
    release()
    print alignment $0
    if (/^\t[a-z]/)
        entry = $1 == "jmp" ? $2 : ""
    alignment = ""
}

END {
    release()
    printf "%s", alignment
}
