# gcc's assembler reads this before the compiler's output. It puts a test in place of each call of a
# hook for 1 to 8 bytes, so that an access that extends its site's run makes no call: see runs.c.
# A call may change the flags, %rdi and %rsi, so the test may too. The watch for a stall knows the
# test by its bytes: see report_is_race_test.

.macro race_extend hook, bytes, end
	.pushsection .bss.epimesh_race, "aw", @nobits
	.balign 8
\end:
	.skip 8
	.popsection
	cmpq %rdi, \end(%rip)
	je .Lrace_extend\@
	leaq \end(%rip), %rsi
	callq epimesh_race_\hook\()@PLT
	jmp .Lrace_done\@
.Lrace_extend\@:
	addq $\bytes, %rdi
	movq %rdi, \end(%rip)
.Lrace_done\@:
	.set .Lrace_is_hook, 1
.endm

.macro race_match hook, bytes, target:vararg
	.ifc "\target", "__tsan_\hook\()@PLT"
	race_extend \hook, \bytes, .Lrace_end\@
	.endif
	.ifc "\target", "__tsan_\hook"
	race_extend \hook, \bytes, .Lrace_end\@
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

# gcc gives some of OpenMP's atomics no hook, such as those on a double. With -fno-inline-atomics
# they are calls of libatomic, whose functions take the same arguments as the hooks.
.macro race_atomic name, hook
	.set __atomic_\name\()_1, __tsan_atomic8_\hook
	.set __atomic_\name\()_2, __tsan_atomic16_\hook
	.set __atomic_\name\()_4, __tsan_atomic32_\hook
	.set __atomic_\name\()_8, __tsan_atomic64_\hook
.endm

race_atomic compare_exchange, compare_exchange_strong
.irp name, load, store, exchange, fetch_add, fetch_sub, fetch_and, fetch_or, fetch_xor, fetch_nand
	race_atomic \name, \name
.endr
