# Reads preprocessed C, and lists the statements that may make a struct's layout matter:
#
#   cross  FUNCTION  FILE:LINE  PATH...    it moves data between cores, or steps a global address
#   point  FUNCTION  FILE:LINE  PATH...    it only forms a global address, so sizes do not matter
#   count  FUNCTION  FILE:LINE  PATH...    it divides with a sizeof, or gives one to the heap
#
#   CALLEE()  FUNCTION  FILE:LINE  PATH... it gives a sizeof to a function, which may do the first
#
# Tabs part the four. A path is a name with its members, as "queue.head"; a tag is "struct:NAME".
# The last two list only what stands in a sizeof. senders.awk settles the calls, and shared.c looks
# the paths up.

function is_name(token) { return token ~ /^[A-Za-z_]/ }

function copies_afar(i) {
    return tokens[i] ~ /^shmemx?_.*(put|get|broadcast|collect|alltoall|memcpy)/ ||
        tokens[i] ~ /^e_(read|write|dma_copy|dma_set_desc)$/
}

function points_afar(i) {
    return tokens[i] ~ /^(shmem_(team_)?ptr|e_get_global_address)$/ ||
        (tokens[i] == "<<" && tokens[i + 1] == "20") ||
        (tolower(tokens[i]) ~ /^0x(8[^0]|80[89a-f]|9)/ && tokens[i] ~ /^0[xX]........[uUlL]*$/)
}

# The index after the bracket that closes the one at `i`.
function past_brackets(i,    open) {
    do
        open += (tokens[i] ~ /^[[(]$/) - (tokens[i] ~ /^[])]$/)
    while (++i <= count && open > 0)
    return i
}

function path_at(i,    path) {
    if (!is_name(tokens[i]) || tokens[i - 1] ~ /^(\.|->|struct|union)$/)
        return ""
    if (tokens[i] ~ /^(struct|union)$/)
        return " struct:" tokens[i + 1]
    for (path = tokens[i++]; i <= count; ) {
        if (tokens[i] == "[")
            i = past_brackets(i)
        else if (tokens[i] ~ /^(\.|->)$/)
            path = path "." tokens[(i += 2) - 1]
        else
            break
    }
    return " " path
}

function operand_of_sizeof(i) {
    while (tokens[++i] ~ /^([(*]|const|volatile)$/)
        continue
    return path_at(i)
}

function list_call(i,    callee, end, sized) {
    callee = tokens[i]
    for (end = past_brackets(i + 1); i < end; i++)
        if (tokens[i] == "sizeof")
            sized = sized operand_of_sizeof(i)
    if (sized != "")
        printf "%s()\t%s\t%s\t%s\n", callee, function_name, place, sized
}

# Whether the far pointer at `i` is indexed, stepped or followed to its whole target.
function uses_size(i) {
    return tokens[i + 1] ~ /^[[+-]$/ || (tokens[i - 1] == "*" && tokens[i + 1] !~ /^(\)|->|\.)$/)
}

# A name that is given a global address is `far` for the rest of its function.
function end_statement(    i, moves, counts, paths, sized, assigned, copies, has_far, points, whole, stepped) {
    for (i = 1; depth > 0 && i <= count; i++) {
        if (tokens[i + 1] == "=" && assigned == "")
            assigned = tokens[i]
        if (points_afar(i) && is_name(assigned))
            far[function_name, assigned] = 1
        copies = copies || tokens[i] ~ /^mem(p?cpy|move)$/
        if ((function_name, tokens[i]) in far) {
            has_far = 1
            if (uses_size(i) && tokens[i - 1] !~ /^(\.|->)$/)
                stepped = stepped " " tokens[i]
        }
        moves = moves || copies_afar(i) || (copies && has_far)
        points = points || points_afar(i)
        whole = whole || (tokens[i] tokens[i + 1]) ~ /^(\*\(|\)\[|sizeof.*)$/
        if (is_name(tokens[i]) && tokens[i] != "sizeof" && tokens[i + 1] == "(")
            list_call(i)
        counts = counts || tokens[i] ~ /^([\/%]|shmem_(malloc.*|calloc|realloc|align))$/
        paths = paths path_at(i)
        if (tokens[i] == "sizeof")
            sized = sized operand_of_sizeof(i)
    }
    if (moves || points)
        printf "%s\t%s\t%s\t%s\n", moves || whole || (copies && points) ? "cross" : "point",
            function_name, place, paths
    else if (stepped != "")
        printf "cross\t%s\t%s\t%s\n", function_name, place, stepped
    if (!moves && !points && counts && sized != "")
        printf "count\t%s\t%s\t%s\n", function_name, place, sized
    split("", tokens)
    count = 0
}

function take(token) {
    if (token == "(" && parentheses++ == 0 && depth == 0 && tokens[count] !~ /^__/)
        function_name = tokens[count]
    parentheses -= token == ")"
    if (token ~ /^[;{}]$/ || (parentheses == 0 && (token == "," || (token == ")" && is_condition)))) {
        end_statement()
        depth += (token == "{") - (token == "}")
        is_condition = is_condition && parentheses > 0
        return
    }
    is_condition = is_condition || (parentheses == 0 && token ~ /^(if|while|for|switch)$/)
    if (count == 0)
        place = file ":" line
    tokens[++count] = token
}

/^# [0-9]+ "/ {
    line = $2 - 1
    file = $0
    sub(/"[^"]*$/, "", file)
    sub(/.*["\/]/, "", file)
    next
}
{ line++ }
/^#/ { next }
{
    text = $0
    gsub(/"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/, " ", text)
    while (match(text, /[A-Za-z0-9_]+|->|<<|[^ \t]/)) {
        token = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        take(token)
    }
}
