// Just enough of a machine to schedule: pairs of registers, a condition code and a model.

include "chaindag/target/machine.td"

def high : SubRegIndex;
def low : SubRegIndex;
foreach n = 0...7 in def R#n : Register<"r"#n>;
def R0Q : Register<"r0"> {
  let SubRegs = [R0, R1];
  let SubRegIndices = [high, low];
}
def SP : Register<"sp">;
def CC : FlagsRegister<"cc">;
def GR : RegisterClass<[i64], [R0, R1, R2, R3, R4, R5, R6, R7]>;
def PAIR : RegisterClass<[i128], [R0Q]>;
def addr : AddressMode;

def LGR : Instr<(outs GR:$d), (ins GR:$a), "lgr">;
def LGFRL : Instr<(outs GR:$d), (ins), "lgfrl">;
def LG : Instr<(outs GR:$d), (ins addr:$m), "lg", [(load addr:$m)]>;
def STG : Instr<(outs), (ins GR:$a, addr:$m), "stg">;
def MLGR : Instr<(outs PAIR:$d), (ins GR:$a), "mlgr">;
def DIVIDE : Instr<(outs GR:$q, GR:$r), (ins GR:$a), "divide">;
let Defs = [CC] in {
  def AG : Instr<(outs GR:$d), (ins GR:$a, addr:$m), "ag">;
  def AGR : Instr<(outs GR:$d), (ins GR:$a), "agr">;
  def CG : Instr<(outs), (ins GR:$a, addr:$m), "cg">;
}
let Latency = 2 in
def UNTIMED : Instr<(outs GR:$d), (ins GR:$a, addr:$m), "sg", [(sub GR:$a, (load addr:$m))]>;
let Uses = [CC] in def IPM : Instr<(outs GR:$d), (ins), "ipm">;
def OPEN : Instr<(outs), (ins), "open">;
def CFI : Instr<(outs), (ins GR:$a), ".cfi">;
def CALL : Instr<(outs), (ins), "call"> { let IsCall = 1; }
def : Moves<[GR, PAIR], LGR, LG, STG>;

def Plain : CallingConv {
  let SlotSize = 8;
  let StackAlign = 8;
}
def Timed : Machine {
  let PointerType = i64;
  let StackPointer = SP;
  let Convention = Plain;
  let LoadLatency = 4;
}

def Wide : Feature<"wide">;
def WideModel : MachineModel {
  let Requires = [Wide];
  let IssueWidth = 2;
}
def Divider : ExecutionUnit;
def : Timing<"LGFRL", [5]>;
def : Timing<"LG", [4]>;
def : Timing<"[AC]G", [5], [], [4]>;
def : Timing<"MLGR", [9]>;
def : Timing<"DIVIDE", [7, 8], [Busy<Divider, 6>]>;
let Model = WideModel in def : Timing<"LG", [3]>;
