// A machine whose 8-bit registers make 16-bit pairs. All arithmetic, loads and stores go through the
// accumulator `a`, and `x` is the only pointer. Return addresses have a stack of their own.

include "chaindag/target/machine.td"

include "registers.td"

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
