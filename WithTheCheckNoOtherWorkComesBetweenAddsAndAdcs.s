	.syntax	unified
	.cpu	cortex-m0
	.eabi_attribute	Tag_CPU_arch, 12
	.eabi_attribute	Tag_CPU_arch_profile, 77
	.eabi_attribute	Tag_THUMB_ISA_use, 1
	.thumb
	.eabi_attribute	23, 3
	.eabi_attribute	24, 1
	.eabi_attribute	25, 1
	.eabi_attribute	34, 0
	.section	.text,"ax",%progbits
	.globl	seed1
	.type	seed1,%function
	.p2align	1
seed1:
	push	{r4,lr}
	ldr	r4, [sp, #8]
	adds	r0, r0, r2
	adcs	r1, r3
	lsls	r2, r4, #3
	adds	r3, r4, #7
	eors	r2, r3
	eors	r0, r2
	pop	{r4,pc}
	.size	seed1, .-seed1
	.globl	seed2
	.type	seed2,%function
	.p2align	1
seed2:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	eors	r4, r5
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed2, .-seed2
	.globl	seed3
	.type	seed3,%function
	.p2align	1
seed3:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	eors	r4, r5
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed3, .-seed3
	.globl	seed4
	.type	seed4,%function
	.p2align	1
seed4:
	adds	r0, r0, r2
	adcs	r1, r3
	ldr	r2, [sp]
	lsls	r3, r2, #3
	adds	r2, r2, #7
	eors	r3, r2
	eors	r0, r3
	bx	lr
	.size	seed4, .-seed4
	.globl	seed5
	.type	seed5,%function
	.p2align	1
seed5:
	push	{r4,lr}
	ldr	r4, [sp, #8]
	adds	r0, r0, r2
	adcs	r1, r3
	adds	r2, r4, #7
	lsls	r3, r4, #3
	eors	r3, r2
	eors	r0, r3
	pop	{r4,pc}
	.size	seed5, .-seed5
	.globl	seed6
	.type	seed6,%function
	.p2align	1
seed6:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r4, r4, #7
	eors	r5, r4
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed6, .-seed6
	.globl	seed7
	.type	seed7,%function
	.p2align	1
seed7:
	adds	r0, r0, r2
	adcs	r1, r3
	ldr	r2, [sp]
	lsls	r3, r2, #3
	adds	r2, r2, #7
	eors	r3, r2
	eors	r0, r3
	bx	lr
	.size	seed7, .-seed7
	.globl	seed8
	.type	seed8,%function
	.p2align	1
seed8:
	adds	r0, r0, r2
	adcs	r1, r3
	ldr	r2, [sp]
	adds	r3, r2, #7
	lsls	r2, r2, #3
	eors	r2, r3
	eors	r0, r2
	bx	lr
	.size	seed8, .-seed8
	.globl	seed9
	.type	seed9,%function
	.p2align	1
seed9:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r0, r0, r2
	adcs	r1, r3
	adds	r2, r4, #7
	eors	r5, r2
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed9, .-seed9
	.globl	seed10
	.type	seed10,%function
	.p2align	1
seed10:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r4, r5
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed10, .-seed10
	.globl	seed11
	.type	seed11,%function
	.p2align	1
seed11:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	eors	r4, r5
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed11, .-seed11
	.globl	seed12
	.type	seed12,%function
	.p2align	1
seed12:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r4, r4, #7
	eors	r5, r4
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed12, .-seed12
	.globl	seed13
	.type	seed13,%function
	.p2align	1
seed13:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r4, r4, #7
	eors	r5, r4
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed13, .-seed13
	.globl	seed14
	.type	seed14,%function
	.p2align	1
seed14:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r0, r0, r2
	adcs	r1, r3
	adds	r2, r4, #7
	eors	r5, r2
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed14, .-seed14
	.globl	seed15
	.type	seed15,%function
	.p2align	1
seed15:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	eors	r4, r5
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed15, .-seed15
	.globl	seed16
	.type	seed16,%function
	.p2align	1
seed16:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r4, r5
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed16, .-seed16
	.globl	seed17
	.type	seed17,%function
	.p2align	1
seed17:
	adds	r0, r0, r2
	ldr	r2, [sp]
	adcs	r1, r3
	lsls	r3, r2, #3
	adds	r2, r2, #7
	eors	r3, r2
	eors	r0, r3
	bx	lr
	.size	seed17, .-seed17
	.globl	seed18
	.type	seed18,%function
	.p2align	1
seed18:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r4, r5
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed18, .-seed18
	.globl	seed19
	.type	seed19,%function
	.p2align	1
seed19:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r4, r5
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed19, .-seed19
	.globl	seed20
	.type	seed20,%function
	.p2align	1
seed20:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	eors	r4, r5
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed20, .-seed20
	.globl	seed21
	.type	seed21,%function
	.p2align	1
seed21:
	adds	r0, r0, r2
	adcs	r1, r3
	ldr	r2, [sp]
	lsls	r3, r2, #3
	adds	r2, r2, #7
	eors	r3, r2
	eors	r0, r3
	bx	lr
	.size	seed21, .-seed21
	.globl	seed22
	.type	seed22,%function
	.p2align	1
seed22:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	eors	r4, r5
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed22, .-seed22
	.globl	seed23
	.type	seed23,%function
	.p2align	1
seed23:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	adds	r0, r0, r2
	adcs	r1, r3
	lsls	r2, r4, #3
	eors	r2, r5
	eors	r0, r2
	pop	{r4,r5,pc}
	.size	seed23, .-seed23
	.globl	seed24
	.type	seed24,%function
	.p2align	1
seed24:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r4, r4, #7
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r5, r4
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed24, .-seed24
	.globl	seed25
	.type	seed25,%function
	.p2align	1
seed25:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r0, r0, r2
	adcs	r1, r3
	adds	r2, r4, #7
	eors	r5, r2
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed25, .-seed25
	.globl	seed26
	.type	seed26,%function
	.p2align	1
seed26:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r4, r5
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed26, .-seed26
	.globl	seed27
	.type	seed27,%function
	.p2align	1
seed27:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r4, r4, #7
	eors	r5, r4
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed27, .-seed27
	.globl	seed28
	.type	seed28,%function
	.p2align	1
seed28:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	eors	r4, r5
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed28, .-seed28
	.globl	seed29
	.type	seed29,%function
	.p2align	1
seed29:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	eors	r4, r5
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed29, .-seed29
	.globl	seed30
	.type	seed30,%function
	.p2align	1
seed30:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	adds	r0, r0, r2
	adcs	r1, r3
	lsls	r2, r4, #3
	eors	r2, r5
	eors	r0, r2
	pop	{r4,r5,pc}
	.size	seed30, .-seed30
	.globl	seed31
	.type	seed31,%function
	.p2align	1
seed31:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	eors	r4, r5
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed31, .-seed31
	.globl	seed32
	.type	seed32,%function
	.p2align	1
seed32:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r4, r4, #7
	eors	r5, r4
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed32, .-seed32
	.globl	seed33
	.type	seed33,%function
	.p2align	1
seed33:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r4, r4, #7
	eors	r5, r4
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed33, .-seed33
	.globl	seed34
	.type	seed34,%function
	.p2align	1
seed34:
	push	{r4,lr}
	ldr	r4, [sp, #8]
	adds	r0, r0, r2
	adcs	r1, r3
	lsls	r2, r4, #3
	adds	r3, r4, #7
	eors	r2, r3
	eors	r0, r2
	pop	{r4,pc}
	.size	seed34, .-seed34
	.globl	seed35
	.type	seed35,%function
	.p2align	1
seed35:
	adds	r0, r0, r2
	adcs	r1, r3
	ldr	r2, [sp]
	lsls	r3, r2, #3
	adds	r2, r2, #7
	eors	r3, r2
	eors	r0, r3
	bx	lr
	.size	seed35, .-seed35
	.globl	seed36
	.type	seed36,%function
	.p2align	1
seed36:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	adds	r0, r0, r2
	adcs	r1, r3
	lsls	r2, r4, #3
	eors	r2, r5
	eors	r0, r2
	pop	{r4,r5,pc}
	.size	seed36, .-seed36
	.globl	seed37
	.type	seed37,%function
	.p2align	1
seed37:
	adds	r0, r0, r2
	ldr	r2, [sp]
	adcs	r1, r3
	lsls	r3, r2, #3
	adds	r2, r2, #7
	eors	r3, r2
	eors	r0, r3
	bx	lr
	.size	seed37, .-seed37
	.globl	seed38
	.type	seed38,%function
	.p2align	1
seed38:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	adds	r5, r4, #7
	lsls	r4, r4, #3
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r4, r5
	eors	r0, r4
	pop	{r4,r5,pc}
	.size	seed38, .-seed38
	.globl	seed39
	.type	seed39,%function
	.p2align	1
seed39:
	push	{r4,r5,lr}
	ldr	r4, [sp, #12]
	lsls	r5, r4, #3
	adds	r4, r4, #7
	eors	r5, r4
	adds	r0, r0, r2
	adcs	r1, r3
	eors	r0, r5
	pop	{r4,r5,pc}
	.size	seed39, .-seed39
	.globl	seed40
	.type	seed40,%function
	.p2align	1
seed40:
	push	{r4,lr}
	ldr	r4, [sp, #8]
	adds	r0, r0, r2
	adcs	r1, r3
	lsls	r2, r4, #3
	adds	r3, r4, #7
	eors	r2, r3
	eors	r0, r2
	pop	{r4,pc}
	.size	seed40, .-seed40
	.section	.note.GNU-stack,"",%progbits
.data
.p2align 2
.globl expected, schedules
expected: .long Sum
schedules: .long seed1, seed2, seed3, seed4, seed5, seed6, seed7, seed8, seed9, seed10, seed11, seed12, seed13, seed14, seed15, seed16, seed17, seed18, seed19, seed20, seed21, seed22, seed23, seed24, seed25, seed26, seed27, seed28, seed29, seed30, seed31, seed32, seed33, seed34, seed35, seed36, seed37, seed38, seed39, seed40, 0
