# gcc's assembler reads this before the compiler's output. It puts a test in place of each call of a
# hook for 1 to 8 bytes, so that an access that extends its site's run makes no call: see runs.c.
# A call may change the flags and %rsi, so the test may too.

.macro race_extend hook, bytes
	.pushsection .bss.epimesh_race, "aw", @nobits
	.balign 8
.Lrace_end\@:
	.skip 8
	.popsection
	cmpq %rdi, .Lrace_end\@(%rip)
	je .Lrace_extend\@
	leaq .Lrace_end\@(%rip), %rsi
	callq epimesh_race_\hook\()@PLT
	jmp .Lrace_done\@
.Lrace_extend\@:
	addq $\bytes, .Lrace_end\@(%rip)
.Lrace_done\@:
	.set .Lrace_is_hook, 1
.endm

.macro race_match hook, bytes, target:vararg
	.ifc "\target", "__tsan_\hook\()@PLT"
	race_extend \hook, \bytes
	.endif
	.ifc "\target", "__tsan_\hook"
	race_extend \hook, \bytes
	.endif
.endm

.macro call target:vararg
	.set .Lrace_is_hook, 0
	race_match read1, 1, \target
	race_match read2, 2, \target
	race_match read4, 4, \target
	race_match read8, 8, \target
	race_match write1, 1, \target
	race_match write2, 2, \target
	race_match write4, 4, \target
	race_match write8, 8, \target
	.if !.Lrace_is_hook
	callq \target
	.endif
.endm
