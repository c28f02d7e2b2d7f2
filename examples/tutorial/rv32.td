include "chaindag/target/machine.td"

foreach n = 0...7 in def A#n : Register<"a"#n>;
foreach n = 0...3 in def S#n : Register<"s"#n>;
def SP : Register<"sp">;
def RA : Register<"ra">;

defvar ArgumentRegisters = [A0, A1, A2, A3, A4, A5, A6, A7];
def GR : RegisterClass<[i32], ArgumentRegisters # [S0, S1, S2, S3]>;

def ABI : CallingConv {
  let Arguments = [PassIn<[i32], ArgumentRegisters>];
  let Results = [PassIn<[i32], [A0, A1]>];
  let CalleeSaved = [S0, S1, S2, S3, RA];
  let SlotSize = 4;
  let StackAlign = 16;
}

def RV32 : Machine {
  let PointerType = i32;
  let StackPointer = SP;
  let Convention = ABI;
  let Conditions = [
    Spelling<eq, "eq">, Spelling<ne, "ne">,
    Spelling<slt, "lt">, Spelling<sge, "ge">,
    Spelling<ult, "ltu">, Spelling<uge, "geu">
  ];
}

def addr : AddressMode;
def sum : AddressMode { let Roots = [frame_address]; }

def MV : Instr<(outs GR:$dst), (ins GR:$src), "mv $dst, $src">;
def LW : Instr<(outs GR:$dst), (ins addr:$m), "lw $dst, $m", [(load addr:$m)]>;
def SW : Instr<(outs), (ins GR:$v, addr:$m), "sw $v, $m", [(store GR:$v, addr:$m)]>;
def : Moves<[GR], MV, LW, SW>;

def LEA : Instr<(outs GR:$dst), (ins sum:$m), "addi $dst, $m", [(set GR:$dst, sum:$m)]>;
def LI : Instr<(outs GR:$dst), (ins imm:$c), "li $dst, $c", [(set GR:$dst, imm:$c)]>;
def J : Instr<(outs), (ins bb:$to), "j $to", [(br bb:$to)]>;
def RET : Instr<(outs), (ins), "ret", [(ret)]>;

class Binary<string mnemonic, SDNode op, Operand right = GR>
    : Instr<(outs GR:$dst), (ins GR:$a, right:$b), mnemonic#" $dst, $a, $b",
            [(set GR:$dst, (op GR:$a, right:$b))]>;

multiclass WithConstant<string mnemonic, SDNode op, Immediate range> {
  def "" : Binary<mnemonic, op>;
  def I : Binary<mnemonic#"i", op, range>;
}
def simm12 : SignedImmediate<12>;
def uimm5 : UnsignedImmediate<5>;

defm ADD : WithConstant<"add", add, simm12>;
defm AND : WithConstant<"and", and, simm12>;
defm OR : WithConstant<"or", or, simm12>;
defm XOR : WithConstant<"xor", xor, simm12>;
defm SLL : WithConstant<"sll", shl, uimm5>;
defm SRL : WithConstant<"srl", srl, uimm5>;
defm SRA : WithConstant<"sra", sra, uimm5>;
def SUB : Binary<"sub", sub>;
def MUL : Binary<"mul", mul>;
def MULHU : Binary<"mulhu", mulhu>;
def DIV : Binary<"div", sdiv>;
def DIVU : Binary<"divu", udiv>;

def LBU : Instr<(outs GR:$dst), (ins addr:$m), "lbu $dst, $m", [(zextloadi8 addr:$m)]>;
def LHU : Instr<(outs GR:$dst), (ins addr:$m), "lhu $dst, $m", [(zextloadi16 addr:$m)]>;
def SB : Instr<(outs), (ins GR:$v, addr:$m), "sb $v, $m", [(truncstorei8 GR:$v, addr:$m)]>;
def SH : Instr<(outs), (ins GR:$v, addr:$m), "sh $v, $m", [(truncstorei16 GR:$v, addr:$m)]>;
def LLA : Instr<(outs GR:$dst), (ins symbol:$s), "lla $dst, $s", [(set GR:$dst, symbol:$s)]>;

let Defs = [RA] in {
  def CALL : Instr<(outs), (ins symbol:$f), "call $f", [(call symbol:$f)]>;
  def JALR : Instr<(outs), (ins GR:$f), "jalr $f", [(call GR:$f)]>;
}

def BRANCH : Instr<(outs), (ins cond:$cc, GR:$a, GR:$b, bb:$to), "b$cc $a, $b, $to",
                   [(brcc cond:$cc, (cmp GR:$a, GR:$b), bb:$to)]>;

def SELECT : Instr<(outs GR:$dst), (ins cond:$cc, GR:$a, GR:$b, GR:$yes, GR:$no),
                   "b$cc $a, $b, 1f\n\tmv $dst, $no\n1:",
                   [(selectcc cond:$cc, (cmp GR:$a, GR:$b), GR:$yes, GR:$no)]> {
  let Constraints = "$yes = $dst";
}
def : Pat<(i32 (setcc cond:$cc, (cmp GR:$a, GR:$b))), (SELECT $cc, $a, $b, (LI 1), (LI 0))>;
