# Aligns large variables in a compiler's output to 8 bytes, as the chip's compiler aligns structs
# and arrays of char. With -malign-data=abi, x86 would give them less; without it, it gives them 32,
# and they would not lie where a host looks for them in a bank.

function is_large(bytes) { return bytes ~ /^[0-9]+$/ && bytes > 0 && (bytes >= 32 || bytes % 8 == 0) }

# What has several bytes and no alignment is made of chars, and programs load words from those.
function alignment(bytes, is_aligned) {
    if (is_large(bytes))
        return 8
    return is_aligned || bytes !~ /^[0-9]+$/ || bytes < 2 ? 1 : bytes < 4 ? 2 : 8
}

$1 == ".size" && (wanted = alignment($3, NR - aligned_at <= 2)) > 1 { print "\t.balign " wanted }
$1 == ".comm" && split($2, parts, ",") == 3 && parts[3] < (wanted = alignment(parts[2], parts[3] > 1)) {
    sub(/[0-9]+$/, wanted)
}
$1 == ".align" { aligned_at = NR }

# The chip's compiler aligns string constants too. The label waits for the line that shows its kind.
label != "" {
    print ($1 ~ /^\.(string|ascii)$/ ? "\t.balign 8\n" : "") label
    label = ""
}
/^\.LC[0-9]+:$/ {
    label = $0
    next
}
{ print }
