# Gives gcc's innermost loops a copy without hooks, which runs when they would find nothing.
# Follows strides.awk.
#
# A loop qualifies if it has no branch or call, and each of its addresses moves by a fixed stride.
# If two laps in a row are then aligned and outside SRAM, so are all the rest. So two trial laps come
# before the bare loop, and an address that fails goes on at its hook in the original.
#
# The loads of a loop that only polls get a hook of their own, for --race.

BEGIN { word = "l"; argument = "(%esp)" }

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

function print_lap(trial,    i) {
    print_place(first_place, 0)
    for (i = 1; i <= lines; i++)
        if (!(i in argument_width))
            print_copy(i)
        else if (trial)
            print_test(i, trial)
}

function print_versions(jump,    i, leave) {
    leave = "\t" opposite(jump) " " head "end"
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
}

function rewrite(jump,    i) {
    if (only_polls()) {
        for (i = 1; i <= lines; i++)
            sub(/__tsan_read/, "__tsan_polling_read", body[i])
    } else if (!is_entered_within && has_fixed_strides() && find_arguments()) {
        print_versions(jump)
        return 1
    }
    return 0
}
