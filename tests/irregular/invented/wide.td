// A 32-bit machine with 256 general registers.

include "chaindag/target/machine.td"

foreach n = 0...255 in def R#n : Register<"r"#n>;
def SP : Register<"sp">;
def FLAGS : FlagsRegister<"flags">;

defvar General = !foreach(n, !range(256), !cast<Register>("R"#n));
def GR : RegisterClass<[i32], General>;
def addr : AddressMode;

include "instructions.td"

defm "" : Width<"l", GR, GR>;
defm "" : Word<"l", GR, GR>;
def : Moves<[GR], MOV, FILL, SAVE>;

multiclass Narrow<string w, SDNode read, SDNode write> {
  def LD : Instr<(outs GR:$d), (ins addr:$m), "LDZ"#w#" $d, $m", [(read addr:$m)]>;
  def ST : Instr<(outs), (ins GR:$v, addr:$m), "ST"#w#" $v, $m", [(write GR:$v, addr:$m)]>;
}
defm B : Narrow<"b", zextloadi8, truncstorei8>;
defm H : Narrow<"w", zextloadi16, truncstorei16>;

def ABI : CallingConv {
  let Arguments = [PassIn<[i32], General[0...7]>];
  let Results = [PassIn<[i32], General[0...1]>];
  let CalleeSaved = General[24...255];
  let SlotSize = 4;
  let StackAlign = 8;
}

def Wide : Machine {
  let PointerType = i32;
  let StackPointer = SP;
  let Convention = ABI;
  let Conditions = Spellings;
}
