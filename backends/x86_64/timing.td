// One model serves every CPU: a four-wide core with about the figures of Skylake and Zen. Such a
// core reorders instructions itself, so scheduling after allocation is off.

def : MachineModel { let IssueWidth = 4; }

def Alu : ExecutionUnit<4>;
def Shifter : ExecutionUnit<2>;  // It takes branches and conditional moves too.
def Multiplier : ExecutionUnit;
def Divider : ExecutionUnit;
def FloatUnit : ExecutionUnit<2>;
def LoadPort : ExecutionUnit<2>;
def StorePort : ExecutionUnit;

defvar LoadCycles = 5;

// `name` with these endings computes in registers, and with "rm" it loads its second input first.
multiclass Foldable<string name, string endings, int latency, list<UnitUse> units> {
  def : Timing<name#endings, [latency], units>;
  def : Timing<name#"rm", [!add(LoadCycles, latency)], units # [LoadPort], [LoadCycles]>;
}

def : Timing<"[VY]?MOV.*r[ri].* V?ZERO.* LEA.* TLS_OFFSET", [1], [Alu]>;
def : Timing<"[VY]?MOV.*rm THREAD_POINTER POP", [LoadCycles], [LoadPort]>;
def : Timing<"[VY]?MOV.*m[ri] PUSH", [1], [StorePort]>;

defm : Foldable<"(ADD|SUB|AND|OR|XOR)(32|64)", "r[ri]", 1, [Alu]>;
defm : Foldable<"(ADC|SBB|CMOV_)(32|64)", "r[ri]", 1, [Shifter]>;
defm : Foldable<"(CMP|TEST)_[0-9]+", "r[ri]", 1, [Alu]>;
defm : Foldable<"IMUL_(32|64)", "r[ri]", 3, [Multiplier]>;
def : Timing<"IMUL_(32|64)mi", [!add(LoadCycles, 3)], [Multiplier, LoadPort]>;
def : Timing<"NEG_.* NOT_.* BSWAP_.* (INC|DEC)[0-9]+r TEST_[0-9]+r", [1], [Alu]>;
def : Timing<"(CMP|TEST)_[0-9]+m[ri] TEST_lowmi", [!add(LoadCycles, 1)], [Alu, LoadPort], [0, LoadCycles]>;
def : Timing<"(SH[LR]|SAR|RO[LR])_.*ri JMPr? JCC", [1], [Shifter]>;
def : Timing<"(POPCNT|LZCNT|TZCNT|BS[FR])_.*", [3], [Multiplier]>;
let Slots = 2 in {
  def : Timing<"(ADD|SUB|AND|OR|XOR)[0-9]+m[ri] (INC|DEC)[0-9]+m", [!add(LoadCycles, 2)],
               [Alu, LoadPort, StorePort], [0, LoadCycles]>;
  def : Timing<"(SH[LR]|SAR|RO[LR])_.*rc SETCC", [2], [Shifter]>;
  // The high half takes a cycle longer.
  def : Timing<"MUL64", [3, 4], [Multiplier]>;
  def : Timing<"IMUL64", [4, 3], [Multiplier]>;
}
let Slots = 8 in {
  def : Timing<"I?DIV_32", [20], [Busy<Divider, 6>]>;
  def : Timing<"I?DIV_64", [30], [Busy<Divider, 20>]>;
  def : Timing<"XCHG_.* XADD_.* CMPXCHG_.* LOCK_.* MFENCE", [18], [LoadPort, StorePort]>;
}

defm : Foldable<"V?(ADD|SUB|MUL)S[SD]", "rr", 4, [FloatUnit]>;
defm : Foldable<"V?DIVS[SD]", "rr", 13, [FloatUnit, Busy<Divider, 4>]>;
defm : Foldable<"V?UCOMIS[SD]", "rr", 2, [FloatUnit]>;
def : Timing<"V?(AND|OR|XOR|SELECT)(SS|SD|PS)", [1], [Alu]>;
def : Timing<"V?MOV[DQ]_.*", [2], [FloatUnit]>;
def : Timing<"V?(MIN|MAX|RCP|RSQRT)S[SD]", [4], [FloatUnit]>;
def : Timing<"V?SQRTS[SD]", [16], [FloatUnit, Busy<Divider, 6>]>;
let Slots = 2 in {
  def : Timing<"[VY]?CVT.* V?NEAREST_.*", [5], [FloatUnit]>;
  def : Timing<"V?(FLOOR|CEIL|TRUNC|RINT)S[SD]", [8], [Busy<FloatUnit, 2>]>;
}
