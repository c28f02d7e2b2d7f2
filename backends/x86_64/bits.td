// The integer instructions of BMI, BMI2, MOVBE and CRC32.

// It has a VEX prefix, and so three operands.
class ThreeOperands<string mnemonic, Width w, int opcode, dag step, list<dag> patterns>
    : Instr<(outs w.Reg:$dst), (ins w.Reg:$a, w.Reg:$b), mnemonic#w.Suffix#"\t$b, $a, $dst", patterns>,
      Encoded<!con((Vex !or(w.Size, opcode)), step)>;
// These hold their last operand in the prefix, and the others the one before it.
class ByControl<string mnemonic, Width w, int opcode, list<dag> patterns>
    : ThreeOperands<mnemonic, w, opcode, (Vex $dst, $b, $a), patterns>;

let Defs = [EFLAGS], ResultConditions = ZeroOnly in
class LowestBit<string mnemonic, Width w, int digit, dag pattern>
    : Instr<(outs w.Reg:$dst), (ins w.Reg:$a), mnemonic#w.Suffix#"\t$a, $dst", [pattern]>,
      Encoded<(Vex !or(w.Size, 0x0f38f3), digit, $dst, $a)>;

multiclass FreeShift<string mnemonic, Width w, int opcode, SDNode op, Immediate keeps> {
  defvar r = w.Reg;
  def NAME : ByControl<mnemonic, w, opcode, [(op r:$a, r:$b), (op r:$a, (and r:$b, keeps))]>;
  if !eq(w, Quad) then {
    def : Pat<(op GR64:$a, (zext GR32:$n)), (!cast<Instr>(NAME) $a, $n)>;
    def : Pat<(op GR64:$a, (zext (and GR32:$n, keeps))), (!cast<Instr>(NAME) $a, $n)>;
  }
}

multiclass BitManipulation<Width w, ValueType t, Immediate keeps> {
  defvar r = w.Reg;
  foreach name = ["bextr", "bzhi", "pdep", "pext"] in
  def NAME#"_"#name : TargetIntrinsic<"x86.bmi."#name#"."#t.Bits, [t], [t, t]>;
  defvar bextr = !cast<TargetNode>(NAME#"_bextr");
  defvar bzhi = !cast<TargetNode>(NAME#"_bzhi");
  defvar pdep = !cast<TargetNode>(NAME#"_pdep");
  defvar pext = !cast<TargetNode>(NAME#"_pext");

  let Requires = [HasBmi] in {
    let Defs = [EFLAGS], ResultConditions = LikeTest in
    def ANDN#NAME : ThreeOperands<"andn", w, 0x0f38f2, (Vex $dst, $a, $b), [(and (not r:$a), r:$b)]>;
    def BLSR#NAME : LowestBit<"blsr", w, 1, (and r:$a, (add r:$a, -1))>;
    def BLSI#NAME : LowestBit<"blsi", w, 3, (and r:$a, (neg r:$a))>;
    let ResultConditions = []<Condition> in def BLSMSK#NAME : LowestBit<"blsmsk", w, 2, (xor r:$a, (add r:$a, -1))>;
    let Defs = [EFLAGS] in def BEXTR#NAME : ByControl<"bextr", w, 0x0f38f7, [(bextr r:$a, r:$b)]>;
  }
  let Requires = [HasBmi2] in {
    defm SHLX#NAME : FreeShift<"shlx", w, 0x660f38f7, shl, keeps>;
    defm SHRX#NAME : FreeShift<"shrx", w, 0xf20f38f7, srl, keeps>;
    defm SARX#NAME : FreeShift<"sarx", w, 0xf30f38f7, sra, keeps>;
    def RORX#NAME : Instr<(outs r:$dst), (ins r:$a, imm8:$n), "rorx"#w.Suffix#"\t$$$n, $a, $dst",
                          [(rotr r:$a, uimm7:$n)]>,
          Encoded<(VexImm !or(w.Size, 0xf20f3af0), $dst, 0, $n, $a)>;
    def : Pat<(rotl r:$a, uimm7:$n), (!cast<Instr>("RORX"#NAME) $a, (negated $n))>;
    let Defs = [EFLAGS], ResultConditions = ZeroOnly in
    def BZHI#NAME : ByControl<"bzhi", w, 0x0f38f5, [
        (bzhi r:$a, r:$b), (and r:$a, (not (shl -1, r:$b))), (and r:$a, (add (shl 1, r:$b), -1))]>;
    let Latency = 3 in {
      def PDEP#NAME : ThreeOperands<"pdep", w, 0xf20f38f5, (Vex $dst, $a, $b), [(pdep r:$a, r:$b)]>;
      def PEXT#NAME : ThreeOperands<"pext", w, 0xf30f38f5, (Vex $dst, $a, $b), [(pext r:$a, r:$b)]>;
    }
  }
  let Requires = [HasMovbe] in {
    def MOVBE#NAME#rm : Instr<(outs r:$dst), (ins addr:$m), "movbe"#w.Suffix#"\t$m, $dst",
                              [(t (bswap (load addr:$m)))]>,
          Encoded<(ModRm !or(w.Size, 0x0f38f0), $dst, $m)>;
    def MOVBE#NAME#mr : Instr<(outs), (ins r:$v, addr:$m), "movbe"#w.Suffix#"\t$v, $m",
                              [(store (bswap r:$v), addr:$m)]>,
          Encoded<(ModRm !or(w.Size, 0x0f38f1), $v, $m)>;
  }
}
defm _32 : BitManipulation<Long, i32, keeps5>;
defm _64 : BitManipulation<Quad, i64, keeps6>;

let Requires = [HasBmi2], Latency = 4 in
def MULX64 : Instr<(outs GR64:$low, GR64:$high), (ins D64:$a, GR64:$b), "mulxq\t$b, $low, $high",
                   [(umul_lohi D64:$a, GR64:$b)]>,
      Encoded<(Vex !or(Size64, 0xf20f38f6), $high, $low, $b)>;

multiclass Checksum<Width w, ValueType t, Operand r, ValueType data> {
  def NAME#_node : TargetIntrinsic<"x86.sse42.crc32."#t.Bits#"."#data.Bits, [t], [t, data]>;
  let Requires = [HasCrc32], Latency = 3 in
  def NAME : TwoAddress<r, (ins w.Reg:$b), "crc32"#w.Suffix#"\t$b, $dst",
                        [(!cast<TargetNode>(NAME#"_node") r:$a, w.Reg:$b)]>,
        Encoded<(ModRm !or(!and(w.Code, !xor(-1, ByteReg)), 0xf20f38f0), $dst, $b)>;
}
defm CRC32_8 : Checksum<Byte, i32, GR32, i8>;
defm CRC32_16 : Checksum<Word, i32, GR32, i16>;
defm CRC32_32 : Checksum<Long, i32, GR32, i32>;
defm CRC32_64 : Checksum<Quad, i64, GR64, i64>;
