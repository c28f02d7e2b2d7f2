// The little of AVX that code built for it cannot do without: its convention for 256-bit vectors,
// and fused multiplication.
//
// Such a vector is computed as two halves. SSE instructions leave a register's upper half alone, so
// that half is treated as a register of its own, which only these instructions reach.

// Writing one of these with AVX clears an upper half that carries nothing.
def VRHigh : RegisterClass<[f128], !foreach(n, !range(8, 16), !cast<Register>("XMM"#n))>;
def : Moves<[VRHigh], MOVAPSrr, MOVPSrm, MOVPSmr>;

foreach n = 0...7 in
def READ_UPPER#n : Instr<(outs VRHigh:$dst), (ins), "vextractf128\t$$1, %ymm"#n#", $dst">,
      Encoded<(VexImm !or(Size256, 0x660f3a19), n, 0, 1, $dst)>;
foreach n = 0...7 in
def WRITE_UPPER#n : Instr<(outs), (ins FR128:$a), "vinsertf128\t$$1, $a, %ymm"#n#", %ymm"#n>,
      Encoded<(VexImm !or(Size256, 0x660f3a18), n, n, 1, $a)>;

let Latency = 4, Defs = UpperHalves, Requires = [HasFma] in
class MultiplyAdd<string suffix, RegisterClass r, ValueType t>
    : TwoAddress<r, (ins r:$b, r:$c), "vfmadd231"#suffix#"\t$c, $b, $dst",
                 [(t (fma r:$b, r:$c, r:$a))]>,
          Encoded<(Vex !or(0x660f38b8, !eq(t.Lanes, 0), !if(!eq(t.Bits, 64), Size64, 0)), $dst, $b, $c)>;
def FMADDSS : MultiplyAdd<"ss", FR32, f32>;
def FMADDSD : MultiplyAdd<"sd", FR64, f64>;
def FMADDPS : MultiplyAdd<"ps", VR128, v4f32>;
def FMADDPD : MultiplyAdd<"pd", VR128, v2f64>;
