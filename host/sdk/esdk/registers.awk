# Reads preprocessed source twice, and replaces the names of the chip's registers, which a native
# compiler rejects. One that holds a variable, as in `register int id asm("r0")`, gets an x86
# register, and a comment tells instructions.awk which, and where: in another function the x86 register
# holds something else. A global one becomes a common variable that is named after its register, since
# the C library would not leave an x86 register alone. Any other name is no concern of the compiler's.

BEGIN { split("ebx esi edi edx ecx", free, " ") } # calls keep the first three

function is_chip_register(name) {
    return name ~ /^(r[0-9]+|ip|lr|sl|sb|config|status|l[cse]|iret|imask|ilat|ipend|ctimer[01]|coreid)$/
}

function replace(string, ends_statement,    name) {
    name = substr(string, 2, length(string) - 2)
    if (!is_chip_register(name))
        return string
    if (colons == 0 && ends_statement && level <= 0) {
        if (NR == FNR)
            declares_global[register_at] = is_global[name] = 1
        return "\"epimesh_" name "\""
    }
    if (colons == 3 && name in is_global)
        return "\"memory\""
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
    while (match(text, /"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|[A-Za-z0-9_]+|[():{}]/)) {
        token = substr(text, RSTART, RLENGTH)
        done = done substr(text, 1, RSTART - 1)
        text = substr(text, RSTART + RLENGTH)
        if (token ~ /^(asm|__asm|__asm__)$/) {
            inside = 1
            depth = colons = 0
        } else if (token ~ /^[{}]$/) {
            level += token == "{" ? 1 : -1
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

function announce(name, native, place) {
    comments = comments sprintf("__asm__(\"# bound %s %s %s\");\n", name, native, place)
}

# A local variable is bound in the asm statements of its function.
function end_scope(    name, place) {
    for (name in declared)
        for (place in places)
            announce(name, "%" bound[name], place)
    split("", declared)
    split("", places)
}

function follow_braces(text) {
    if (text ~ /[{}]/) {
        gsub(/"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/, "", text)
        braces += gsub(/[{]/, "", text) - gsub(/[}]/, "", text)
    }
    if (braces <= 0)
        end_scope()
}

{ line++ }
/^# [0-9]+ "/ {
    split($0, quoted, "\"")
    file = quoted[2]
    line = $2 - 1
}
NR == FNR && /(^|[^A-Za-z0-9_])register([^A-Za-z0-9_]|$)/ { register_at = FNR }
!/^#/ && (inside || /asm/) {
    if (NR == FNR)
        level_at[FNR] = braces
    level = level_at[FNR]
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
    end_scope()
    for (name in is_global)
        announce(name, "epimesh_" name, "")
    printf "%s", comments
}
FNR in declares_global {
    $0 = " " $0 " "
    while (match($0, /[^A-Za-z0-9_]register[^A-Za-z0-9_]/))
        $0 = substr($0, 1, RSTART) "__attribute__((common))" substr($0, RSTART + RLENGTH - 1)
}
{ print }
