# Reads preprocessed source twice, and replaces the names of the chip's registers, which a native
# compiler rejects. One that holds a variable, as in `register int id asm("r0")`, gets an x86
# register, and a comment tells instructions.awk which, and where: in another function the x86 register
# holds something else. Any other name is no concern of the compiler's.

BEGIN { split("ebx esi edi edx ecx", free, " ") } # calls keep the first three

function is_chip_register(name) {
    return name ~ /^(r[0-9]+|ip|lr|sl|sb|config|status|l[cse]|iret|imask|ilat|ipend|ctimer[01]|coreid)$/
}

function replace(string, ends_statement,    name) {
    name = substr(string, 2, length(string) - 2)
    if (!is_chip_register(name))
        return string
    if (colons == 0 && ends_statement && name ~ /^r[0-9]/ && !(name in bound) && (count + 1) in free)
        bound[name] = free[++count]
    if (name in bound && colons == 0 && ends_statement)
        declared[name] = 1
    if (name in bound && (colons == 3 || (colons == 0 && ends_statement)))
        return "\"" bound[name] "\""
    return colons == 3 ? "\"cc\"" : string
}

# Follows each asm construct to its closing parenthesis; its clobbers come after the third colon.
function rewrite(text,    done, token) {
    while (match(text, /"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|[A-Za-z0-9_]+|[():]/)) {
        token = substr(text, RSTART, RLENGTH)
        done = done substr(text, 1, RSTART - 1)
        text = substr(text, RSTART + RLENGTH)
        if (token ~ /^(asm|__asm|__asm__)$/) {
            inside = 1
            depth = colons = 0
        } else if (inside && token == "(") {
            depth++
        } else if (inside && token == ")") {
            inside = --depth > 0
        } else if (inside && depth == 1 && token == ":") {
            colons++
        } else if (inside && depth == 1 && token ~ /^"/) {
            token = replace(token, text ~ /^[ \t]*(\)|$)/)
        }
        done = done token
    }
    return done text
}

function announce(name, place) {
    comments = comments sprintf("__asm__(\"# bound %s %%%s %s\");\n", name, bound[name], place)
}

# A variable is bound in the asm statements of its function, or with no place if it is global.
function end_scope(is_global,    name, place) {
    for (name in declared) {
        if (is_global)
            announce(name, "")
        for (place in places)
            announce(name, place)
    }
    split("", declared)
    split("", places)
}

function follow_braces(text,    is_global) {
    if (text ~ /[{}]/) {
        gsub(/"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/, "", text)
        braces += gsub(/[{]/, "", text)
    }
    is_global = braces <= 0
    braces -= gsub(/[}]/, "", text)
    if (braces <= 0)
        end_scope(is_global)
}

{ line++ }
/^# [0-9]+ "/ {
    split($0, quoted, "\"")
    file = quoted[2]
    line = $2 - 1
}
!/^#/ && (inside || /asm/) {
    places[file ":" line] = 1
    $0 = rewrite($0)
}
NR == FNR {
    if (!/^#/)
        follow_braces($0)
    next
}

# After the lines that name the file and the working directory.
!announced && FNR > 2 && /^# [0-9]+ "/ {
    announced = 1
    end_scope(0)
    printf "%s", comments
}
{ print }
