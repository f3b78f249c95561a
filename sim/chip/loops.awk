# Gives gcc's innermost loops a copy without hooks, which runs when they would find nothing.
#
# A loop qualifies if it has no branch or call, and each of its addresses moves by a fixed stride.
# If two laps in a row are then aligned and outside SRAM, so are all the rest. So two trial laps come
# before the bare loop, and an address that fails goes on at its hook in the original.
#
# The loads of a loop that only polls get a hook of their own, for --race.

BEGIN { is_statement = 1 }

# A line that the copies leave out. Only the profile needs the probes, and it runs the original.
function is_note(line) { return line ~ /^(\t\.loc |\tnop$|\.L[A-Z]*[0-9]+:$|\.Lprobe|[ \t]*#[^AN])/ }

# The register or stack slot that an operand names, if any.
function location(operand) {
    if (operand ~ /^%(e?[a-d]x|[a-d][lh])$/)
        return substr(operand, length(operand) - 1, 1) "x"
    if (operand ~ /^%e?(si|di|bp|sp)$/)
        return substr(operand, length(operand) - 1)
    if (operand ~ /^[0-9]*\(%esp\)$/ || (is_framed && operand ~ /^-?[0-9]+\(%ebp\)$/))
        return operand
    return ""
}

# A value is a list of the changing locations that it is a sum of, as they were when the lap began.
# "*" says that some have a constant factor, and "?" that it is no such sum.
function value_of(operand,    at) {
    at = location(operand)
    if (at == "")
        return operand ~ /^\$/ ? "" : " ?"
    return at in value ? value[at] : at in is_written ? " " at : ""
}

function scaled(sum) { return sum == "" ? "" : sum " *" }

function address_of(operand,    parts, count) {
    count = split(operand, parts, /[(,)]/)
    return (count > 2 && parts[2] != "" ? value_of(parts[2]) : "") \
        (count == 4 ? value_of(parts[3]) : count == 5 ? scaled(value_of(parts[3])) : "")
}

function result_of(i) {
    if (name[i] == "movl")
        return value_of(source[i])
    if (name[i] == "leal")
        return address_of(source[i])
    if (name[i] == "addl")
        return value_of(target[i]) value_of(source[i])
    if (name[i] == "subl")
        return value_of(target[i]) scaled(value_of(source[i]))
    if (name[i] ~ /^(inc|dec)l$/)
        return value_of(target[i])
    if (name[i] ~ /^(sal|imul)l$/ && source[i] ~ /^\$/)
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
    count = split(text, operands, /, /)
    source[i] = operands[1]
    inputs[i] = name[i] ~ /^(mov|lea)/ ? operands[1] : text
    gsub(/, /, " ", inputs[i])
    last_source[i] = operands[2]
    target[i] = name[i] ~ /^(cmp|test)[bwl]$/ ? "" : operands[count]
    width[i] = name[i] == "call" && text ~ /^__tsan_(read|write)[1248]$/ ? substr(text, length(text)) : 0
    if (count < 2)
        return width[i] || name[i] ~ /^((inc|dec|neg|not|s[ah][lr])[bwl]|set[a-z]*)$/
    return body[i] ~ /^\t[a-z]/ && name[i] !~ /^(lock|rep|xchg|xadd|cmpxchg|mulx)/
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

# Whether it stores nothing, and no lap leaves a value for the next.
function only_polls(    i, j, at, registers, words, is_fresh) {
    is_fresh[""]
    for (i = 1; i <= lines; i++) {
        if (width[i] ? body[i] ~ /write/ : target[i] != "" && location(target[i]) == "")
            return 0
        registers = inputs[i]
        gsub(/[(,)]/, " ", registers)
        for (j = split(inputs[i] " " registers, words, " "); j > 0; j--)
            if ((at = location(words[j])) in is_written && !(at in is_fresh))
                return 0
        is_fresh[location(target[i])]
    }
    return 1
}

function has_fixed_strides(    i, addresses, result, terms) {
    split("", value)
    for (i = 1; i <= lines; i++)
        if (width[i])
            addresses = addresses " *" value_of("(%esp)")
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

# Whether each hook's argument is stored just before it. Notes the width at that store.
function find_arguments(    i, last) {
    split("", argument_width)
    for (i = 1; i <= lines; i++) {
        if (width[i] && (name[last] != "movl" || target[last] != "(%esp)"))
            return 0
        if (width[i])
            argument_width[last] = width[i]
        if (name[i] != "")
            last = i
    }
    return 1
}

# The first trial shows where an address lies, and the second that its stride keeps it aligned.
function print_test(i, trial,    address) {
    address = source[i] ~ /^%/ ? source[i] : "%eax"
    if (address != source[i])
        print "\tmovl\t" source[i] ", %eax"
    if (trial == 1)
        print "\ttestl\t$0x8000, " address "\n\tje .LHOOK" hooks + i
    print "\ttestl\t$" argument_width[i] - 1 ", " address "\n\tjne .LHOOK" hooks + i
}

# A copy has lines but no statements, so that breakpoints go in the original.
function print_lap(trial,    i, words) {
    print_place(first_place, 0)
    for (i = 1; i <= lines; i++)
        if (i in argument_width) {
            if (trial)
                print_test(i, trial)
        } else if (split(body[i], words, " ") && words[1] == ".loc") {
            print_place(words[2] " " words[3] " " (words[4] + 0), 0)
        } else if (!width[i] && !is_note(body[i])) {
            print body[i]
        }
}

function print_versions(jump,    i, leave) {
    leave = "\t" (jump ~ /^jn/ ? "j" substr(jump, 3) : "jn" substr(jump, 2)) " " head "end"
    print head ": cmpb $0, epimesh_skips_hooks; jne " head "trial"
    print loop_alignment head "hooked:"
    for (i = 1; i <= lines; i++)
        print (i in argument_width ? ".LHOOK" hooks + i ":\n" : "") body[i]
    print "\t" jump " " head "hooked\n\tjmp " head "end\n" head "trial:"
    print_lap(1)
    print leave
    print_lap(2)
    print "\t" jump " " head "bare\n\tjmp " head "end\n" loop_alignment head "bare:"
    print_lap(0)
    print leave # two laps to a jump back
    print_lap(0)
    print_place(place, is_statement)
    print "\t" jump " " head "bare\n" head "end:"
    hooks += lines
    head = ""
}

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
$1 == ".cfi_def_cfa_register" || $1 == ".cfi_escape" { is_framed = 1 }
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
head != "" && $1 ~ /^j/ && $1 != "jmp" && $2 == head && parse_all() {
    if (only_polls()) {
        for (line = 1; line <= lines; line++)
            sub(/__tsan_read/, "__tsan_polling_read", body[line])
    } else if (!is_entered_within && has_fixed_strides() && find_arguments()) {
        print_versions($1)
        next
    }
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
