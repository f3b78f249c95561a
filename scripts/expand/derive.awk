# What follows from a template's own lines, so that no list of routines is kept twice.
#
# A definition that starts with API is followed by API_TWIN(its name). From the prototypes so far:
#
#   //@ twins       each again, with a `p` before its name
#   //@ generics    a C11 macro for each family of typed routines
#   //@ overloads   the same families as C++ overloads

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

function emit(line) {
    output(line)
    if (line ~ /^API /) {
        defining = routine_of(line)
    } else if (line == "}" && defining != "") {
        output("API_TWIN(" defining ");")
        defining = ""
    } else if (line ~ /^[A-Za-z].*\);$/ && line !~ /^typedef|EPIMESH_IS_/) {
        prototypes[++prototype_count] = line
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
    } else {
        fail("unknown directive " what)
    }
}
