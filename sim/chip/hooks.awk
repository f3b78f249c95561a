# Makes the compiler's calls of hooks.c conditional: one is made only if its address is misaligned,
# or if a tool has set epimesh_watching. The address is the argument, and so on top of the stack.
# A call may change %eax and the flags, so the test may too.

# gdb takes a function's second line entry for the end of its prologue. At -O0 the entry hook has
# that one, and a breakpoint would stop at the opening brace. So each waits for the call that follows.
entry != "" && $1 ~ /^(ds;|movl|subl|pushl)$/ {
    held = held $0 "\n"
    next
}
entry != "" {
    printf "%s%s", $2 ~ /^__tsan_func_entry/ ? "" : entry "\n", held
    entry = held = ""
}
$1 == ".cfi_startproc" { entries = 0 }
$1 == ".loc" && ++entries == 1 && NF == 4 {
    entry = $0
    next
}

$1 ~ /^calll?$/ && $2 ~ /^__tsan_([a-z_]*(read|write)([0-9]+|_range)|func_entry|func_exit)(@PLT)?$/ {
    bytes = $2 !~ /unaligned/ && match($2, /[0-9]+/) ? substr($2, RSTART, RLENGTH) + 0 : 1
    if (bytes == 1)
        print "\tcmpl $0, epimesh_watching"
    else
        print "\tmovl (%esp), %eax; andl $" bytes - 1 ", %eax; orl epimesh_watching, %eax"
    print "\tjz .Lhook" ++hooks "\n" $0 "\n.Lhook" hooks ":"
    next
}

# In C++ the exit hook is a cleanup, which must not make a program need libstdc++.
$1 == ".cfi_personality" && /__gxx_personality_v0/ { print "\t.weak __gxx_personality_v0" }
{ print }
