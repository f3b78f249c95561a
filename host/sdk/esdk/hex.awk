# For the scripts here and in host/twin that read what binutils print.

# Any sign or # before a 0x is ignored.
function hex(word,    value, i) {
    sub(/^[-+#]*0x/, "", word)
    for (i = 1; i <= length(word); i++)
        value = value * 16 + index("0123456789abcdef", substr(word, i, 1)) - 1
    return value
}
