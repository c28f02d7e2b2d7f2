// What only AVX has: the halves of a 256-bit register, and the moves that cross between them.

let Requires = [HasAvx] in {
  // vzeroupper.cc adds it where code without AVX may follow.
  def VZEROUPPER : Instr<(outs), (ins), "vzeroupper">, Encoded<(Bytes 0xc5f877)>;

  let Latency = 3 in {
    def EXTRACT_HIGH : Instr<(outs VR128:$dst), (ins VR256:$a), "vextractf128\t$$1, $a, $dst">,
          Encoded<(VexImm !or(Size256, 0x660f3a19), $a, 0, 1, $dst)>;
    def EXTRACT_HIGHm : Instr<(outs), (ins VR256:$a, addr:$m), "vextractf128\t$$1, $a, $m">,
          Encoded<(VexImm !or(Size256, 0x660f3a19), $a, 0, 1, $m)>;
    foreach high = [VR128, addr] in
    def INSERT_HIGH#!if(!eq(high, addr), "m", "")
        : Instr<(outs VR256:$dst), (ins VR256:$a, high:$b), "vinsertf128\t$$1, $b, $a, $dst">,
          Encoded<(VexImm !or(Size256, 0x660f3a18), $dst, $a, 1, $b)>;
    def YPERM2F128 : WithControl<Vex256, "perm2f128">;
  }
  // Every instruction of AVX on 128 bits clears the rest of its register.
  def CLEAR_HIGH : OfOne<Vex128, "movaps", LowHalf, VR128, [], Reverses>;
}

foreach half = AllVectors in {
  defvar t = AtWidth<Vex256, half>.T;
  defvar widened = (REG_SEQUENCE VR256, $a, sub_xmm);
  defvar high = (half (extract_half (t VR256:$a), (i32 1)));
  let Requires = [HasAvx] in {
    def : Pat<(half (extract_half (t VR256:$a), (i32 0))), (EXTRACT_SUBREG $a, sub_xmm)>;
    def : Pat<(t (concat_vectors (half VR128:$a), undef)), widened>;
  }
  def : Pat<high, (EXTRACT_HIGH $a)>;
  def : Pat<(store high, addr:$m), (EXTRACT_HIGHm $a, $m)>;
  def : Pat<(t (concat_vectors (half VR128:$a), VR128:$b)), (INSERT_HIGH widened, $b)>;
  def : Pat<(t (concat_vectors (half VR128:$a), (load addr:$m))), (INSERT_HIGHm widened, $m)>;
  def : Pat<(t (concat_vectors (half VR128:$a), vzero)), (CLEAR_HIGH $a)>;
}

let Requires = [HasAvx, HasAvx2] in {
  foreach f = VexForms in def f.Prefix#PBLENDD : WithControl<f, "pblendd">;
  let Latency = 3 in {
    def YPERMQ : OfOneWithControl<Vex256, "permq", VR256, VR256>;
    def YPERMD : PackedOnly<"permd", [], Vex256>;  // The indices come first.
  }
}

// A pack leaves its four quarters in the order 0, 2, 1, 3.
def : Pat<(v32i8 (spack (v16i16 VR256:$a), VR256:$b)), (YPERMQ (YPACKSSWB $a, $b), 0xd8)>;
def : Pat<(v32i8 (upack (v16i16 VR256:$a), VR256:$b)), (YPERMQ (YPACKUSWB $a, $b), 0xd8)>;
def : Pat<(v16i16 (spack (v8i32 VR256:$a), VR256:$b)), (YPERMQ (YPACKSSDW $a, $b), 0xd8)>;
def : Pat<(v16i16 (upack (v8i32 VR256:$a), VR256:$b)), (YPERMQ (YPACKUSDW $a, $b), 0xd8)>;

// ---- Broadcasts ----

multiclass Splats<Form f, ValueType narrow, ValueType scalar, Operand r, Instr enter, SDNode read = load> {
  defvar t = AtWidth<f, narrow>.T;
  defvar name = "PBROADCAST" # !substr("BWDQ", !logtwo(!div(t.Bits, 8)), 1);
  def : Pat<(t (splat r:$x)), (InForm<f, name>.I (enter $x))>;
  def : Pat<(t (splat (scalar (read addr:$m)))), (InForm<f, name#"m">.I $m)>;
}

foreach f = VexForms in {
  foreach s = ["b", "w", "d", "q"] in let Requires = [HasAvx, HasAvx2] in {
    def f.Prefix#PBROADCAST#!toupper(s) : OfOne<f, "pbroadcast"#s, f.Reg, VR128>;
    def f.Prefix#PBROADCAST#!toupper(s)#"m" : OfOne<f, "pbroadcast"#s, f.Reg, addr>;
  }
  defm : Splats<f, v16i8, i32, GR32, VMOVD_TO_VECTOR, zextloadi8>;
  defm : Splats<f, v8i16, i32, GR32, VMOVD_TO_VECTOR, zextloadi16>;
  defm : Splats<f, v4i32, i32, GR32, VMOVD_TO_VECTOR>;
  defm : Splats<f, v2i64, i64, GR64, VMOVQ_TO_VECTOR>;
  defm : Splats<f, v4f32, f32, FR32, VSS_TO_VECTOR>;
  defm : Splats<f, v2f64, f64, FR64, VSD_TO_VECTOR>;
}

// ---- Upper halves as registers of their own ----
//
// The builder never makes these, but a DAG's text may pass a 256-bit vector as XMMn and UPPERn.

// Writing one of these clears an upper half that carries nothing.
def VRHigh : RegisterClass<[f128], !foreach(n, !range(8, 16), !cast<Register>("XMM"#n))>;
def : Moves<[VRHigh], MOVAPSrr, MOVPSrm, MOVPSmr>;

foreach n = 0...7 in let Uses = [!cast<Register>("XMM"#n)] in
def READ_UPPER#n : Instr<(outs VRHigh:$dst), (ins), "vextractf128\t$$1, %ymm"#n#", $dst">,
      Encoded<(VexImm !or(Size256, 0x660f3a19), n, 0, 1, $dst)>;
foreach n = 0...7 in
def WRITE_UPPER#n : Instr<(outs), (ins FR128:$a), "vinsertf128\t$$1, $a, %ymm"#n#", %ymm"#n>,
      Encoded<(VexImm !or(Size256, 0x660f3a18), n, n, 1, $a)>;
