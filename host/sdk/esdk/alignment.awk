# Aligns large variables in a compiler's output to 8 bytes, as the chip's compiler aligns structs
# and arrays of char. With -malign-data=abi, x86 would give them less; without it, it gives them 32,
# and they would not lie where a host looks for them in a bank.

function is_large(bytes) { return bytes ~ /^[0-9]+$/ && bytes > 0 && (bytes >= 32 || bytes % 8 == 0) }

$1 == ".size" && is_large($3) { print "\t.balign 8" }
$1 == ".comm" && split($2, parts, ",") == 3 && is_large(parts[2]) && parts[3] < 8 {
    sub(/[0-9]+$/, 8)
}
{ print }
