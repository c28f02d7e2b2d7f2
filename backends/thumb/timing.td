// The three kinds of core. What no Timing names takes one cycle.

defvar Loads = "LDR(B|H|W|SB|SH|constant|symbol) VLDR.* LDA[BHW] t2LDRD LDM.*";
defvar Stores = "STR[BHW] VSTR.* STL[BHW] t2STRD STM.*";
defvar Branches = "t[12]B(CC)?(wide|far)? t2CB.* BIND BLX? RET";

// Cortex-M7 issues two instructions in a cycle, and never out of order.
def CortexM7 : MachineModel {
  let Requires = [IsDualIssue];
  let IssueWidth = 2;
  let PostRaScheduling = "standard";
}
def Alu : ExecutionUnit<2>;
def Shifter : ExecutionUnit;
def Multiplier : ExecutionUnit;
def LoadPort : ExecutionUnit<2>;
def StorePort : ExecutionUnit;
def FloatUnit : ExecutionUnit;
let Model = CortexM7 in {
  def : Timing<"t2.* MOVr ADD.* CMP.* TSTrr", [1], [Alu]>;
  def : Timing<"t2(LS[LR]|ASR|ROR)[ir] t2[SU]BFX t2RBIT [SU]XT[BH] REV", [1], [Alu, Shifter]>;
  // The register that it shifts is needed a cycle before the other.
  def : Timing<"t2[A-Z]+_(lsl|lsr|asr|ror)", [2], [Alu, Shifter], [1]>;
  def : Timing<"t2MUL t2[SU]M(UL|LA)L.* t2UMAAL t2SMUL.. t2SMM(UL|LA)", [2], [Multiplier]>;
  def : Timing<"t2ML[AS]", [2], [Multiplier], [0, 0, 1]>;
  def : Timing<Loads, [2], [LoadPort]>;
  def : Timing<"LDRS?[BH]", [3], [LoadPort]>;
  def : Timing<Stores, [1], [StorePort], [2]>;
  let Slots = 2 in def : Timing<"t2[SU]DIV", [7], [Busy<Multiplier, 7>]>;
  def : Timing<"V(ADD|SUB|N?MUL|FROM[SU]|TO[SU]|RINT.)[SD] VWIDEN VNARROW", [3], [FloatUnit]>;
  def : Timing<"V(N?ML|FN?M)[AS][SD]", [6], [FloatUnit], [3]>;
  def : Timing<"V(DIV|SQRT)[SD]", [16], [FloatUnit]>;
  let Slots = 3 in def : Timing<"t2SETCC", [2], [Alu]>;
  let EndsGroup = 1 in def : Timing<Branches, [1]>;
}

// Cortex-M3, M4 and M33 overlap a load with the next access, unless that needs its result.
def CortexM3 : MachineModel { let Requires = [IsThumb2]; }
let Model = CortexM3 in {
  def : Timing<Loads, [2]>;
  def : Timing<Stores, [1], [], [1]>;
  let Slots = 2 in def : Timing<"t2ML[AS] t2SETCC", [2]>;
  let Slots = 4 in def : Timing<"t2[SU]MULL", [4]>;
  let Slots = 7 in def : Timing<"t2[SU]DIV", [7]>;
  def : Timing<"V(ADD|SUB|N?MUL|FROM[SU]|TO[SU])S", [2]>;
  let Slots = 3 in def : Timing<"V(N?ML|FN?M)[AS]S", [3]>;
  def : Timing<"V(DIV|SQRT)S", [14]>;
}

// Cortex-M0 overlaps nothing, so no order is faster than another.
def CortexM0 : MachineModel;
let Model = CortexM0, Slots = 2 in
def : Timing<Loads#" STR[BHW] t1SELECT t1ISZERO t1NOTZERO", [2]>;
