// A machine whose 8-bit registers make 16-bit pairs. All arithmetic, loads and stores go through the
// accumulator `a`, and `x` is the only pointer. Return addresses have a stack of their own.

include "chaindag/target/machine.td"

def lo : SubRegIndex;
def hi : SubRegIndex;
multiclass Pair<string name> {
  def L : Register<name#"l">;
  def H : Register<name#"h">;
  def "" : Register<name> {
    let SubRegs = [!cast<Register>(NAME#"L"), !cast<Register>(NAME#"H")];
    let SubRegIndices = [lo, hi];
  }
}
foreach n = 0...7 in defm W#n : Pair<"w"#n>;
defm A : Pair<"a">;
defm X : Pair<"x">;
def SP : Register<"sp">;
def RSP : Register<"rsp">;  // Of the return stack. No instruction names it.
def FLAGS : FlagsRegister<"flags">;

defvar Passed = [W0, W1, W2, W3, W4];
defvar Preserved = [W5, W6, W7];
class Halves<list<Register> pairs> {
  list<Register> Of = !listflatten(!foreach(pair, pairs, pair.SubRegs));
}
def WORD : RegisterClass<[i16], Passed # Preserved # [X, A]>;
def BYTE : RegisterClass<[i8], Halves<WORD.Registers>.Of>;
def ACC : RegisterClass<[i16], [A]>;
def ACC8 : RegisterClass<[i8], [AL]>;
def PTR : RegisterClass<[i16], [X]>;
def addr : AddressMode { let BaseRegisters = PTR; }

include "instructions.td"

defm "" : Width<"w", WORD, ACC>;
defm B : Width<"b", BYTE, ACC8>;
defm "" : Word<"w", WORD, ACC>;
def : Moves<[WORD, ACC, PTR], MOV, FILL, SAVE>;
def : Moves<[BYTE, ACC8], BMOV, BFILL, BSAVE>;

def ZEXT : Instr<(outs ACC:$d), (ins BYTE:$s), "ZEXT $d, $s", [(zext BYTE:$s)]>;
def SEXT : Instr<(outs ACC:$d), (ins BYTE:$s), "SEXT $d, $s", [(sext BYTE:$s)]>;
def : Pat<(i8 (trunc WORD:$s)), (EXTRACT_SUBREG $s, lo)>;

def ABI : CallingConv {
  // The two lists overlap.
  let Arguments = [PassIn<[i8], Halves<Passed>.Of>, PassIn<[i16], Passed>];
  let Results = Arguments;
  let AlignsPairs = 1;
#ifdef PROMOTING
  let PromoteTo = i16;
#endif
  let CalleeSaved = Preserved;
  let SlotSize = 2;
  let StackAlign = 2;
  let VarArgsOnStack = 1;
}

def Accumulator : Machine {
  let PointerType = i16;
  let StackPointer = SP;
  let Convention = ABI;
  let Conditions = Spellings;
}
