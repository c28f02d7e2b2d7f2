// Part of MIPS32, which has delay slots. It is made more irregular than it is: logic and large
// constants need an accumulator, and bytes are reached only through one pointer.

include "chaindag/target/machine.td"

foreach n = [2, 3, 4, 5, 6, 7, 8, 9, 16, 17, 18, 19] in def R#n : Register<"$"#n>;
def SP : Register<"$sp">;
def RA : Register<"$ra">;

def ACC : RegisterClass<[i32], [R4]>;
def GR : RegisterClass<[i32], [R2, R3, R4, R5, R6, R7, R8, R9, R16, R17, R18, R19]>;
def PTR : RegisterClass<[i32], [R9]>;

def addr : AddressMode;
def byte_addr : AddressMode { let BaseRegisters = PTR; }
def sum : AddressMode { let Roots = [frame_address]; }
def simm16 : SignedImmediate<16>;

// One machine instruction. The assembler may make several of one that has no Size.
class Single<dag outputs, dag inputs, string asm, list<dag> patterns = []>
    : Instr<outputs, inputs, asm, patterns> {
  let Size = 4;
}
class Binary<string mnemonic, SDNode op, Operand right = GR>
    : Single<(outs GR:$d), (ins GR:$a, right:$b), mnemonic#" $d, $a, $b", [(op GR:$a, right:$b)]>;
class Logic<string mnemonic, SDNode op>
    : Single<(outs ACC:$d), (ins ACC:$a, GR:$b), mnemonic#" $d, $a, $b", [(op ACC:$a, GR:$b)]> {
  let Constraints = "$a = $d";
}

def NOP : Single<(outs), (ins), "nop">;
def MOVE : Single<(outs GR:$d), (ins GR:$a), "move $d, $a">;
def LW : Single<(outs GR:$d), (ins addr:$m), "lw $d, $m", [(load addr:$m)]>;
def SW : Single<(outs), (ins GR:$v, addr:$m), "sw $v, $m", [(store GR:$v, addr:$m)]>;
def LBU : Single<(outs GR:$d), (ins byte_addr:$m), "lbu $d, $m", [(zextloadi8 byte_addr:$m)]>;
def SB : Single<(outs), (ins GR:$v, byte_addr:$m), "sb $v, $m", [(truncstorei8 GR:$v, byte_addr:$m)]>;
def : Moves<[GR, ACC, PTR], MOVE, LW, SW>;

def LEA : Single<(outs GR:$d), (ins sum:$m), "addiu $d, $m", [(set GR:$d, sum:$m)]>;
def LIS : Single<(outs GR:$d), (ins simm16:$c), "li $d, $c", [(set GR:$d, simm16:$c)]>;
def LI : Instr<(outs ACC:$d), (ins imm:$c), "li $d, $c", [(set ACC:$d, imm:$c)]>;
def LA : Instr<(outs GR:$d), (ins symbol:$s), "la $d, $s", [(set GR:$d, symbol:$s)]>;

def ADDU : Binary<"addu", add>;
def ADDIU : Binary<"addiu", add, simm16>;
def SUBU : Binary<"subu", sub>;
def MUL : Binary<"mul", mul>;
def SLLV : Binary<"sllv", shl>;
def SRLV : Binary<"srlv", srl>;
def SRAV : Binary<"srav", sra>;
def AND : Logic<"and", and>;
def OR : Logic<"or", or>;
def XOR : Logic<"xor", xor>;
def MULHU : Instr<(outs GR:$d), (ins GR:$a, GR:$b), "multu $a, $b\n\tmfhi $d", [(mulhu GR:$a, GR:$b)]>;
def DIVU : Instr<(outs GR:$d), (ins GR:$a, GR:$b), "divu $$zero, $a, $b\n\tmflo $d", [(udiv GR:$a, GR:$b)]>;

let DelaySlots = 1 in {
  def B : Instr<(outs), (ins bb:$to), "b $to", [(br bb:$to)]>;
  def BZ : Instr<(outs), (ins cond:$cc, GR:$a, bb:$to), "b${cc}z $a, $to">;
  let Uses = [RA] in def RET : Instr<(outs), (ins), "jr $$ra", [(ret)]>;
  let Defs = [RA] in {
    def JAL : Instr<(outs), (ins symbol:$f), "jal $f", [(call symbol:$f)]>;
    def JALR : Instr<(outs), (ins GR:$f), "jalr $f", [(call GR:$f)]>;
  }
}

def SLT : Single<(outs GR:$d), (ins GR:$a, GR:$b), "slt $d, $a, $b">;
def SLTU : Single<(outs GR:$d), (ins GR:$a, GR:$b), "sltu $d, $a, $b">;
let Constraints = "$no = $d" in {
  def MOVN : Single<(outs GR:$d), (ins GR:$no, GR:$yes, GR:$a), "movn $d, $yes, $a">;
  def MOVZ : Single<(outs GR:$d), (ins GR:$no, GR:$yes, GR:$a), "movz $d, $yes, $a">;
}

// `test` gives a value that is not zero just when the condition `holds`.
multiclass Tested<Condition holds, Condition fails, Instr test> {
  def : Pat<(brcc holds, (cmp GR:$a, GR:$b), bb:$to), (BZ ne, (test $a, $b), $to)>;
  def : Pat<(brcc fails, (cmp GR:$a, GR:$b), bb:$to), (BZ eq, (test $a, $b), $to)>;
  def : Pat<(selectcc holds, (cmp GR:$a, GR:$b), GR:$yes, GR:$no), (MOVN $no, $yes, (test $a, $b))>;
  def : Pat<(selectcc fails, (cmp GR:$a, GR:$b), GR:$yes, GR:$no), (MOVZ $no, $yes, (test $a, $b))>;
  def : Pat<(i32 (setcc holds, (cmp GR:$a, GR:$b))), (MOVN (LIS 0), (LIS 1), (test $a, $b))>;
  def : Pat<(i32 (setcc fails, (cmp GR:$a, GR:$b))), (MOVZ (LIS 0), (LIS 1), (test $a, $b))>;
}
defm : Tested<ne, eq, SUBU>;
defm : Tested<slt, sge, SLT>;
defm : Tested<ult, uge, SLTU>;

def ABI : CallingConv {
  let Arguments = [PassIn<[i32], [R4, R5, R6, R7]>];
  let Results = [PassIn<[i32], [R2, R3]>];
  let CalleeSaved = [R16, R17, R18, R19, RA];
  let SlotSize = 4;
  let StackAlign = 8;
}

def Mips : Machine {
  let PointerType = i32;
  let StackPointer = SP;
  let Convention = ABI;
  let Conditions = [
    Spelling<eq, "eq">, Spelling<ne, "ne">, Spelling<slt, "lt">, Spelling<sge, "ge">,
    Spelling<ult, "ltu">, Spelling<uge, "geu">
  ];
  let DelaySlotNop = NOP;
}
