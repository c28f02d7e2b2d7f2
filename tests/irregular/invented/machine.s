# Runs the invented machines on x86-64. Their registers are memory, their flags and return stack are
# the host's, and each instruction is a macro. WORD is the pointer's size in bytes.

	.bss
.if WORD == 4
	.rept	256
r\+:	.zero	4
	.endr
	first = r0
.else
	.irp	pair, w0, w1, w2, w3, w4, w5, w6, w7, a, x
\pair:
\pair\()l:	.zero	1
\pair\()h:	.zero	1
	.endr
	first = w0
.endif
sp:	.zero	4
	.balign	16
	.zero	8192
stack_top:

	.data
one:	.byte	1

# The instructions of one width, with the host's suffix and accumulator for it.
.macro	width	w, t
	.macro	MOV\w d, s; mov \s, \t; mov \t, \d; .endm
	.macro	LI\w d, c; mov $(\c), %eax; mov \t, \d; .endm
	.macro	LD\w d, base, offset; point \base, \offset; MOV\w \d, (%rcx); .endm
	.macro	ST\w v, base, offset; point \base, \offset; MOV\w (%rcx), \v; .endm
	.macro	SET\w d, cc; mov $0, %eax; set\cc %al; mov \t, \d; .endm
	.macro	PICK\w d, s, cc; mov \d, %eax; cmov\cc \s, %eax; mov \t, \d; .endm
	.macro	MUL\w d, s; mov \d, %eax; imul \s, %eax; mov \t, \d; .endm
	binary	ADD\w, add, \t
	binary	SUB\w, sub, \t
	binary	ADDC\w, add, \t
	binary	SUBC\w, sub, \t
	binary	ADDE\w, adc, \t
	binary	SUBE\w, sbb, \t
	binary	AND\w, and, \t
	binary	OR\w, or, \t
	binary	XOR\w, xor, \t
	binary	CMP\w, cmp, \t
	binary	SHL\w, shl\w, %cl
	binary	SRL\w, shr\w, %cl
	binary	SRA\w, sar\w, %cl
.endm

.macro	binary	name, host, t
	.macro	\name d, s; mov \s, \t; \host \t, \d; .endm
.endm

# Those of the pointer's width. A 16-bit address lies in the 64 KB where machine.ld puts the program.
# The linker refuses to shorten one, so no variable can have an address as its initial value.
.macro	word	w, t, pointer, high
	.macro	point base, offset; mov $0x10000, %ecx; mov \base, \pointer; lea \offset(%rcx), \pointer; .endm
	.macro	LEA d, base, offset; point \base, \offset; mov \pointer, \d; .endm
	.macro	CALLI f; point \f, 0; call *%rcx; .endm
	.macro	MULHU d, s; mov \d, \t; mul\w \s; mov \high, \d; .endm
.endm

	width	b, %al
	width	w, %ax
	width	l, %eax
.if WORD == 4
	word	l, %eax, %ecx, %edx
.else
	word	w, %ax, %cx, %dx
.endif

.macro	LDZb d, base, offset; point \base, \offset; movzbl (%rcx), %eax; mov %eax, \d; .endm
.macro	LDZw d, base, offset; point \base, \offset; movzwl (%rcx), %eax; mov %eax, \d; .endm
.macro	ZEXT d, s; movzbl \s, %eax; mov %ax, \d; .endm
.macro	SEXT d, s; movsbl \s, %eax; mov %ax, \d; .endm
.macro	JIF cc, to; j\cc \to; .endm
.macro	ROM d, p; point \p, 0; MOVb \d, 0x10000(%rcx); .endm
.macro	ROMINC d, p; ROM \d, \p; LEA \p, \p, 1; .endm
.macro	LDINC d, p; LDb \d, \p, 0; LEA \p, \p, 1; .endm
.macro	STDEC v, p; LEA \p, \p, -1; STb \v, \p, 0; .endm
.macro	GETFLAGS d; pushf; pop %rax; mov %ax, \d; .endm
.macro	PUTFLAGS s; movzwl \s, %eax; push %rax; popf; .endm
.macro	RETI; ret; .endm
# CALL, RET and JMP are the host's own.

	.text
	.globl	_start
_start:
	LIl	sp, stack_top
	call	main
	movzbl	first, %edi
	mov	$60, %eax	# exit(first)
	syscall

putchar:
	mov	$1, %edi
	mov	$first, %esi
	mov	$1, %edx
	mov	$1, %eax	# write(1, &first, 1)
	syscall
	ret
