// Thumb-2's loads and stores that also move their pointer, after the access or before it.

def step : Immediate<-255, 255>;

// `opcode` is the first halfword.
class Writeback<dag outputs, dag inputs, string mnemonic, int opcode, bit is_first>
    : Wide<outputs, inputs, mnemonic#"${predicate}\t$v, "#!if(is_first, "[$p, #$n]!", "[$p], #$n")>,
      As<(AsWriteback opcode, !if(is_first, 1, 0), $v, $p, $n)> {
  let Constraints = "$p = $after";
}
class MovingLoad<string mnemonic, int opcode, bit is_first>
    : Writeback<(outs GPR:$v, GPR:$after), (ins GPR:$p, imm:$n), mnemonic, opcode, is_first>;
class MovingStore<string mnemonic, int opcode, bit is_first>
    : Writeback<(outs GPR:$after), (ins GPR:$v, GPR:$p, imm:$n), mnemonic, opcode, is_first>;

multiclass Moving<string suffix, SDNode read, SDNode write, int opcode, bit is_first> {
  def LDR#NAME : MovingLoad<"ldr"#suffix, !or(opcode, 0x10), is_first>;
  def STR#NAME : MovingStore<"str"#suffix, opcode, is_first>;
  def : Pat<(read GPR:$p, step:$n), (!cast<Instr>("LDR"#NAME) $p, $n)>;
  def : Pat<(write GPR:$v, GPR:$p, step:$n), (!cast<Instr>("STR"#NAME) $v, $p, $n)>;
}
defm Bpost : Moving<"b", PostIndexed<zextloadi8>, PostIndexed<truncstorei8>, 0xf800, 0>;
defm Hpost : Moving<"h", PostIndexed<zextloadi16>, PostIndexed<truncstorei16>, 0xf820, 0>;
defm Wpost : Moving<"", PostIndexed<load>, PostIndexed<store>, 0xf840, 0>;
defm Bpre : Moving<"b", PreIndexed<zextloadi8>, PreIndexed<truncstorei8>, 0xf800, 1>;
defm Hpre : Moving<"h", PreIndexed<zextloadi16>, PreIndexed<truncstorei16>, 0xf820, 1>;
defm Wpre : Moving<"", PreIndexed<load>, PreIndexed<store>, 0xf840, 1>;

multiclass Extending<string suffix, SDNode read, int width, int opcode, bit is_first> {
  def LDRS#NAME : MovingLoad<"ldrs"#suffix, opcode, is_first>;
  def : Pat<(sext_inreg (read GPR:$p, step:$n), width), (!cast<Instr>("LDRS"#NAME) $p, $n)>;
}
defm Bpost : Extending<"b", PostIndexed<zextloadi8>, 8, 0xf910, 0>;
defm Hpost : Extending<"h", PostIndexed<zextloadi16>, 16, 0xf930, 0>;
defm Bpre : Extending<"b", PreIndexed<zextloadi8>, 8, 0xf910, 1>;
defm Hpre : Extending<"h", PreIndexed<zextloadi16>, 16, 0xf930, 1>;

// The new address is ready before what is loaded.
let Model = CortexM7 in {
  def : Timing<"LDRW(post|pre)", [2, 1], [LoadPort]>;
  def : Timing<"LDRS?[BH](post|pre)", [3, 1], [LoadPort]>;
  def : Timing<"STR[BHW](post|pre)", [1], [StorePort], [2]>;
}
let Model = CortexM3 in {
  def : Timing<"LDRS?[BHW](post|pre)", [2, 1]>;
  def : Timing<"STR[BHW](post|pre)", [1], [], [1]>;
}
