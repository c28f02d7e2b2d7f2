// Branches, calls, and what frames are made of.

def JMP : Instr<(outs), (ins bb:$to), "jmp\t$to", [(br bb:$to)]>, Encoded<(Jump $to)>;
let Uses = [EFLAGS] in
def JCC : Instr<(outs), (ins cond:$cc, bb:$to), "j$cc\t$to", [(brcc cond:$cc, EFLAGS, bb:$to)]>,
      Encoded<(JumpIf $cc, $to)>;
def JMPr : Instr<(outs), (ins GR64:$to), "jmpq\t*$to", [(brind GR64:$to)]>,
      Encoded<(ModRm 0xff, 4, $to)>;
def JMPm : Instr<(outs), (ins addr:$m), "jmpq\t*$m", [(brind (i64 (load addr:$m)))]>,
      Encoded<(ModRm 0xff, 4, $m)>;

// The assembler sends a call to another object through the PLT by itself.
def CALL : Instr<(outs), (ins symbol:$f), "callq\t$f", [(call symbol:$f)]>, Encoded<(Call $f)>;
def CALLr : Instr<(outs), (ins GR64:$f), "callq\t*$f", [(call GR64:$f)]>,
      Encoded<(ModRm 0xff, 2, $f)>;
let RegisterForm = CALLr in
def CALLm : Instr<(outs), (ins addr:$m), "callq\t*$m", [(call (i64 (load addr:$m)))]>,
      Encoded<(ModRm 0xff, 2, $m)>;
def TAILCALL : Instr<(outs), (ins symbol:$f), "jmp\t$f", [(tailcall symbol:$f)]>,
      Encoded<(Jump $f)>;
def TAILCALLr : Instr<(outs), (ins GRTail:$f), "jmpq\t*$f", [(tailcall GRTail:$f)]>,
      Encoded<(ModRm 0xff, 4, $f)>;
def RET : Instr<(outs), (ins), "retq", [(ret)]>, Encoded<(Bytes 0xc3)>;
def UD2 : Instr<(outs), (ins), "ud2", [(trap)]>, Encoded<(Bytes 0x0f0b)>;

// Under branch tracking, an indirect branch must land on an endbr64, unless it has this prefix.
def ENDBR64 : Instr<(outs), (ins), "endbr64">, Encoded<(Bytes 0xf30f1efa)>;
multiclass Untracked<string mnemonic, int digit> {
  foreach form = ["r", "m"] in
  def form#"_notrack" : Instr<(outs), (ins !if(!eq(form, "r"), GR64, addr):$to),
                              "notrack "#mnemonic#"\t*$to"> {
    let EncodedAs = [(Bytes 0x3e), (ModRm 0xff, digit, $to)];
  }
}
let IsTerminator = 1 in defm JMP : Untracked<"jmpq", 4>;
let IsCall = 1 in defm CALL : Untracked<"callq", 2>;

// Stack probes.
defvar Touch = Line<"movb\t$$0, (%rsp)", (ModRmImm !or(Byte.Code, 0xc6), 0, 0, (address_at RSP, 0))>;
def PROBE : Instr<(outs), (ins), "">, Lines<[Touch]>;
let Defs = [EFLAGS] in
def PROBE_LOOP : Instr<(outs), (ins GR64:$limit, simm32:$step), "">, Lines<[
  Line<"9990:\taddq\t$$$step, %rsp", (ModRmImm !or(Size64, 0x81), op_add.Code, $step, RSP)>,
  Touch,
  Line<"cmpq\t$limit, %rsp", (ModRm !or(Size64, 0x39), $limit, RSP)>,
  Line<"jne\t9990b", (SkipIf ne, own_start)>
]>;

def PUSH : Instr<(outs), (ins GR64:$src), "pushq\t$src">, Encoded<(InOpcode 0x50, $src)>;
def POP : Instr<(outs GR64:$dst), (ins), "popq\t$dst">, Encoded<(InOpcode 0x58, $dst)>;

// Where an unwinder finds the caller's stack pointer, and the saved registers.
def CFI_BASE : FrameRule<"def_cfa", GR64>;
def CFI_SAVED : FrameRule<"offset", GR64>;
