// A 16-bit machine for unit tests, with one of each thing that makes a back end hard: register
// pairs, optional defs, two flags registers, and an add that folds only plain loads.

include "chaindag/target/machine.td"

// ---- Registers ----

def lo : SubRegIndex;
def hi : SubRegIndex;

foreach i = 0...7 in def R#i : Register<"r"#i, i>;
def SP : Register<"sp", 8>;
foreach i = 0...3 in def P#i : Register<"p"#i> {
  let SubRegs = [!cast<Register>("R"#!mul(i, 2)), !cast<Register>("R"#!add(!mul(i, 2), 1))];
  let SubRegIndices = [lo, hi];
}
def FLAGS : FlagsRegister<"flags">;
def AUX : FlagsRegister<"aux">;

def GR : RegisterClass<[i16], [R0, R1, R2, R3, R4, R5, R6, R7]>;
// Pairs exist only inside patterns, so i32 stays illegal.
def PAIR : RegisterClass<[i32], [P0, P1, P2, P3]> { let Types = []; }

// ---- Operands ----

def addr : AddressMode { let Roots = [frame_address]; }
def shift_count : UnsignedImmediate<4>;
def sets_flags : OptionalDef<FLAGS, 1>;
def keeps_flags : OptionalDef<FLAGS, 0>;

// ---- Moves ----

def MOVrr : Instr<(outs GR:$dst), (ins GR:$src), "mov $src, $dst">;
def MOVi : Instr<(outs GR:$dst), (ins imm:$value), "mov #$value, $dst",
                 [(set GR:$dst, imm:$value)]>;
def MOVsym : Instr<(outs GR:$dst), (ins symbol:$name), "mov #$name, $dst",
                   [(set GR:$dst, symbol:$name)]>;
def LEA : Instr<(outs GR:$dst), (ins addr:$mem), "lea $mem, $dst", [(set GR:$dst, addr:$mem)]>;

def LD : Instr<(outs GR:$dst), (ins addr:$mem), "ld $mem, $dst",
               [(set GR:$dst, (load addr:$mem))]>;
def LDB : Instr<(outs GR:$dst), (ins addr:$mem), "ldb $mem, $dst",
                [(set GR:$dst, (zextloadi8 addr:$mem))]>;
def ST : Instr<(outs), (ins GR:$src, addr:$mem), "st $src, $mem", [(store GR:$src, addr:$mem)]>;
def STB : Instr<(outs), (ins GR:$src, addr:$mem), "stb $src, $mem",
                [(truncstorei8 GR:$src, addr:$mem)]>;
def : Moves<[GR], MOVrr, LD, ST>;

def MOVP : Instr<(outs PAIR:$dst), (ins PAIR:$src), "movp $src, $dst">;
def LDP : Instr<(outs PAIR:$dst), (ins addr:$mem), "ldp $mem, $dst">;
def STP : Instr<(outs), (ins PAIR:$src, addr:$mem), "stp $src, $mem">;
def : Moves<[PAIR], MOVP, LDP, STP>;

foreach flags = [FLAGS, AUX] in {
  let Uses = [flags] in def GET#flags : Instr<(outs GR:$dst), (ins), "get "#flags.AsmName#", $dst">;
  let Defs = [flags] in def PUT#flags : Instr<(outs), (ins GR:$src), "put $src, "#flags.AsmName>;
  def : FlagsCopy<flags, !cast<Instruction>("GET"#flags), !cast<Instruction>("PUT"#flags)>;
}

// ---- Arithmetic ----

// Additions of registers take two addresses and set the flags.
let Constraints = "$src = $dst" in {
  def ADDrr : Instr<(outs GR:$dst, sets_flags:$s), (ins GR:$src, GR:$other), "add$s $other, $dst",
                    [(set GR:$dst, (add GR:$src, GR:$other)),
                     (set GR:$dst, (addc GR:$src, GR:$other))]>;
  def SUBrr : Instr<(outs GR:$dst, sets_flags:$s), (ins GR:$src, GR:$other), "sub$s $other, $dst",
                    [(set GR:$dst, (sub GR:$src, GR:$other)),
                     (set GR:$dst, (subc GR:$src, GR:$other))]>;
  let Uses = [FLAGS] in {
    def ADCrr : Instr<(outs GR:$dst, sets_flags:$s), (ins GR:$src, GR:$other), "adc$s $other, $dst",
                      [(set GR:$dst, (adde GR:$src, GR:$other, FLAGS))]>;
    def SBCrr : Instr<(outs GR:$dst, sets_flags:$s), (ins GR:$src, GR:$other), "sbc$s $other, $dst",
                      [(set GR:$dst, (sube GR:$src, GR:$other, FLAGS))]>;
  }
  let RegisterForm = ADDrr in {
    def ADDrm : Instr<(outs GR:$dst, sets_flags:$s), (ins GR:$src, addr:$mem), "add$s $mem, $dst",
                      [(set GR:$dst, (add GR:$src, (nvload addr:$mem)))]>;
    def ADDCrm : Instr<(outs GR:$dst, sets_flags:$s), (ins GR:$src, addr:$mem), "add$s $mem, $dst",
                       [(set GR:$dst, (addc GR:$src, (nvload addr:$mem)))]>;
  }
}

// The rest take three.
class Binary<string name, SDNode op, OptionalDef flags, Operand right>
    : Instr<(outs GR:$dst, flags:$s), (ins GR:$left, right:$right), name#"$s $left, $right, $dst",
            [(set GR:$dst, (op GR:$left, right:$right))]>;

multiclass Logic<string name, SDNode op> {
  def rr : Binary<name, op, keeps_flags, GR>;
  def ri : Binary<name, op, keeps_flags, imm>;
}
multiclass Shift<string name, SDNode op> {
  def rr : Binary<name, op, sets_flags, GR>;
  def ri : Binary<name, op, sets_flags, shift_count>;
}

def ADDri : Binary<"add", add, keeps_flags, imm>;
defm AND : Logic<"and", and>;
defm OR : Logic<"or", or>;
defm XOR : Logic<"xor", xor>;
defm SHL : Shift<"shl", shl>;
defm SRL : Shift<"srl", srl>;
defm SRA : Shift<"sra", sra>;

def SXTB : Instr<(outs GR:$dst), (ins GR:$src), "sxtb $src, $dst",
                 [(set GR:$dst, (sext_inreg GR:$src, 8))]>;

let Latency = 4 in {
  def MUL : Instr<(outs GR:$dst), (ins GR:$left, GR:$right), "mul $left, $right, $dst",
                  [(set GR:$dst, (mul GR:$left, GR:$right))]>;
  def UMULL : Instr<(outs PAIR:$dst), (ins GR:$left, GR:$right), "umull $left, $right, $dst">;
  def SMULL : Instr<(outs PAIR:$dst), (ins GR:$left, GR:$right), "smull $left, $right, $dst">;
}
def : Pat<(mulhu GR:$a, GR:$b), (EXTRACT_SUBREG (UMULL $a, $b), hi)>;
def : Pat<(mulhs GR:$a, GR:$b), (EXTRACT_SUBREG (SMULL $a, $b), hi)>;

// Divides a pair, and leaves the quotient in its low half and the remainder in its high one.
// Signed division is a library call.
def UDIVL : Instr<(outs PAIR:$dst), (ins PAIR:$src, GR:$divisor), "udivl $divisor, $dst"> {
  let Constraints = "$src = $dst";
  let Latency = 16;
}
def : Pat<(udiv GR:$a, GR:$b),
          (EXTRACT_SUBREG (UDIVL (REG_SEQUENCE PAIR, $a, lo, (MOVi 0), hi), $b), lo)>;
def : Pat<(urem GR:$a, GR:$b),
          (EXTRACT_SUBREG (UDIVL (REG_SEQUENCE PAIR, $a, lo, (MOVi 0), hi), $b), hi)>;

// These fold volatile and atomic accesses too.
let Constraints = "$src = $dst" in {
  def SUBrm : Instr<(outs GR:$dst, sets_flags:$s), (ins GR:$src, addr:$mem), "sub$s $mem, $dst",
                    [(set GR:$dst, (sub GR:$src, (load addr:$mem)))]>;
  let Uses = [FLAGS] in
  def SBCrm : Instr<(outs GR:$dst, sets_flags:$s), (ins GR:$src, addr:$mem), "sbc$s $mem, $dst",
                    [(set GR:$dst, (sube GR:$src, (load addr:$mem), FLAGS))]>;
}
def XORmr : Instr<(outs), (ins addr:$mem, GR:$src), "xor $src, $mem",
                  [(store (xor (load addr:$mem), GR:$src), addr:$mem)]>;

// It reads its memory operand once for each byte of the other.
def MULrm : Instr<(outs GR:$dst), (ins GR:$left, addr:$mem), "mul $left, $mem, $dst",
                  [(set GR:$dst, (mul GR:$left, (load addr:$mem)))]> {
  let RepeatsAccess = 1;
}

// A subtraction that clears its result before it reads its inputs. No pattern selects it.
def DIFF : Instr<(outs GR:$dst), (ins GR:$left, GR:$right), "diff $left, $right, $dst"> {
  let Constraints = "@earlyclobber $dst";
}

// ---- Flags ----

let Defs = [FLAGS] in {
  def CMPrr : Instr<(outs), (ins GR:$left, GR:$right), "cmp $left, $right",
                    [(cmp GR:$left, GR:$right)]>;
  def CMPri : Instr<(outs), (ins GR:$left, imm:$right), "cmp $left, #$right",
                    [(cmp GR:$left, imm:$right)]>;
  def CMPrm : Instr<(outs), (ins GR:$left, addr:$mem), "cmp $left, $mem",
                    [(cmp GR:$left, (load addr:$mem))]> {
    let RegisterForm = CMPrr;
  }
}
let Uses = [FLAGS] in {
  def SETCC : Instr<(outs GR:$dst), (ins cond:$cc), "set$cc $dst",
                    [(set GR:$dst, (setcc cond:$cc, FLAGS))]>;
  def SELECT : Instr<(outs GR:$dst), (ins cond:$cc, GR:$yes, GR:$no), "sel$cc $yes, $no, $dst",
                     [(set GR:$dst, (selectcc cond:$cc, FLAGS, GR:$yes, GR:$no))]>;
  def BRCC : Instr<(outs), (ins cond:$cc, bb:$to), "b$cc $to", [(brcc cond:$cc, FLAGS, bb:$to)]>;
}

// No pattern selects these. Tests write them to make two registers block at once.
let Defs = [AUX] in def TESTAUX : Instr<(outs), (ins GR:$src), "testaux $src">;
let Uses = [AUX] in def SETAUX : Instr<(outs GR:$dst), (ins), "setaux $dst">;
let Defs = [FLAGS, AUX] in def MIX : Instr<(outs GR:$dst), (ins GR:$src), "mix $src, $dst">;

// ---- Atomics ----

multiclass Atomics<string suffix, SDNode swap, SDNode fetch_add, SDNode exchange> {
  def SWAP#NAME : Instr<(outs GR:$old), (ins addr:$mem, GR:$src), "swap"#suffix#" $src, $mem, $old",
                        [(set GR:$old, (swap addr:$mem, GR:$src))]>;
  def XADD#NAME : Instr<(outs GR:$old), (ins addr:$mem, GR:$src), "xadd"#suffix#" $src, $mem, $old",
                        [(set GR:$old, (fetch_add addr:$mem, GR:$src))]>;
  def CAS#NAME : Instr<(outs GR:$old), (ins addr:$mem, GR:$expected, GR:$src),
                       "cas"#suffix#" $expected, $src, $mem, $old",
                       [(set GR:$old, (exchange addr:$mem, GR:$expected, GR:$src))]> {
    let Defs = [FLAGS];
  }
}
defm W : Atomics<"", atomic_swap, atomic_add, cmpxchg>;
defm B : Atomics<"b", atomic_swap_i8, atomic_add_i8, cmpxchg_i8>;
def FENCE : Instr<(outs), (ins), "fence", [(fence)]>;

// ---- Control ----

def BR : Instr<(outs), (ins bb:$to), "b $to", [(br bb:$to)]>;
def BRIND : Instr<(outs), (ins GR:$to), "b ($to)", [(brind GR:$to)]>;
def CALL : Instr<(outs), (ins symbol:$to), "call $to", [(call symbol:$to)]>;
def CALLr : Instr<(outs), (ins GR:$to), "call ($to)", [(call GR:$to)]>;
def RET : Instr<(outs), (ins), "ret", [(ret)]>;
def TRAP : Instr<(outs), (ins), "trap", [(trap)]>;

def TestConvention : CallingConv {
  let Arguments = [PassIn<[i16], [R0, R1, R2, R3]>];
  let Results = [PassIn<[i16], [R0, R1, R2, R3]>];
  let CalleeSaved = [R4, R5, R6, R7];
  let SlotSize = 2;
  let StackAlign = 2;
}

def TestMachine : Machine {
  let PointerType = i16;
  let StackPointer = SP;
  let Convention = TestConvention;
  let Conditions = [
    Spelling<eq, "eq">, Spelling<ne, "ne">, Spelling<slt, "lt">, Spelling<sge, "ge">,
    Spelling<sle, "le">, Spelling<sgt, "gt">, Spelling<ult, "lo">, Spelling<uge, "hs">,
    Spelling<ule, "ls">, Spelling<ugt, "hi">, Spelling<carry, "cs">, Spelling<nocarry, "cc">,
    Spelling<overflow, "vs">, Spelling<nooverflow, "vc">
  ];
  let ComparesByBorrow = 1;
  let MaxAtomicBits = 16;
}
