// The scalar instructions.

// ---- Moves. None of these writes the flags. ----

def MOVrr : Instr<(outs GR:$dst), (ins GR:$src), "MOV $src, $dst">;
def MOVri : Instr<(outs GR:$dst), (ins imm:$c), "MOV #$c, $dst", [(set GR:$dst, imm:$c)]>;
def MOVrs : Instr<(outs GR:$dst), (ins symbol:$s), "MOV #$s, $dst", [(set GR:$dst, symbol:$s)]>;
def LEA : Instr<(outs GR:$dst), (ins local:$m), "LEA $m, $dst", [(set GR:$dst, local:$m)]>;

multiclass Move<string mnemonic, SDNode read, SDNode write> {
  def rm : Instr<(outs GR:$dst), (ins addr:$m), mnemonic#" $m, $dst", [(read addr:$m)]>;
  def mr : Instr<(outs), (ins GR:$v, addr:$m), mnemonic#" $v, $m", [(write GR:$v, addr:$m)]>;
  def mi : Instr<(outs), (ins imm:$c, addr:$m), mnemonic#" #$c, $m",
                 [(write (i16 imm:$c), addr:$m)]>;
  def mm : Instr<(outs), (ins addr:$from, addr:$m), mnemonic#" $from, $m",
                 [(write (i16 (read addr:$from)), addr:$m)]>;
}
defm MOV : Move<"MOV", load, store>;
defm MOVB : Move<"MOVB", zextloadi8, truncstorei8>;
def : Moves<[GR, TailGR], MOVrr, MOVrm, MOVmr>;

def GETSR : Instr<(outs GR:$dst), (ins), "GETSR $dst"> { let Uses = [SR]; }
def PUTSR : Instr<(outs), (ins GR:$src), "PUTSR $src"> { let Defs = [SR]; }
def : FlagsCopy<SR, GETSR, PUTSR>;

// ---- Arithmetic. It overwrites its left operand, and the flags. ----

class Arithmetic<dag right, string asm, list<dag> patterns = []>
    : Instr<(outs GR:$dst), !con((ins GR:$a), right), asm, patterns> {
  let Constraints = "$a = $dst";
  let Defs = [SR];
}

// The adder takes a byte at a time, so an add is two instructions, and each reads the whole right
// operand. In memory that operand must not be volatile, hence `nvload`; and its address must
// outlive the first half, hence the early clobber.
def ADDrr : Arithmetic<(ins GR:$b), "ADDL $b, $dst\n\tADDH $b, $dst",
                       [(add GR:$a, GR:$b), (addc GR:$a, GR:$b)]>;
def ADDrm : Arithmetic<(ins addr:$m), "ADDL $m, $dst\n\tADDH $m, $dst",
                       [(add GR:$a, (nvload addr:$m)), (addc GR:$a, (nvload addr:$m))]> {
  let Constraints = "$a = $dst, @earlyclobber $dst";
  let RepeatsAccess = 1;
  let RegisterForm = ADDrr;
}
let Uses = [SR] in {
  def ADCrr : Arithmetic<(ins GR:$b), "ADCL $b, $dst\n\tADDH $b, $dst", [(adde GR:$a, GR:$b, SR)]>;
  def SBCrr : Arithmetic<(ins GR:$b), "SBC $b, $dst", [(sube GR:$a, GR:$b, SR)]>;
}

// Either operand may be in memory, or both.
multiclass Binary<string mnemonic, SDNode op, bit takes_constant = true> {
  def rr : Arithmetic<(ins GR:$b), mnemonic#" $b, $dst", [(op GR:$a, GR:$b)]>;
  def ri : Arithmetic<(ins imm:$c), mnemonic#" #$c, $dst",
                      !if(takes_constant, [(op GR:$a, imm:$c)], [])>;
  let RegisterForm = !cast<Instr>(NAME#"rr") in
  def rm : Arithmetic<(ins addr:$m), mnemonic#" $m, $dst", [(op GR:$a, (load addr:$m))]>;
  let Defs = [SR] in {
    def mr : Instr<(outs), (ins addr:$m, GR:$b), mnemonic#" $b, $m",
                   [(store (op (load addr:$m), GR:$b), addr:$m)]>;
    def mi : Instr<(outs), (ins addr:$m, imm:$c), mnemonic#" #$c, $m",
                   !if(takes_constant, [(store (op (i16 (load addr:$m)), imm:$c), addr:$m)], [])>;
    def mm : Instr<(outs), (ins addr:$m, addr:$b), mnemonic#" $b, $m",
                   [(store (op (i16 (load addr:$m)), (load addr:$b)), addr:$m)]>;
  }
}
defm SUB : Binary<"SUB", sub, /*takes_constant=*/false>;
defm AND : Binary<"AND", and>;
defm OR : Binary<"OR", or>;
defm XOR : Binary<"XOR", xor>;
defm SHL : Binary<"SHL", shl>;
defm SHR : Binary<"SHR", srl>;
defm SAR : Binary<"SAR", sra>;
defm MUL : Binary<"MUL", mul>;

def : Pat<(subc GR:$a, GR:$b), (SUBrr $a, $b)>;
def : Pat<(subc GR:$a, imm:$c), (SUBri $a, $c)>;
// A constant is added by subtracting its negation.
def : Pat<(add GR:$a, imm:$c), (SUBri $a, (negated $c))>;
def : Pat<(store (add (i16 (load addr:$m)), imm:$c), addr:$m), (SUBmi $m, (negated $c))>;

def MULHU : Arithmetic<(ins GR:$b), "MULHU $b, $dst", [(mulhu GR:$a, GR:$b)]>;
def DIVS : Arithmetic<(ins GR:$b), "DIVS $b, $dst", [(sdiv GR:$a, GR:$b)]>;
def DIVU : Arithmetic<(ins GR:$b), "DIVU $b, $dst", [(udiv GR:$a, GR:$b)]>;
def SXT : Arithmetic<(ins), "SXT $dst", [(sext_inreg GR:$a, 8)]>;

// ---- Compares, and what reads them ----

let Defs = [SR] in
class Compare<dag inputs, string operands, dag pattern>
    : Instr<(outs), inputs, "CMP "#operands, [pattern]>;
def CMPrr : Compare<(ins GR:$a, GR:$b), "$b, $a", (cmp GR:$a, GR:$b)>;
def CMPri : Compare<(ins GR:$a, imm:$b), "#$b, $a", (cmp GR:$a, imm:$b)>;
let RegisterForm = CMPrr in {
  def CMPrm : Compare<(ins GR:$a, addr:$b), "$b, $a", (cmp GR:$a, (load addr:$b))>;
  def CMPmr : Compare<(ins addr:$a, GR:$b), "$b, $a", (cmp (load addr:$a), GR:$b)>;
}

let Uses = [SR] in {
  def SET : Instr<(outs GR:$dst), (ins cond:$cc), "SET$cc $dst", [(setcc cond:$cc, SR)]>;
  let Constraints = "$a = $dst" in
  def CMOV : Instr<(outs GR:$dst), (ins GR:$a, GR:$b, cond:$cc), "CMOV$cc $b, $dst",
                   [(selectcc cond:$cc, SR, GR:$b, GR:$a)]>;
  def JCC : Instr<(outs), (ins cond:$cc, bb:$to), "J$cc #$to", [(brcc cond:$cc, SR, bb:$to)]>;
}

// ---- Jumps and calls. A call pushes the return address. ----

def JMP : Instr<(outs), (ins bb:$to), "JMP #$to", [(br bb:$to)]>;
def JMPr : Instr<(outs), (ins GR:$to), "JMP $to", [(brind GR:$to)]>;
def CALL : Instr<(outs), (ins symbol:$f), "CALL #$f", [(call symbol:$f)]>;
def CALLr : Instr<(outs), (ins GR:$f), "CALL $f", [(call GR:$f)]>;
def TAIL : Instr<(outs), (ins symbol:$f), "JMP #$f", [(tailcall symbol:$f)]>;
def TAILr : Instr<(outs), (ins TailGR:$f), "JMP $f", [(tailcall TailGR:$f)]>;
def RET : Instr<(outs), (ins), "RET", [(ret)]>;
// One core sees its own accesses in order, so a fence only has to bind the compiler.
def FENCE : Instr<(outs), (ins), "", [(fence)]>;
