# Fits the compiler's output to the hooks of thunks.c.
#
# A load or store calls its hook only if the table of filter.h does not let it pass. The call lies
# out of line, in a stub, so that a loop takes no extra branch. Each function also says when it is
# entered, when it returns and when it makes room for an array, for sim/chip/twin/stack.c.

BEGIN { is_statement = 1 }

function release() {
    printf "%s%s", argument, held
    argument = held = ""
}

# The stubs come before the frame changes, so that the unwinding tables hold for them.
function place_stubs(jump_over) {
    if (stubs == "")
        return
    if (jump_over)
        print "\tjmp .Lpast" hooks
    printf "%s.Lpast%d:\n", stubs, hooks
    if (place != "")
        print "\t.loc " place " is_stmt " is_statement
    stubs = ""
}

# The hook's argument is on top of the stack, or about to be put there from a register.
# Only a load jumps by jb, which is how polling.c knows one.
function filter(hook,    bytes, from, stores) {
    bytes = hook !~ /unaligned/ && match(hook, /[0-9]+/) ? substr(hook, RSTART, RLENGTH) + 0 : 1
    from = argument == "" ? "(%esp)" : "%" substr(argument, index(argument, "%") + 2, 2)
    printf "%s", held
    stores = hook ~ /write/
    print "\tmovzwl " from ", %eax; cmpb $" ((bytes < 8 ? bytes : 8) - stores) ", epimesh_passes(%eax)"
    print "\t" (stores ? "jbe" : "jb") " .Lstub" ++hooks "\n.Lhooked" hooks ":"
    stubs = stubs (place == "" ? "" : "\t.loc " place " is_stmt 0\n") ".Lstub" hooks ":\n" \
        argument "\tmovl $.Lhooked" hooks ", %eax; call epimesh_" hook "; jmp .Lhooked" hooks "\n"
    argument = held = ""
    store_stub = hook ~ /^write[124]$/ ? "; jmp .Lhooked" hooks "\n" : ""
}

function filter_range(hook) {
    release()
    print "\tmovzwl (%esp), %eax; cmpb $0, epimesh_passes(%eax); je .Lstub" ++hooks
    print "\taddw 4(%esp), %ax; decw %ax; cmpb $0, epimesh_passes(%eax); jne .Lhooked" hooks
    print ".Lstub" hooks ": movl $.Lhooked" hooks ", %eax; call epimesh_" hook
    print ".Lhooked" hooks ":"
}

# Inline assembly stays as it is.
/^[ \t]*#(NO_)?APP/ {
    release()
    inline = !/NO_APP/
}
inline && prologue != "" {
    printf "\tcall epimesh_enter\n%s", prologue
    prologue = ""
}
inline {
    print
    next
}

# The definitions of light_hooks.h have done their work, and must not clash with each other.
$1 ~ /^\.(globl|type|size|hidden)$/ && $2 ~ /^(__builtin_)?__tsan_[a-z_]*(read|write)/ { next }
/^(__builtin_)?__tsan_[a-z0-9_]*:/ {
    is_definition = 1
    next
}
is_definition {
    is_definition = $1 != "ret"
    if ($1 == ".loc" && match($0, /is_stmt [01]/))
        is_statement = substr($0, RSTART + 8, 1)
    print
    next
}

# gcc gives the hooks' constructor the file's last line, so a breakpoint there would stop in it.
/^[A-Z_]*_sub_I_00099_.*:$/ { is_constructor = 1 }
$1 == ".cfi_endproc" { is_constructor = 0 }
is_constructor && $1 == ".loc" { next }

$1 == ".loc" {
    place = $2 " " $3 " " ($4 + 0)
    if (match($0, /is_stmt [01]/))
        is_statement = substr($0, RSTART + 8, 1)
}

# gdb knows a prologue by its instructions, so one that sets the frame pointer comes first.
prologue != "" {
    if (/^\t(pushl\t(%ebp|-4\(%ecx\))|leal\t4\(%esp\), %ecx|andl\t\$-[0-9]+, %esp)$/ ||
        $1 ~ /^(\.cfi_[a-z_]*|\.loc|\.L[A-Z][A-Z]*[0-9]+:|#.*|endbr32)$/ && $1 != ".cfi_endproc") {
        prologue = prologue $0 "\n"
        next
    }
    if (/^\tmovl\t%esp, %ebp$/ && prologue ~ /pushl\t%ebp/) {
        printf "%s%s\n\tcall epimesh_enter_framed\n", prologue, $0
        prologue = ""
        next
    }
    printf "\tcall epimesh_enter\n%s", prologue
    prologue = ""
}
$1 == ".cfi_startproc" {
    print
    prologue = "\n"
    in_function = 1
    has_frame = 0
    next
}

$1 == "call" && $2 ~ /^__tsan_func_/ { next } # gcc before 11 cannot leave these out
$1 ~ /^calll?$/ && $2 ~ /^__tsan_[a-z_]*(read|write)([0-9]+|_range)(@PLT)?$/ {
    hook = substr($2, length("__tsan_") + 1)
    sub(/@PLT/, "", hook)
    if (hook ~ /range/)
        filter_range(hook)
    else
        filter(hook)
    next
}
argument != "" && $1 ~ /^(\.loc|\.L[A-Z][A-Z]*[0-9]+:)$/ {
    held = held $0 "\n"
    next
}
{ release() }

# The first store after a hook is its own. For --race, the hook says whether that is of a constant.
store_stub != "" && /^\tds; ds;\tmov[bwl]\t\$/ && !(is_framed && /%ebp/) {
    sub(store_stub, "_constant&", stubs)
}
$1 ~ /^(j|call|\.L[0-9])/ || (/^\tds; ds;/ && $NF !~ /^%/) { store_stub = "" }

/^\tmovl\t%e(bx|cx|dx|si|di|bp), \(%esp\)$/ {
    argument = $0 "\n"
    next
}

/^\t(push|pop|leave|ret|rep ret)/ || /, %esp$/ || $1 ~ /^\.(cfi_|section|text|size)/ { place_stubs(1) }
in_function && /^\t(rep )?ret/ { print "\tmovl %esp, epimesh_returned_at" }
{ print }
$1 == "jmp" { place_stubs(0) }
$1 == ".cfi_endproc" { in_function = 0 }

# alloca, and the start and end of a variable-length array. Its frame has its own pointer.
$1 == ".cfi_def_cfa_register" || $1 == ".cfi_escape" { is_framed = 1 }
$1 == ".cfi_endproc" { is_framed = 0 }
is_framed && /^\tsubl\t.*, %esp$/ {
    if ($2 !~ /^\$/ || (has_frame && substr($2, 2) + 0 >= 16))
        print "\tpushl " substr($2, 1, length($2) - 1) "; call epimesh_resize"
    has_frame = 1
}
is_framed && /^\t(ds; ds;\t)?movl\t(%e(ax|bx|cx|dx|si|di)|-[0-9]+\(%ebp\)), %esp$/ {
    print "\tpushl $0; call epimesh_resize"
}
