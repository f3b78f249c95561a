# What follows from a template's own lines, so that no list of routines is kept twice.
#
# A definition that starts with API is followed by API_TWIN(its name). One that starts with FORTRAN
# is followed by its other spellings, and within it $routine is its name. From the lines so far:
#
#   //@ twins              each again, with a `p` before its name
#   //@ generics           a C11 macro for each family of typed routines
#   //@ overloads          the same families as C++ overloads
#   //@ parameters REGEX   the constants that match, as Fortran parameters

function output(line) {
    if (!quiet)
        print line
}

function routine_of(signature) {
    match(signature, /[A-Za-z0-9_]+\(/)
    return substr(signature, RSTART, RLENGTH - 1)
}

function renamed(signature, name) {
    sub(/[A-Za-z0-9_]+\(/, name "(", signature)
    return signature
}

# Sorts shmem_[ctx_]TYPENAME_FAMILY into its family.
function note_typed(prototype,    name, with_context, family, row) {
    name = routine_of(prototype)
    with_context = name ~ /^shmem_ctx_/
    sub(/^shmem_(ctx_)?/, "", name)
    family = substr(name, index(name, "_") + 1)
    sub(/_.*/, "", name)
    for (row = rows["types"]; row && cell["types", row, "name"] != name; row--)
        ;
    if (!row || family ~ /^wait$|_to_all$/) # these two have no generic form
        return
    if (!(family in on_team))
        families[++family_count] = family
    on_team[family] = prototype ~ /\(shmem_team_t/
    has_context[family] += with_context
    member[family, with_context, row] = prototype
    if (!has_tag("types", row, "typedef"))
        has_basic[family, cell["types", row, "class"]] = 1
}

# The definition has one trailing underscore. The bare name is C's, if C has it.
function spellings(name,    text) {
    text = "FORTRAN_SPELLING(" name "_, " name "__);\n"
    text = text "FORTRAN_SPELLING(" name "_, " toupper(name) ");"
    if (!(name in c_routine) && !(substr(name, length("shmem_") + 1) in on_team))
        text = text "\nFORTRAN_SPELLING(" name "_, " name ");"
    return text
}

function note_constant(line,    word) {
    split(line, word, " ")
    sub(/L$/, "", word[3])
    constants[++constant_count] = word[2]
    constant[word[2]] = word[3] in constant ? constant[word[3]] : word[3]
}

function parameter(name) {
    output("      " (constant[name] ~ /^"/ ? "character(*)" : "integer") ", parameter :: " \
        name " = " constant[name])
}

function emit(line) {
    output(line)
    if (line ~ /^API /) {
        trailer = "API_TWIN(" routine_of(line) ");"
    } else if (line ~ /^FORTRAN /) {
        value["routine"] = routine_of(line)
        sub(/_$/, "", value["routine"])
        trailer = spellings(value["routine"])
    } else if (line == "}" && trailer != "") {
        output(trailer)
        trailer = ""
    } else if (line ~ /^#define SHMEM_/) {
        note_constant(line)
    } else if (line ~ /^[A-Za-z].*\);$/ && line !~ /^typedef|EPIMESH_IS_/) {
        prototypes[++prototype_count] = line
        c_routine[routine_of(line)] = 1
        note_typed(line)
    }
}

# A typedef is one of the basic types of its class, whichever the target makes it. So it needs a
# case of its own just where the family has none of those.
function is_distinct(family, with_context, row) {
    return (family, with_context, row) in member &&
        !(has_tag("types", row, "typedef") && (family, cell["types", row, "class"]) in has_basic)
}

function selection(family, with_context, element,    text, row) {
    text = "_Generic(" element "(__VA_ARGS__, 0)"
    for (row = 1; row <= rows["types"]; row++)
        if (is_distinct(family, with_context, row))
            text = text ", \\\n        " cell["types", row, "type"] ": " \
                routine_of(member[family, with_context, row])
    return text ")"
}

function generic(family,    text) {
    if (has_context[family])
        text = "_Generic(EPIMESH_FIRST_(__VA_ARGS__, 0), \\\n" \
            "    shmem_ctx_t: " selection(family, 1, "*EPIMESH_AFTER_CTX_") ", \\\n" \
            "    default: " selection(family, 0, "*EPIMESH_AFTER_CTX_") ")"
    else
        text = selection(family, 0, on_team[family] ? "*EPIMESH_SECOND_" : "*EPIMESH_FIRST_")
    output("#define shmem_" family "(...) \\\n    " text "(__VA_ARGS__)")
}

function overloads(family,    with_context, row, typed, overload) {
    for (with_context = 0; with_context <= 1; with_context++)
        for (row = 1; row <= rows["types"]; row++) {
            if (!is_distinct(family, with_context, row))
                continue
            typed = member[family, with_context, row]
            overload = renamed(typed, "shmem_" family)
            if (overload in declared) # shmem_wait_until on long is a C routine already
                continue
            sub(/;$/, " EPIMESH_IS_(" routine_of(typed) ");", overload)
            output(overload)
        }
}

function derive(what,    i) {
    if (what == "twins") {
        for (i = 1; i <= prototype_count; i++)
            output(renamed(prototypes[i], "p" routine_of(prototypes[i])))
    } else if (what == "generics") {
        for (i = 1; i <= family_count; i++)
            generic(families[i])
    } else if (what == "overloads") {
        for (i = 1; i <= prototype_count; i++)
            declared[prototypes[i]] = 1
        for (i = 1; i <= family_count; i++)
            overloads(families[i])
    } else if (sub(/^parameters /, "", what)) {
        for (i = 1; i <= constant_count; i++)
            if (constants[i] ~ what)
                parameter(constants[i])
    } else {
        fail("unknown directive " what)
    }
}
