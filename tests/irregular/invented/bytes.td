// A machine that computes on bytes alone, shifts them by one bit and knows no signs, so the builder
// makes all the rest. Its pointers are pairs. It has a separate read-only memory, accesses that move their
// pointer, and interrupt handlers.

include "chaindag/target/machine.td"

include "registers.td"

def WORD : RegisterClass<[i16], Passed # Preserved # [X, A]>;
def BYTE : RegisterClass<[i8], Halves<WORD.Registers>.Of>;
defm : RegisterPairs<WORD, BYTE, lo, hi>;
def addr : AddressMode;

include "instructions.td"

def MOV : Instr<(outs WORD:$d), (ins WORD:$s), "MOVw $d, $s">;
def FILL : Instr<(outs WORD:$d), (ins slot:$m), "LDw $d, $m">;
def SAVE : Instr<(outs), (ins WORD:$v, slot:$m), "STw $v, $m">;
def : Moves<[WORD], MOV, FILL, SAVE>;
def LI : Instr<(outs WORD:$d), (ins imm:$c), "LIw $d, $c", [(set WORD:$d, imm:$c)]>;
defm "" : Addresses<"w", WORD>;
def LHLD : Instr<(outs WORD:$d), (ins symbol:$s), "MOVw $d, $s", [(i16 (load symbol:$s))]>;
def SHLD : Instr<(outs), (ins WORD:$v, symbol:$s), "MOVw $s, $v", [(store WORD:$v, symbol:$s)]>;

defm B : Transfers<"b", BYTE, BYTE>;
def : Moves<[BYTE], BMOV, BFILL, BSAVE>;
defm B : Binaries<[add, sub, and, or, xor], "b", BYTE, BYTE>;
defm B : Carries<"b", BYTE, BYTE>;
foreach op = [shl, srl] in {
  defvar name = !toupper(!cast<string>(op));
  let Constraints = "$a = $d", Defs = [FLAGS] in
  def name : Instr<(outs BYTE:$d), (ins BYTE:$a), name#"b $d, one", [(op BYTE:$a, 1)]>;
}

def Rom : AddressSpace<1, ".rom">;
def rom_load : InSpace<load, Rom>;
def ROM : Instr<(outs BYTE:$d), (ins WORD:$p), "ROM $d, $p", [(rom_load WORD:$p)]>;

def rom_load_next : PostIncrement<rom_load>;
def load_next : PostIncrement<load>;
def store_before : PreDecrement<store>;
let Constraints = "$p = $after" in {
  def ROMINC : Instr<(outs BYTE:$d, WORD:$after), (ins WORD:$p), "ROMINC $d, $p",
                     [(rom_load_next WORD:$p)]>;
  def LDINC : Instr<(outs BYTE:$d, WORD:$after), (ins WORD:$p), "LDINC $d, $p",
                    [(load_next WORD:$p)]>;
  def STDEC : Instr<(outs WORD:$after), (ins BYTE:$v, WORD:$p), "STDEC $v, $p",
                    [(store_before BYTE:$v, WORD:$p)]>;
}

let Uses = [FLAGS] in def GETFLAGS : Instr<(outs WORD:$d), (ins), "GETFLAGS $d">;
let Defs = [FLAGS] in def PUTFLAGS : Instr<(outs), (ins WORD:$s), "PUTFLAGS $s">;
def : FlagsCopy<FLAGS, GETFLAGS, PUTFLAGS>;
let IsTerminator = 1 in def RETI : Instr<(outs), (ins), "RETI">;

def ABI : CallingConv {
  let Arguments = [PassIn<[i8], Halves<Passed>.Of>, PassIn<[i16], Passed>];
  let Results = Arguments;
  let CalleeSaved = Preserved;
  let SlotSize = 2;
  let StackAlign = 2;
  let VarArgsOnStack = 1;
}

def Bytes : Machine {
  let PointerType = i16;
  let StackPointer = SP;
  let Convention = ABI;
  let Conditions = !filter(each, Spellings, !and(!ne(each.Cond, slt), !ne(each.Cond, sge)));
}
