	.globl	_start, putchar
_start:
	call	main
	li	a7, 93		# exit(a0)
	ecall

putchar:
	sb	a0, -1(sp)
	li	a0, 1
	addi	a1, sp, -1
	li	a2, 1
	li	a7, 64		# write(1, a1, 1)
	ecall
	lbu	a0, -1(sp)
	ret
