# Expands a C template over tables:
#
#   awk -f expand.awk -f derive.awk TABLES... [quiet=1 TEMPLATE quiet=0] TEMPLATE
#
# A file named *.table holds tables. Each starts with "[name] column | column ...", and has a row
# a line; "\|" is a bar within a field. In a template,
#
#   //@ for TABLE[:TAG,TAG...] ...
#   //@ end
#
# repeats the lines between for every combination of rows, and $column stands for a row's field.
# Column names are lower-case letters only, so shmem_$name_put needs no brackets; before a letter,
# end one with $$. With tags, only rows are taken that have one of them in their `tags` column, or
# as their first field.
# derive.awk has the other directives. A quiet template is read for its prototypes alone.

function fail(message) {
    printf "%s:%d: %s\n", FILENAME, FNR, message > "/dev/stderr"
    failed = 1
    exit 1
}

function split_fields(line, fields,    count, i) {
    gsub(/\\\|/, "\001", line)
    count = split(line, fields, "|")
    for (i = 1; i <= count; i++) {
        gsub(/^ +| +$/, "", fields[i])
        gsub("\001", "|", fields[i])
    }
    return count
}

function start_table(line,    fields, i) {
    table = substr(line, 2, index(line, "]") - 2)
    columns[table] = split_fields(substr(line, index(line, "]") + 1), fields)
    for (i = 1; i <= columns[table]; i++)
        column[table, i] = fields[i]
}

function add_row(line,    fields, i) {
    if (split_fields(line, fields) != columns[table])
        fail("a row of [" table "] needs " columns[table] " fields")
    rows[table]++
    for (i = 1; i <= columns[table]; i++)
        cell[table, rows[table], column[table, i]] = fields[i]
}

function has_tag(name, row, wanted,    tags, list, i) {
    tags = " " cell[name, row, column[name, 1]] " " cell[name, row, "tags"] " "
    for (i = split(wanted, list, ","); i > 0; i--)
        if (index(tags, " " list[i] " "))
            return 1
    return 0
}

function substitute(text,    name, before, after) {
    if (!match(text, /\$[a-z]+/))
        return text
    name = substr(text, RSTART + 1, RLENGTH - 1)
    before = substr(text, 1, RSTART - 1)
    after = substr(text, RSTART + RLENGTH)
    sub(/^\$\$/, "", after)
    if (!(name in value))
        fail("no loop sets $" name)
    if (value[name] == "" && before ~ /[( ]$/)
        sub(/^ /, "", after)
    return before substitute(value[name]) substitute(after)
}

function repeat(selectors, first, last,    rest, part, row, i, taken) {
    if (selectors == "")
        return expand(first, last)
    rest = selectors
    sub(/^[^ ]+ */, "", rest)
    sub(/ .*/, "", selectors)
    split(substitute(selectors), part, ":")
    for (row = 1; row <= rows[part[1]]; row++) {
        if ((2 in part) && !has_tag(part[1], row, part[2]))
            continue
        for (i = 1; i <= columns[part[1]]; i++)
            value[column[part[1], i]] = cell[part[1], row, column[part[1], i]]
        repeat(rest, first, last)
        taken = 1
    }
    if (!taken)
        fail("no rows in " selectors)
    for (i = 1; i <= columns[part[1]]; i++)
        delete value[column[part[1], i]]
}

function expand(first, last,    at) {
    for (at = first; at <= last; at++) {
        if (held[at] ~ /^\/\/@ for /) {
            repeat(substr(held[at], 9), at + 1, end_of[at] - 1)
            at = end_of[at]
        } else if (held[at] ~ /^\/\/@ /) {
            derive(substr(held[at], 5))
        } else {
            emit(substitute(held[at]))
        }
    }
}

FILENAME ~ /\.table$/ {
    if (/^\[/)
        start_table($0)
    else if (!/^(#|$)/)
        add_row($0)
    next
}

# A signature that was folded to fit the page becomes one line, for grep's sake.
/^[A-Za-z$].*\(.*,$/ {
    while (/,$/ && (getline continued) > 0) {
        sub(/^ +/, " ", continued)
        $0 = $0 continued
    }
}

{ held[++held_count] = $0 }
/^\/\/@ for / { opened[++depth] = held_count }
/^\/\/@ end$/ {
    if (!depth)
        fail("`end` without `for`")
    end_of[opened[depth--]] = held_count
}
!depth {
    expand(1, held_count)
    held_count = 0
}

END {
    if (depth && !failed)
        fail("`for` without `end`")
}
