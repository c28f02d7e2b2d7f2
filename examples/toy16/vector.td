// The vector unit: eight lanes of 16 bits. Its only conditional form is a block.
//
//     VCMP %v1, %v0
//     WHERELT
//     VMOV %v2, %v3        in the lanes where v0 < v1
//     ENDWHERE

def VMOV : Instr<(outs VR:$d), (ins VR:$s), "VMOV $s, $d">, RR<VMov, Vector>;
def VLD : Instr<(outs VR:$d), (ins addr:$s), "VLD $s, $d", [(load addr:$s)]>, MR<VLoad, Vector>;
def VST : Instr<(outs), (ins VR:$s, addr:$d), "VST $s, $d", [(store VR:$s, addr:$d)]>,
          RM<VStore, Vector>;
def : Moves<[VR], VMOV, VLD, VST>;

let s = 0 in
def VCLR : Instr<(outs VR:$d), (ins), "VSPLAT #0, $d", [(set VR:$d, vzero)]>, RR<VClear, Vector>;
def VSPLAT : Instr<(outs VR:$d), (ins GR:$s), "VSPLAT $s, $d", [(splat GR:$s)]>, RR<VSplat, Vector>;

def Lane : UnsignedImmediate<3>;
def VGET : Instr<(outs GR:$d), (ins VR:$s, Lane:$lane), "VGET #$lane, $s, $d",
                 [(extract_lane VR:$s, (i16 Lane:$lane))]>, LaneFormat<VGet>;
let Constraints = "$v = $d" in
def VPUT : Instr<(outs VR:$d), (ins VR:$v, GR:$s, Lane:$lane), "VPUT #$lane, $s, $d",
                 [(insert_lane VR:$v, GR:$s, (i16 Lane:$lane))]>, LaneFormat<VPut>;

let Defs = [LF] in
def VCMP : Instr<(outs), (ins VR:$d, VR:$s), "VCMP $s, $d", [(cmp VR:$d, VR:$s)]>, RR<VCmp, Vector>;

// An instruction in a block keeps the other lanes of its result, so it has those as a tied input.
// To the compiler it is an instruction like any other. The block is put around it only once
// registers are allocated, when nothing is left to insert.
class Where<dag inputs, string asm, dag plain>
    : Instr<(outs VR:$d), !con((ins VR:$rest, cond:$cc), inputs), asm> {
  let Constraints = "$rest = $d";
  let Uses = [LF];
  let IsPredicated = 1;
  let EncodedAs = [plain];
}
let d = 0 in {
  def WHERE : Instr<(outs), (ins cond:$s), "WHERE$s">, RR<VWhere, Vector>;
  let s = 0 in def ENDWHERE : Instr<(outs), (ins), "ENDWHERE">, RR<VEndWhere, Vector>;
}

// The library makes the other conditions from these, by swapping operands or arms.
defvar LaneConditions = [eq, slt, ult];

def VMOVwhere : Where<(ins VR:$s), "VMOV $s, $d", (VMOV $d, $s)>;
foreach cc = LaneConditions in
def : Pat<(select_lanes cc:$cc, LF, VR:$src, VR:$rest), (VMOVwhere $rest, $cc, $src)>;

multiclass Lanewise<string mnemonic, int opcode, SDNode op> {
  def "" : Instr<(outs VR:$d), (ins VR:$a, VR:$s), mnemonic#" $s, $a, $d", [(op VR:$a, VR:$s)]>,
           LanewiseFormat<opcode>;
  def where : Where<(ins VR:$a, VR:$s), mnemonic#" $s, $a, $d", (!cast<Instr>(NAME) $d, $a, $s)>;
  foreach cc = LaneConditions in
  def : Pat<(select_lanes cc:$cc, LF, (op VR:$a, VR:$b), VR:$rest),
            (!cast<Instr>(NAME#"where") $rest, $cc, $a, $b)>;
}
defm VADD : Lanewise<"VADD", AddLow, add>;
defm VSUB : Lanewise<"VSUB", Sub, sub>;
defm VMUL : Lanewise<"VMUL", Mul, mul>;
defm VAND : Lanewise<"VAND", And, and>;
defm VOR : Lanewise<"VOR", Or, or>;
defm VXOR : Lanewise<"VXOR", Xor, xor>;
defm VSHL : Lanewise<"VSHL", Shl, shl>;
defm VSHR : Lanewise<"VSHR", Shr, srl>;
defm VSAR : Lanewise<"VSAR", Sar, sra>;
