# Gives gcc's innermost loops a copy that only counts its laps. Follows strides.awk.
#
# Each address must move by a fixed stride. If a lap other than the first then extends every site's
# run (runs.c), so would all the rest. So a trial lap comes before the bare loop, and a site that
# fails goes on at its hook in the original. At the end, each run is extended by all the bare laps.
#
# The compiler expects a hook to change %r10, %r11 and the vector registers, so they are free.

BEGIN {
    word = "q"
    argument = "%rdi"
    # From one register to another, with zeros above the number, as a load would leave.
    copy["movsd"] = "movq FROM, TO"
    copy["vmovsd"] = "vmovq FROM, TO"
    copy["movss"] = "movaps FROM, TO; pslldq $12, TO; psrldq $12, TO"
    copy["vmovss"] = "vinsertps $14, FROM, FROM, TO"
}

function is_slot(operand) {
    return operand ~ /^[0-9]*\(%rsp\)$/ || (is_framed && operand ~ /^-?[0-9]+\(%rbp\)$/)
}

# The register or stack slot that an operand names, if any.
function location(operand) {
    if (operand ~ /^%([re]?[a-d]x|[a-d][lh])$/)
        return substr(operand, length(operand) - 1, 1) "x"
    if (operand ~ /^%[re]?(si|di|bp|sp)l?$/ && match(operand, /si|di|bp|sp/))
        return substr(operand, RSTART, 2)
    if (match(operand, /^%r[0-9]+/))
        return substr(operand, 1, RLENGTH)
    return is_slot(operand) ? operand : ""
}

function is_memory(operand) {
    return operand ~ /\(|%[fg]s:/ && operand !~ /^\.LC/ && !is_slot(operand)
}

# An access with no hook may be to a local array, and so reach a slot unseen.
function may_be_copied(    i, loads, stores) {
    for (i = 1; i <= lines; i++) {
        if (body[i] ~ /%r1[01]|%[xyz]mm([89]|1[0-5])|^\.LEH/)
            return 0
        if (width[i]) {
            loads -= body[i] ~ /read/
            stores -= body[i] ~ /write/
        } else if (name[i] != "" && name[i] !~ /^lea/) {
            loads += is_memory(source[i]) || is_memory(last_source[i]) && name[i] !~ /^v?mov/
            stores += is_memory(target[i])
        }
    }
    return loads <= 0 && stores <= 0 && !is_entered_within && has_fixed_strides()
}

# The stack slot that an instruction names, if any.
function slot_of(i) {
    if (name[i] == "")
        return ""
    if (is_slot(target[i]))
        return target[i]
    return is_slot(source[i]) ? source[i] : is_slot(last_source[i]) ? last_source[i] : ""
}

# Reals go to the stack and back around each hook, which takes longer than the arithmetic. So a slot
# gets a spare register, if nothing but the arithmetic of one kind of real comes near it.
function choose_spares(    i, j, at, kind) {
    split("", spare)
    spares = 0
    for (i = 1; i <= lines && spares < 8; i++) {
        at = slot_of(i)
        if (at == "" || at in spare || !(name[i] in copy))
            continue
        kind = "^v?(mov|add|sub|mul|div)" substr(name[i], length(name[i]) - 1) "$"
        for (j = 1; j <= lines; j++)
            if (slot_of(j) != "" && may_overlap(i, j) &&
                (slot_of(j) != at || name[j] !~ kind || body[j] ~ /%k/))
                break
        if (j > lines) {
            spare[at] = "%xmm" 8 + spares++
            move[at] = name[i]
        }
    }
}

# The most bytes that an instruction can reach.
function reach(i) {
    if (name[i] ~ /^v?(mov|add|sub|mul|div)s[sd]$/)
        return name[i] ~ /ss$/ ? 4 : 8
    return body[i] ~ /%[xyz]mm/ ? 64 : name[i] ~ /l$/ ? 4 : 8
}

function may_overlap(i, j) {
    return slot_of(j) + reach(j) > slot_of(i) + 0 && slot_of(i) + reach(i) > slot_of(j) + 0
}

function end_of(i) { return ".LEND" hooks + i }

function print_original(    i, hook) {
    print loop_alignment head ":"
    for (i = 1; i <= lines; i++)
        if (width[i] && match(body[i], /(read|write)[1248]/)) {
            hook = substr(body[i], RSTART, RLENGTH)
            print ".LHOOK" hooks + i ":\n\trace_extend " hook ", " width[i] ", " end_of(i)
        } else {
            print body[i]
        }
}

# A slot may be an element of a local array, so with spares every access must be below the stack.
function print_trial(    i) {
    print_place(first_place, 0)
    for (i = 1; i <= lines; i++)
        if (width[i])
            print (spares ? "\tcmpq %rsp, %rdi\n\tjae .LHOOK" hooks + i "\n" : "") \
                "\tcmpq %rdi, " end_of(i) "(%rip)\n\tjne .LHOOK" hooks + i \
                "\n\taddq $" width[i] ", %rdi\n\tmovq %rdi, " end_of(i) "(%rip)"
        else
            print_copy(i)
}

# Whether all that it does is to set a hook's argument.
function is_for_hook(i) {
    if (name[i] !~ /^(mov|lea)q$/ || target[i] != argument)
        return 0
    while (++i <= lines && !width[i] && body[i] !~ /%[re]?di/)
        continue
    return i <= lines && width[i]
}

function print_bare(    i, text) {
    print_place(first_place, 0)
    for (i = 1; i <= lines; i++)
        if (name[i] != "" && target[i] in spare) {
            text = copy[name[i]]
            gsub(/FROM/, source[i], text)
            gsub(/TO/, spare[target[i]], text)
            print "\t" text
        } else if (name[i] != "" && source[i] in spare) {
            text = name[i]
            sub(/movs[sd]/, "movaps", text)
            print "\t" text "\t" spare[source[i]] substr(body[i], index(body[i], ", "))
        } else if (!is_for_hook(i)) {
            print_copy(i)
        }
}

# What follows the last comparison leaves the flags alone.
function rewrite(jump,    i, at) {
    if (!may_be_copied())
        return 0
    print_original()
    print "\t" opposite(jump) " " head "end"
    print "\tmovq epimesh_skips_hooks@GOTPCREL(%rip), %r11\n\tcmpb $0, (%r11)\n\tje " head
    choose_spares()
    print_trial()
    print "\t" opposite(jump) " " head "end\n\tmovl $0, %r11d"
    for (at in spare)
        print "\t" move[at] " " at ", " spare[at]
    print loop_alignment head "bare:"
    print_bare()
    print "\tleaq 1(%r11), %r11\n\t" jump " " head "bare"
    for (at in spare)
        print "\t" move[at] " " spare[at] ", " at
    for (i = 1; i <= lines; i++)
        if (width[i])
            print "\tmovq " end_of(i) "(%rip), %r10\n\tleaq (%r10,%r11," width[i] "), %r10" \
                "\n\tmovq %r10, " end_of(i) "(%rip)"
    print_place(place, is_statement)
    print head "end:"
    return 1
}
