@ All that a Cortex-M needs around `int run(void)`. qemu exits with its result.
    .syntax unified
    .thumb
    .section .vectors, "a"
    .word 0x20400000        @ the top of the stack
    .word _start
    .word fault, fault

    .text
    .global _start
    .thumb_func
_start:
    ldr r0, =0xE000ED88     @ allow the floating-point unit, if there is one
    ldr r1, =0x00F00000
    str r1, [r0]
    dsb
    isb
    bl run
leave:
    mov r1, r0
    ldr r0, =0x20026        @ semihosting: the application has exited
    push {r0, r1}
    mov r1, sp
    movs r0, #0x20
    bkpt 0xAB

    .thumb_func
fault:
    movs r0, #255
    b leave
