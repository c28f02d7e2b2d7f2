// The timing of z13. tests/systemz compares each latency and slot count with llvm-mca's.

// Two groups of three are decoded in a cycle. hazards.cc knows how they form.
def Z13 : MachineModel {
  let IssueWidth = 6;
  // Relaxing a far compare-and-branch frees its compare to fill a slot.
  let PostRaScheduling = "late";
}

// Each of the core's two sides has one of each.
def FXa : ExecutionUnit<2>;  // Integer arithmetic.
def FXb : ExecutionUnit<2>;  // Compares, stores and computed branches.
def LSU : ExecutionUnit<2>;
def VBU : ExecutionUnit<2>;  // Relative branches.
def Vec : ExecutionUnit<2>;
def FPd : ExecutionUnit<2>;  // It divides, and takes nothing else until it is done.

// The first input is needed only when the load has arrived.
class AfterLoad<string instructions, int latency, list<UnitUse> units>
    : Timing<instructions, [latency], units # [LSU], [4]>;

let Slots = 2, BeginsGroup = 1 in
class Cracked<string instructions, int latency, list<UnitUse> units>
    : Timing<instructions, [latency], units>;

let Slots = 3, BeginsGroup = 1, EndsGroup = 1 in
class Alone<string instructions, int latency, list<UnitUse> units, list<int> read_advance = []>
    : Timing<instructions, [latency], units, read_advance>;

// ---- Moves ----

def : Timing<"LGR LG[HF]I LLI[LH]F IILF LAY? LARL.* CALLER_FRAME L?LG[BCHF]R LRVG?R", [1], [FXa]>;
def : Timing<"WIDE_CONSTANT", [2], [FXa]>;
def : Timing<"LG(RL)? LLG[CHF](RL)? LGRL_literal LDY? VL", [4], [LSU]>;
def : Timing<"LG[BHF](RL)? LRVG?", [5], [FXa, LSU]>;
def : Timing<"ST[CHED]?Y? STG ST[HG]?RL STRVG? MVI(Y|_probe)? MV[HG]?HI VST", [1], [FXb, LSU]>;
def : Timing<"LOCG?(R|HI.*)", [2], [FXa]>;
def : AfterLoad<"LOCG?", 6, [FXa]>;
def : Timing<"PFD_.*", [1], [LSU]>;
def : Timing<"IPM", [3], [FXa]>;
def : Timing<"EAR_.*", [3], [LSU]>;
def : Alone<"MVC", 1, [FXb, Busy<LSU, 3>]>;
def : Cracked<"XC", 7, [FXb, Busy<LSU, 2>]>;
def : Alone<"STMG", 1, [Busy<FXb, 3>, Busy<LSU, 2>]>;
def : Alone<"LMG", 10, [Busy<LSU, 5>]>;

// ---- Integers ----

def : Timing<"([AS]L?|[NOX])G?RK? [AS]LGFR AG?HIK? AIH AL?G?FI [NOX]I[LH]F LCG?R", [1], [FXa]>;
def : Timing<"S(LL|R[LA])[KG](_by)? RISBGN FIELD", [1], [FXa]>;
def : Timing<"[AS]GFR LPG?R", [2], [FXa]>;
def : AfterLoad<"([AS]L?|[NOX])[YG]? [AS]LGF", 5, [FXa]>;
def : AfterLoad<"[AS]GF", 6, [FXa]>;
def : Timing<"AG?SI [NOX]IY? LA[ANOX]G?", [6], [FXb, LSU]>;
def : Timing<"RLLG?(_by)?", [6], [FXa, LSU]>;
def : Timing<"POPCNT", [3], [FXa]>;
def : Alone<"ALCGR SLBGR", 2, [FXa]>;
def : Alone<"ALCG SLBG", 6, [FXa, LSU], [4]>;
def : Alone<"FLOGR", 7, [Busy<FXa, 2>]>;
def : Alone<"CS[YG]?", 7, [FXa, FXb, LSU]>;

def : Timing<"MG?HI", [5], [FXa]>;
def : Timing<"MSR MSGFR MSG?FI", [6], [FXa]>;
def : Timing<"MSGR", [8], [FXa]>;
def : AfterLoad<"MSY? MSGF", 10, [FXa]>;
def : AfterLoad<"MSG", 12, [FXa]>;
def : Alone<"MLGR", 9, [Busy<FXa, 2>]>;
def : Alone<"DLR", 20, [Busy<FXa, 4>]>;
def : Alone<"DSGF?R", 30, [Busy<FXa, 2>]>;
def : Alone<"DLGR", 30, [Busy<FXa, 4>]>;

// ---- Compares and branches ----

def : Timing<"CL?G?R CG?HI CL?G?FI TML[LH].*", [1], [FXb]>;
def : AfterLoad<"CL?[YG]? CLGF", 5, [FXb]>;
def : AfterLoad<"CGF", 6, [FXb]>;
def : Timing<"CG?HSI CL[HFG]HSI CLIY? TMY? TEST_BYTE", [5], [FXb, LSU]>;
def : Cracked<"CHHSI", 6, [FXa, FXb, LSU]>;

def : Timing<"JG?(_.*)? BRCL?", [1], [VBU]>;
def : Timing<"CL?G?[RI]J BR(_.*)? BCR_serialize", [1], [FXb]>;
def : Alone<"BASR BRASL.*", 1, [Busy<FXa, 2>, FXb]>;

// ---- Floating point ----

def : Timing<"LDR VLR LZ[ED]R LDGR VLVG[FG] L[CP]DFR_.*", [1], [FXb]>;
def : Timing<"LGDR", [3], [FXb]>;
def : Timing<"VLGV[FG]", [4], [FXb]>;
def : Timing<"LEY?", [6], [Vec, LSU]>;
def : Timing<"VZERO VREPG VMRHG V[NOX] CPSDR_.*", [2], [Vec]>;
// A branch round a move.
let Slots = 2 in def : Timing<"SELECT_.*", [1], [VBU, FXb]>;

def : Timing<"(C|LT)[ED]BR", [3], [Vec]>;
def : Timing<"[AS][ED]BR M(EE|D)BR MADBR FI[ED]BR.* LDEBR LEDBR", [7], [Vec]>;
def : Alone<"MAEBR", 7, [Vec]>;
def : AfterLoad<"[AS][ED]B M(EE|D)B", 11, [Vec]>;
def : Timing<"(D|SQ)[ED]BR", [30], [Busy<FPd, 30>]>;
def : AfterLoad<"D[ED]B", 30, [Busy<FPd, 30>]>;
def : Cracked<"C[ED]L?[FG]BR", 8, [FXb, Vec]>;
def : Cracked<"CL?[FG][ED]BR", 10, [FXb, Vec]>;
def : Alone<"CLFEBR", 10, [FXb, Vec]>;

def : Timing<"L[ED]XBR", [9], [Busy<Vec, 2>]>;
def : Cracked<"CL?[FG]XBR", 12, [FXb, Busy<Vec, 2>]>;
def : Alone<"LX[ED]BR", 8, [Busy<Vec, 4>]>;
def : Alone<"CXBR", 9, [Busy<Vec, 2>]>;
def : Alone<"[AS]XBR", 10, [Busy<Vec, 4>]>;
def : Alone<"MXBR", 20, [Busy<Vec, 4>]>;
def : Alone<"(D|SQ)XBR", 30, [Busy<FPd, 30>]>;
let Slots = 6 in def : Alone<"CXL?[FG]BR", 11, [FXb, Busy<Vec, 4>]>;
