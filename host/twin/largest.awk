# Reads a twin's symbols (objdump -t), and names the largest in SRAM, as the end of a sentence.

function take_largest(place, most,    text, name, best) {
    for (; most > 0; most--) {
        best = ""
        for (name in bytes)
            if (places[name] == place && (best == "" || bytes[name] > bytes[best]))
                best = name
        if (best == "")
            break
        text = text (text == "" ? "" : ", ") best " (" bytes[best] ")"
        delete bytes[best]
    }
    return text
}

NF >= 5 && hex($1) > 0 && hex($1) < @SIM_WINDOW_BYTES@ && hex($(NF - 1)) > 0 {
    name = $NF
    sub(/^_/, "", name)
    sub(/\..*/, "", name)
    bytes[name] += hex($(NF - 1))
    places[name] = $(NF - 2) ~ /bank[1-3]$/ ? substr($(NF - 2), length($(NF - 2))) : 0
}

END {
    if ((text = take_largest(0, 3)) != "")
        printf "; its largest parts are %s", text
    for (bank = 1; bank <= 3; bank++)
        if ((text = take_largest(bank, 1)) != "")
            printf "; bank %d has %s", bank, text
}
