// Branches, calls, and what frames are made of.

def JMP : Instr<(outs), (ins bb:$to), "jmp\t$to", [(br bb:$to)]>;
let Uses = [EFLAGS] in
def JCC : Instr<(outs), (ins cond:$cc, bb:$to), "j$cc\t$to", [(brcc cond:$cc, EFLAGS, bb:$to)]>;
def JMPr : Instr<(outs), (ins GR64:$to), "jmpq\t*$to", [(brind GR64:$to)]>;
def JMPm : Instr<(outs), (ins addr:$m), "jmpq\t*$m", [(brind (i64 (load addr:$m)))]>;

// The assembler sends a call to another object through the PLT by itself.
def CALL : Instr<(outs), (ins symbol:$f), "callq\t$f", [(call symbol:$f)]>;
def CALLr : Instr<(outs), (ins GR64:$f), "callq\t*$f", [(call GR64:$f)]>;
let RegisterForm = CALLr in
def CALLm : Instr<(outs), (ins addr:$m), "callq\t*$m", [(call (i64 (load addr:$m)))]>;
def TAILCALL : Instr<(outs), (ins symbol:$f), "jmp\t$f", [(tailcall symbol:$f)]>;
def TAILCALLr : Instr<(outs), (ins GRTail:$f), "jmpq\t*$f", [(tailcall GRTail:$f)]>;
def RET : Instr<(outs), (ins), "retq", [(ret)]>;
def UD2 : Instr<(outs), (ins), "ud2", [(trap)]>;

def PUSH : Instr<(outs), (ins GR64:$src), "pushq\t$src">;
def POP : Instr<(outs GR64:$dst), (ins), "popq\t$dst">;

// Where an unwinder finds the caller's stack pointer, and the saved registers.
def CFI_BASE : Instr<(outs), (ins GR64:$reg, imm:$offset), ".cfi_def_cfa $reg, $offset">;
def CFI_SAVED : Instr<(outs), (ins GR64:$reg, imm:$offset), ".cfi_offset $reg, $offset">;
