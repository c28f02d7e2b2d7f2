// The scalar instructions. Each ends with its format, from encodings.td.

// ---- Moves. None of these writes the flags. ----

def MOVrr : Instr<(outs GR:$d), (ins GR:$s), "MOV $s, $d">, RR<Mov>;
def MOVri : Instr<(outs GR:$d), (ins imm:$s), "MOV #$s, $d", [(set GR:$d, imm:$s)]>, IR<Mov>;
def MOVrs : Instr<(outs GR:$d), (ins symbol:$s), "MOV #$s, $d", [(set GR:$d, symbol:$s)]>, IR<Mov>;
def LEA : Instr<(outs GR:$d), (ins local:$s), "LEA $s, $d", [(set GR:$d, local:$s)]>, MR<Lea>;

multiclass Move<string mnemonic, int opcode, SDNode read, SDNode write> {
  def rm : Instr<(outs GR:$d), (ins addr:$s), mnemonic#" $s, $d", [(read addr:$s)]>, MR<opcode>;
  def mr : Instr<(outs), (ins GR:$s, addr:$d), mnemonic#" $s, $d", [(write GR:$s, addr:$d)]>,
           RM<opcode>;
  def mi : Instr<(outs), (ins imm:$s, addr:$d), mnemonic#" #$s, $d",
                 [(write (i16 imm:$s), addr:$d)]>, IM<opcode>;
  def mm : Instr<(outs), (ins addr:$s, addr:$d), mnemonic#" $s, $d",
                 [(write (i16 (read addr:$s)), addr:$d)]>, MM<opcode>;
}
defm MOV : Move<"MOV", Mov, load, store>;
defm MOVB : Move<"MOVB", MovByte, zextloadi8, truncstorei8>;
def : Moves<[GR, TailGR], MOVrr, MOVrm, MOVmr>;

let Uses = [SR], s = 0 in def GETSR : Instr<(outs GR:$d), (ins), "GETSR $d">, RR<GetFlags>;
let Defs = [SR], d = 0 in def PUTSR : Instr<(outs), (ins GR:$s), "PUTSR $s">, RR<PutFlags>;
def : FlagsCopy<SR, GETSR, PUTSR>;

// ---- Arithmetic. It overwrites its left operand, and the flags. ----

class Arithmetic<dag right, string asm, list<dag> patterns = []>
    : Instr<(outs GR:$d), !con((ins GR:$a), right), asm, patterns> {
  let Constraints = "$a = $d";
  let Defs = [SR];
}

multiclass HalfAdd<string mnemonic, int opcode> {
  def rr : Arithmetic<(ins GR:$s), mnemonic#" $s, $d">, RR<opcode>;
  def rm : Arithmetic<(ins addr:$s), mnemonic#" $s, $d">, MR<opcode>;
}
defm ADDL : HalfAdd<"ADDL", AddLow>;
let Uses = [SR] in {
  defm ADCL : HalfAdd<"ADCL", AddCarryLow>;
  defm ADDH : HalfAdd<"ADDH", AddHigh>;
}

// The adder takes a byte at a time, so an add is two instructions, and each reads the whole right
// operand. In memory that operand must not be volatile, hence `nvload`; and its address must
// outlive the first half, hence the early clobber.
def ADDrr : Arithmetic<(ins GR:$s), "ADDL $s, $d\n\tADDH $s, $d",
                       [(add GR:$a, GR:$s), (addc GR:$a, GR:$s)]> {
  let EncodedAs = [(ADDLrr $d, $d, $s), (ADDHrr $d, $d, $s)];
}
def ADDrm : Arithmetic<(ins addr:$s), "ADDL $s, $d\n\tADDH $s, $d",
                       [(add GR:$a, (nvload addr:$s)), (addc GR:$a, (nvload addr:$s))]> {
  let EncodedAs = [(ADDLrm $d, $d, $s), (ADDHrm $d, $d, $s)];
  let Constraints = "$a = $d, @earlyclobber $d";
  let RepeatsAccess = 1;
  let RegisterForm = ADDrr;
}
let Uses = [SR] in {
  def ADCrr : Arithmetic<(ins GR:$s), "ADCL $s, $d\n\tADDH $s, $d", [(adde GR:$a, GR:$s, SR)]> {
    let EncodedAs = [(ADCLrr $d, $d, $s), (ADDHrr $d, $d, $s)];
  }
  def SBCrr : Arithmetic<(ins GR:$s), "SBC $s, $d", [(sube GR:$a, GR:$s, SR)]>, RR<SubBorrow>;
}

// Either operand may be in memory, or both.
multiclass Binary<string mnemonic, int opcode, SDNode op, bit takes_constant = true> {
  def rr : Arithmetic<(ins GR:$s), mnemonic#" $s, $d", [(op GR:$a, GR:$s)]>, RR<opcode>;
  def ri : Arithmetic<(ins imm:$s), mnemonic#" #$s, $d",
                      !if(takes_constant, [(op GR:$a, imm:$s)], [])>, IR<opcode>;
  let RegisterForm = !cast<Instr>(NAME#"rr") in
  def rm : Arithmetic<(ins addr:$s), mnemonic#" $s, $d", [(op GR:$a, (load addr:$s))]>, MR<opcode>;
  let Defs = [SR] in {
    def mr : Instr<(outs), (ins addr:$d, GR:$s), mnemonic#" $s, $d",
                   [(store (op (load addr:$d), GR:$s), addr:$d)]>, RM<opcode>;
    def mi : Instr<(outs), (ins addr:$d, imm:$s), mnemonic#" #$s, $d",
                   !if(takes_constant, [(store (op (i16 (load addr:$d)), imm:$s), addr:$d)], [])>,
             IM<opcode>;
    def mm : Instr<(outs), (ins addr:$d, addr:$s), mnemonic#" $s, $d",
                   [(store (op (i16 (load addr:$d)), (load addr:$s)), addr:$d)]>, MM<opcode>;
  }
}
defm SUB : Binary<"SUB", Sub, sub, /*takes_constant=*/false>;
defm AND : Binary<"AND", And, and>;
defm OR : Binary<"OR", Or, or>;
defm XOR : Binary<"XOR", Xor, xor>;
defm SHL : Binary<"SHL", Shl, shl>;
defm SHR : Binary<"SHR", Shr, srl>;
defm SAR : Binary<"SAR", Sar, sra>;
defm MUL : Binary<"MUL", Mul, mul>;

def : Pat<(subc GR:$a, GR:$b), (SUBrr $a, $b)>;
def : Pat<(subc GR:$a, imm:$c), (SUBri $a, $c)>;
// A constant is added by subtracting its negation.
def : Pat<(add GR:$a, imm:$c), (SUBri $a, (negated $c))>;
def : Pat<(store (add (i16 (load addr:$m)), imm:$c), addr:$m), (SUBmi $m, (negated $c))>;

def MULHU : Arithmetic<(ins GR:$s), "MULHU $s, $d", [(mulhu GR:$a, GR:$s)]>, RR<MulHigh>;
def DIVS : Arithmetic<(ins GR:$s), "DIVS $s, $d", [(sdiv GR:$a, GR:$s)]>, RR<DivSigned>;
def DIVU : Arithmetic<(ins GR:$s), "DIVU $s, $d", [(udiv GR:$a, GR:$s)]>, RR<DivUnsigned>;
let s = 0 in def SXT : Arithmetic<(ins), "SXT $d", [(sext_inreg GR:$a, 8)]>, RR<SignExtend>;

// ---- Compares, and what reads them ----

let Defs = [SR] in
class Compare<dag inputs, string operands, dag pattern>
    : Instr<(outs), inputs, "CMP "#operands, [pattern]>;
def CMPrr : Compare<(ins GR:$d, GR:$s), "$s, $d", (cmp GR:$d, GR:$s)>, RR<Cmp>;
def CMPri : Compare<(ins GR:$d, imm:$s), "#$s, $d", (cmp GR:$d, imm:$s)>, IR<Cmp>;
let RegisterForm = CMPrr in {
  def CMPrm : Compare<(ins GR:$d, addr:$s), "$s, $d", (cmp GR:$d, (load addr:$s))>, MR<Cmp>;
  def CMPmr : Compare<(ins addr:$d, GR:$s), "$s, $d", (cmp (load addr:$d), GR:$s)>, RM<Cmp>;
}

let Uses = [SR] in {
  def SET : Instr<(outs GR:$d), (ins cond:$s), "SET$s $d", [(setcc cond:$s, SR)]>, RR<Set>;
  let Constraints = "$a = $d" in
  def CMOV : Instr<(outs GR:$d), (ins GR:$a, GR:$s, cond:$cc), "CMOV$cc $s, $d",
                   [(selectcc cond:$cc, SR, GR:$s, GR:$a)]>, CMovFormat;
  let Fixups = [(Absolute $s)] in
  def JCC : Instr<(outs), (ins cond:$d, bb:$s), "J$d #$s", [(brcc cond:$d, SR, bb:$s)]>, IR<Jump>;
}

// ---- Jumps and calls. A call pushes the return address. ----

let d = 0 in {
  let Fixups = [(Absolute $s)] in
  def JMP : Instr<(outs), (ins bb:$s), "JMP #$s", [(br bb:$s)]>, IR<Jump>;
  def JMPr : Instr<(outs), (ins GR:$s), "JMP $s", [(brind GR:$s)]>, RR<Jump>;
  def CALL : Instr<(outs), (ins symbol:$s), "CALL #$s", [(call symbol:$s)]>, IR<Call>;
  def CALLr : Instr<(outs), (ins GR:$s), "CALL $s", [(call GR:$s)]>, RR<Call>;
  def TAIL : Instr<(outs), (ins symbol:$s), "JMP #$s", [(tailcall symbol:$s)]>, IR<Jump>;
  def TAILr : Instr<(outs), (ins TailGR:$s), "JMP $s", [(tailcall TailGR:$s)]>, RR<Jump>;
  let s = 0 in def RET : Instr<(outs), (ins), "RET", [(ret)]>, RR<Return>;
}
// One core sees its own accesses in order, so a fence only has to bind the compiler.
def FENCE : Instr<(outs), (ins), "", [(fence)]>;
