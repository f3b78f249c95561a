# Usage: awk [-v near=1] -f own-script.awk own.ld SCRIPT...
# Prints a program's own linker scripts as one that also serves our start-up code and library.
# With `near`, the routines that the library reaches by short calls stay beside it.

BEGIN {
    blank = "[ \t\r\n]"
    # FILE(SECTION...), perhaps in KEEP
    rule = "(KEEP" blank "*\\(" blank "*)?[^ \t\r\n(){};=,]*(\\*|\\.o)" blank "*\\(([^()]|\\([^()]*\\))*\\)"
    near_files = "EXCLUDE_FILE(*-mem*.o *-strlen.o *-strncmp.o *libgcc.a:*) "
}

NR == FNR && $2 == "PIECE" { name = $3; sub(/:/, "", name) }
NR == FNR { piece[name] = piece[name] $0 "\n"; next }
{ script = script $0 "\n" }

function names(sections, pattern) { return sections ~ "[( \t\r\n](" pattern ")[) \t\r\n*]" }

# Unlike the eSDK, oshcc gives each function and variable a section, and drops the unused ones.
function adapt(text,    file, sections, kinds, i) {
    file = substr(text, 1, index(text, "(") - 1)
    sections = substr(text, length(file) + 1)
    if (!names(sections, "\\.(text|s?data|rodata|s?bss)(\\.[^ )]*)?|COMMON"))
        return text ~ /^(\*\(\.(debug|eh_frame|init|fini)|[^(]* \(|.* [-+] )/ ? text : "KEEP(" text ")"
    for (i = split("text data rodata bss", kinds, " "); i > 0; i--)
        if (match(sections, "[( \t\r\n]\\." kinds[i] "[) \t\r\n]") && sections !~ /.\(/)
            sub(/\)$/, " ." kinds[i] ".*)", sections)
    if (file !~ /[*?]/) # a twin's objects have their names, but are in other folders
        sub(/^(.*\/)?/, "*", file)
    return (near && file !~ /^\*[ \t]*$/ ? near_files : "") file sections
}

function adapt_all(text,    done, each, takes_all, before) {
    while (match(text, rule)) {
        done = done substr(text, 1, RSTART - 1)
        each = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        if (each ~ /^KEEP/ && match(text, /\)/)) {
            done = done each substr(text, 1, RSTART)
            text = substr(text, RSTART + 1)
            continue
        }
        takes_all = each ~ /^\*[ \t]*\(/
        before = names(each, "RESERVED_CRT0") ? piece["start"] : ""
        if (takes_all && names(each, "\\.text") && !has_code++)
            before = piece["start"] piece["constructors"]
        done = done before adapt(each)
        if (takes_all && names(each, "\\.bss|COMMON"))
            variables_end = length(done)
    }
    return done text
}

END {
    gsub(/\/\*([^*]|\*+[^*\/])*\*+\//, " ", script)
    gsub(/(STARTUP|GROUP)[ \t]*\([^)]*\)/, "", script)
    gsub("(workgroup|ext_mem|loader)_cfg[^{}();]*:[^{}]*[{][^{}]*[}](" blank "*>" blank "*[A-Za-z0-9_]+)?", "", script)
    adapt_all(script)
    script = script (has_code ? "" : piece["code"]) (variables_end ? "" : piece["variables"])
    has_code = 0
    script = adapt_all(script)
    print piece["first"] substr(script, 1, variables_end) "\n" piece["malloc"] \
        substr(script, variables_end + 1) piece["last"]
}
