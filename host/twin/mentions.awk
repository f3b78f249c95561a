# Reads preprocessed C, and lists the statements that may make a struct's layout matter:
#
#   cross  FUNCTION  FILE:LINE  PATH...    it moves data between cores, or forms a global address
#   count  FUNCTION  FILE:LINE  PATH...    it divides with a sizeof, or gives one to the heap
#
# Tabs part the four. A path is a name with its members, as "queue.head"; a tag is "struct:NAME".
# A count lists only what stands in a sizeof. shared.c looks the paths up.

function is_name(token) { return token ~ /^[A-Za-z_]/ }

function crosses(i) {
    return tokens[i] ~ /^shmemx?_.*(put|get|broadcast|collect|alltoall|ptr|memcpy)/ ||
        tokens[i] ~ /^e_(read|write|dma_copy|dma_set_desc|get_global_address)$/ ||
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

function end_statement(    i, moves, counts, paths, sized) {
    for (i = 1; depth > 0 && i <= count; i++) {
        moves = moves || crosses(i)
        counts = counts || tokens[i] ~ /^([\/%]|shmem_(malloc.*|calloc|realloc|align))$/
        paths = paths path_at(i)
        if (tokens[i] == "sizeof")
            sized = sized operand_of_sizeof(i)
    }
    if (moves)
        printf "cross\t%s\t%s\t%s\n", function_name, place, paths
    else if (counts && sized != "")
        printf "count\t%s\t%s\t%s\n", function_name, place, sized
    split("", tokens)
    count = 0
}

function take(token) {
    if (token == "(" && parentheses++ == 0 && depth == 0 && tokens[count] !~ /^__/)
        function_name = tokens[count]
    parentheses -= token == ")"
    if (token ~ /^[;{}]$/ || (token == ")" && parentheses == 0 && is_condition)) {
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
