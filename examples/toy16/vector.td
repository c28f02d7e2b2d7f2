// The vector unit: eight lanes of 16 bits. Its only conditional form is a block.
//
//     VCMP %v1, %v0
//     WHERELT
//     VMOV %v2, %v3        in the lanes where v0 < v1
//     ENDWHERE

def VMOV : Instr<(outs VR:$dst), (ins VR:$src), "VMOV $src, $dst">;
def VLD : Instr<(outs VR:$dst), (ins addr:$m), "VLD $m, $dst", [(load addr:$m)]>;
def VST : Instr<(outs), (ins VR:$v, addr:$m), "VST $v, $m", [(store VR:$v, addr:$m)]>;
def : Moves<[VR], VMOV, VLD, VST>;

def VCLR : Instr<(outs VR:$dst), (ins), "VSPLAT #0, $dst", [(set VR:$dst, vzero)]>;
def VSPLAT : Instr<(outs VR:$dst), (ins GR:$x), "VSPLAT $x, $dst", [(splat GR:$x)]>;
def VGET : Instr<(outs GR:$dst), (ins VR:$v, imm:$lane), "VGET #$lane, $v, $dst",
                 [(extract_lane VR:$v, (i16 imm:$lane))]>;
let Constraints = "$v = $dst" in
def VPUT : Instr<(outs VR:$dst), (ins VR:$v, GR:$x, imm:$lane), "VPUT #$lane, $x, $dst",
                 [(insert_lane VR:$v, GR:$x, (i16 imm:$lane))]>;

let Defs = [LF] in
def VCMP : Instr<(outs), (ins VR:$a, VR:$b), "VCMP $b, $a", [(cmp VR:$a, VR:$b)]>;

// An instruction in a block keeps the other lanes of its result, so it has those as a tied input.
// To the compiler it is an instruction like any other. The block is put around it only once
// registers are allocated, when nothing is left to insert.
class Where<dag inputs, string asm>
    : Instr<(outs VR:$dst), !con((ins VR:$rest, cond:$cc), inputs), asm> {
  let Constraints = "$rest = $dst";
  let Uses = [LF];
  let IsPredicated = 1;
}
def WHERE : Instr<(outs), (ins cond:$cc), "WHERE$cc">;
def ENDWHERE : Instr<(outs), (ins), "ENDWHERE">;

// The library makes the other conditions from these, by swapping operands or arms.
defvar LaneConditions = [eq, slt, ult];

def VMOVwhere : Where<(ins VR:$src), "VMOV $src, $dst">;
foreach cc = LaneConditions in
def : Pat<(select_lanes cc:$cc, LF, VR:$src, VR:$rest), (VMOVwhere $rest, $cc, $src)>;

multiclass Lanewise<string mnemonic, SDNode op> {
  def "" : Instr<(outs VR:$dst), (ins VR:$a, VR:$b), mnemonic#" $b, $a, $dst", [(op VR:$a, VR:$b)]>;
  def where : Where<(ins VR:$a, VR:$b), mnemonic#" $b, $a, $dst">;
  foreach cc = LaneConditions in
  def : Pat<(select_lanes cc:$cc, LF, (op VR:$a, VR:$b), VR:$rest),
            (!cast<Instr>(NAME#"where") $rest, $cc, $a, $b)>;
}
defm VADD : Lanewise<"VADD", add>;
defm VSUB : Lanewise<"VSUB", sub>;
defm VMUL : Lanewise<"VMUL", mul>;
defm VAND : Lanewise<"VAND", and>;
defm VOR : Lanewise<"VOR", or>;
defm VXOR : Lanewise<"VXOR", xor>;
defm VSHL : Lanewise<"VSHL", shl>;
defm VSHR : Lanewise<"VSHR", srl>;
defm VSAR : Lanewise<"VSAR", sra>;
