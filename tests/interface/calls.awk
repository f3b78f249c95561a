# Turns synopses.txt into C that is also C++: for each routine, via_ROUTINE_end calls it by its
# generic name. It compiles without a warning only if the result and the parameters are as listed.

function typed(text, name) {
    gsub(/T/, name in c_type ? c_type[name] : name, text)
    return text
}

function define(routine, generic, result, parameters,    count, types, i, declared, passed, call) {
    count = split(parameters, types, ", ")
    for (i = 1; i <= count; i++) {
        declared = declared (i > 1 ? ", " : "") types[i] " a" i
        passed = passed (i > 1 ? ", " : "") "a" i
    }
    call = "shmem_" generic "(" passed ")"
    printf "void via_shmem_%s_end(%s) { ", routine, declared
    printf "__typeof__(%s) **got = 0; %s **same = got; (void)same; %s; }\n", call, result, call
}

function define_forms(generic, name,    routine, result, parameters) {
    routine = field[6] != "" ? field[6] : (name == "" ? "" : name "_") generic
    result = typed(field[4], name)
    parameters = typed(field[5], name)
    define(routine, generic, result, parameters)
    if (field[3] == "ctx")
        define("ctx_" routine, generic, result, "shmem_ctx_t, " parameters)
}

BEGIN { print "#include <shmem.h>" }
/^(#|$)/ { next }

/\|/ {
    split($0, field, / *\| */)
    generic_count = split(field[1], generics, " ")
    name_count = split(members[field[2]], names, " ")
    for (g = 1; g <= generic_count; g++)
        for (n = 1; n == 1 || n <= name_count; n++)
            define_forms(generics[g], names[n])
    next
}

$1 == "type" { c_type[$2] = substr($0, length("type " $2 " ") + 1) }

$1 == "set" {
    for (i = 3; i <= NF; i++)
        members[$2] = members[$2] " " ($i in members ? members[$i] : $i)
}
