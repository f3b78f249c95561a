# Puts two DS prefixes, which change nothing, before each x86 instruction that may reach SRAM.
# sim/chip/sram.c changes the second when the instruction faults at a local address.

function may_reach_sram(name, operands) {
    if (name ~ /^(lea|nop|rep|lock|notrack|(movs|stos|lods|scas|cmps)[bwl]$)/)
        return 0
    if (name ~ /^(j|call|loop)/ && operands !~ /^\*/)
        return 0
    # The stack, thread-local data, and what the linker may rewrite.
    if (operands ~ /\(%esp|%[fg]s:|@/)
        return 0
    gsub(/%st\([0-7]\)/, "%st", operands)
    gsub(/\$[^,]*/, "$", operands) # an immediate, which clang may write with parentheses
    return operands ~ /(^|, *)\*?[^ %$*]/ || operands ~ /\(/
}

/^\t[a-z][a-z0-9]*[ \t]/ {
    operands = $0
    sub(/^\t[a-z0-9]*[ \t]+/, "", operands)
    sub(/[ \t]*#.*/, "", operands)
    name = $1
    if (name == "lock" && operands ~ /^[a-z]/) {
        name = $2
        sub(/^[a-z0-9]*[ \t]*/, "", operands)
    }
    if (may_reach_sram(name, operands))
        printf "\tds; ds;"
}
{ print }
