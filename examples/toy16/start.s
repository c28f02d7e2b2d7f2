; What toy16 runs after a reset. It must be the first input, so that it lies at address 0.

; The simulator's ROM. A program may define its own function in place of any of these.
	.set	rom, 0xff00
	.set	entry, rom
	.irp	name, _exit, limit_stack, putchar, abort, memcpy, memmove, memset, memcmp, bcmp, strlen
	.weak	\name
	.set	\name, entry
	.set	entry, entry + 2
	.endr
	.irp	name, __divsi3, __modsi3, __udivsi3, __umodsi3, __ashlsi3, __lshrsi3, __ashrsi3
	.weak	\name
	.set	\name, entry
	.set	entry, entry + 2
	.endr

	.text
	.globl	_start
_start:
	MOV #rom, %sp
	MOV #__heap_start, %r0
	CALL #limit_stack

	MOV #__data_start, %r0
	MOV #__data_load, %r1
	MOV #__data_end, %r2
	SUB %r0, %r2
	CMP %r0, %r1
	JEQ #1f
	CALL #memmove
1:
	MOV #__bss_start, %r0
	MOV #0, %r1
	MOV #__bss_end, %r2
	SUB %r0, %r2
	CALL #memset

	MOV #__init_array_start, %r6
1:	CMP #__init_array_end, %r6
	JEQ #2f
	MOV 0(%r6), %r0
	LEA 2(%r6), %r6
	CALL %r0
	JMP #1b
2:
	MOV #0, %r0		; There are no arguments.
	MOV #0, %r1
	CALL #main

; Runs the destructors, from the last, and stops with the status in %r0.
	.weak	exit
exit:
	MOV %r0, %r7
	MOV #__fini_array_end, %r6
1:	CMP #__fini_array_start, %r6
	JEQ #2f
	LEA -2(%r6), %r6
	MOV 0(%r6), %r0
	CALL %r0
	JMP #1b
2:	MOV %r7, %r0
	JMP #_exit
