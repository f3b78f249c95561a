# Rewrites the inline assembly in a compiler's output. The few Epiphany instructions that have a
# meaning natively become calls into e-lib. Any other is an error, even if x86 has one so named.

function translate(statement,    word) {
    sub(/(\/\/|\/\*).*/, "", statement)
    gsub(/^[ \t]+|[ \t]+$/, "", statement)
    word = tolower(statement)
    if (word ~ /^(idle|gie|gid)$/)
        return "call elib_asm_" word
    if (word ~ /^trap[ \t]+#?(0x)?3$/)
        return "call elib_asm_halt"
    if (word ~ /^(nop|#.*|[a-z0-9_.$]+:|\.(balign|p2align|align|globl|global|loc)[ \t].*)?$/)
        return statement
    if (!(place in refused))
        printf "%s: error: `%s` is assembly, and cores run native code here: only idle, nop, " \
            "gie, gid and trap 3 are understood\n", place, statement >"/dev/stderr"
    refused[place] = failed = 1
    return ""
}

# The compiler brackets each asm statement with these two lines.
/^# 0 "" 2$/ { place = "" }
place != "" {
    count = split($0, statements, ";")
    for (i = 1; i <= count; i++)
        print translate(statements[i])
    next
}
/^# [0-9]+ ".*" 1$/ {
    split($0, quoted, "\"")
    place = quoted[2] ":" $2
}
{ print }

END { exit failed }
