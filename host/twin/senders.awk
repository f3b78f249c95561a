# Reads what mentions.awk found in all of a program's sources. A call that passes a sizeof crosses
# between cores if its callee has a statement that does, as in `send(&packet, sizeof packet)`.

BEGIN { FS = OFS = "\t" }

$1 ~ /^(cross|point)$/ { senders[$2 "()"] = 1 }
$1 ~ /\(\)$/ {
    calls[++count] = $0
    next
}
{ print }

END {
    for (i = 1; i <= count; i++) {
        $0 = calls[i]
        if ($1 in senders)
            print "cross", $2, $3, $4
    }
}
