// Addresses, loads, stores and atomics.

def LEA : Instr<(outs GPR:$d), (ins in_frame:$a), "addi\t$d, $a",
                [(set GPR:$d, (word in_frame:$a))]>;

class Address<string asm, list<dag> patterns = [(set GPR:$d, (word symbol:$s))]>
    : Instr<(outs GPR:$d), (ins symbol:$s), asm, patterns>;
let Requires = [Absolute] in def LA : Address<"lui\t$d, %hi($s)\n\taddi\t$d, $d, %lo($s)">;
let Requires = [Relative] in def LLA : Address<"lla\t$d, $s">;
def LGA : Address<"9990:\tauipc\t$d, %got_pcrel_hi($s)\n\t" # !if(Is64, "ld", "lw") #
                  "\t$d, %pcrel_lo(9990b)($d)", []>;
// Thread-locals. The first gives the argument for __tls_get_addr, and the others the address.
def TLS_GD : Address<"la.tls.gd\t$d, $s", []>;
def TLS_IE : Address<"la.tls.ie\t$d, $s\n\tadd\t$d, $d, tp", []>;
def TLS_LE : Address<"lui\t$d, %tprel_hi($s)\n\tadd\t$d, $d, tp, %tprel_add($s)\n\t"
                     "addi\t$d, $d, %tprel_lo($s)", []>;
def READ_TP : Instr<(outs GPR:$d), (ins), "mv\t$d, tp">;

// Each access has a form for each kind of address. That of a symbol takes a register for the upper
// bits, which for an integer load is its result. `forms` are its trees, with `node:$a` for the
// address and `node:$v` for what is stored.
multiclass Loads<string name, list<dag> forms, list<Feature> needs = [], RegisterClass reg = GPR> {
  defvar read = PatFrags<(ops node:$a), forms>;
  defvar is_integer = !eq(reg, GPR);
  defvar upper = !if(is_integer, "$d", "$t");
  defvar outputs = !if(is_integer, (outs reg:$d), (outs reg:$d, GPR:$t));
  defvar from_symbol = !if(!empty(forms), []<dag>, [(read global:$a)]);
  let Requires = needs in
  def "" : Instr<(outs reg:$d), (ins addr:$a), name # "\t$d, $a",
                 !if(!empty(forms), []<dag>, [(read addr:$a)])>;
  let Requires = needs # [Absolute] in
  def abs : Instr<outputs, (ins global:$a),
                  "lui\t" # upper # ", %hi($a)\n\t" # name # "\t$d, %lo($a)(" # upper # ")",
                  from_symbol>;
  let Requires = needs # [Relative] in
  def rel : Instr<outputs, (ins global:$a), name # "\t$d, $a" # !if(is_integer, "", ", $t"),
                  from_symbol>;
}
multiclass Stores<string name, list<dag> forms, list<Feature> needs = [], RegisterClass reg = GPR> {
  defvar write = PatFrags<(ops node:$v, node:$a), forms>;
  defvar to_symbol = !if(!empty(forms), []<dag>, [(write reg:$v, global:$a)]);
  let Requires = needs in
  def "" : Instr<(outs), (ins reg:$v, addr:$a), name # "\t$v, $a",
                 !if(!empty(forms), []<dag>, [(write reg:$v, addr:$a)])>;
  let Constraints = "@earlyclobber $t" in {
    let Requires = needs # [Absolute] in
    def abs : Instr<(outs GPR:$t), (ins reg:$v, global:$a),
                    "lui\t$t, %hi($a)\n\t" # name # "\t$v, %lo($a)($t)", to_symbol>;
    let Requires = needs # [Relative] in
    def rel : Instr<(outs GPR:$t), (ins reg:$v, global:$a), name # "\t$v, $a, $t", to_symbol>;
  }
  if !eq(reg, GPR) then
    def zero : Instr<(outs), (ins addr:$a), name # "\tzero, $a",
                     !if(!empty(forms), []<dag>, [(write 0, addr:$a)])>;
}

class On64<list<dag> forms> { list<dag> Forms = !if(Is64, forms, []<dag>); }
class Narrow<dag access, SDNode extension> {
  list<dag> Forms = [(i32 access)] # On64<[(i64 access), (i64 (extension (i32 access)))]>.Forms;
}
defvar Long = !if(Is64, [i64], []<ValueType>);

defm LBU : Loads<"lbu", Narrow<(zextloadi8 node:$a), zext>.Forms>;
defm LHU : Loads<"lhu", Narrow<(zextloadi16 node:$a), zext>.Forms>;
defm LB : Loads<"lb", Narrow<(sextloadi8 node:$a), sext>.Forms>;
defm LH : Loads<"lh", Narrow<(sextloadi16 node:$a), sext>.Forms>;
defm LW : Loads<"lw", [(i32 (load node:$a))] #
    On64<[(i64 (sext (i32 (load node:$a)))), (i64 (sext_inreg (zextloadi32 node:$a), 32))]>.Forms>;
defm LWU : Loads<"lwu",
    On64<[(i64 (zextloadi32 node:$a)), (i64 (zext (i32 (load node:$a))))]>.Forms>;
defm LD : Loads<"ld", On64<[(i64 (load node:$a))]>.Forms>;
defm SB : Stores<"sb", !foreach(type, Ints, (truncstorei8 (type node:$v), node:$a))>;
defm SH : Stores<"sh", !foreach(type, Ints, (truncstorei16 (type node:$v), node:$a))>;
defm SW : Stores<"sw", [(store (i32 node:$v), node:$a)] #
                       On64<[(truncstorei32 (i64 node:$v), node:$a)]>.Forms>;
defm SD : Stores<"sd", On64<[(store (i64 node:$v), node:$a)]>.Forms>;
if Is64 then {
  def : Pat<(truncstorei8 (i32 (trunc (i64 GPR:$v))), addr:$a), (SB $v, $a)>;
  def : Pat<(truncstorei16 (i32 (trunc (i64 GPR:$v))), addr:$a), (SH $v, $a)>;
  def : Pat<(store (i32 (trunc (i64 GPR:$v))), addr:$a), (SW $v, $a)>;
}

def : Moves<[GPR, JumpGPR, TailGPR, ShortGPR], MV, !if(Is64, LD, LW), !if(Is64, SD, SW)>;

// ---- A. The builder adds the fences, and calls the library where the processor lacks it. ----

def FENCE : Instr<(outs), (ins), "fence\trw, rw", [(fence)]>;

multiclass Atomics<string suffix, list<ValueType> types> {
  foreach op = ["swap", "add", "and", "or", "xor"] in
    def !toupper(op)
        : Instr<(outs GPR:$d), (ins GPR:$p, GPR:$v), "amo" # op # suffix # "\t$d, $v, ($p)",
                !foreach(type, types, (type (!cast<SDNode>("atomic_" # op) GPR:$p, GPR:$v)))>;
  // The loop is one instruction, as a spill inside it could make it fail for ever.
  let Constraints = "@earlyclobber $d, @earlyclobber $failed" in
  def CMPXCHG : Instr<(outs GPR:$d, GPR:$failed), (ins GPR:$p, GPR:$old, GPR:$new),
                      "9990:\tlr" # suffix # "\t$d, ($p)\n\tbne\t$d, $old, 9991f\n\t"
                      "sc" # suffix # "\t$failed, $new, ($p)\n\tbnez\t$failed, 9990b\n9991:",
                      !foreach(type, types, (type (cmpxchg GPR:$p, GPR:$old, GPR:$new)))>;
}
let Requires = [HasAmo, HasReservations] in {
  defm AMOW : Atomics<".w", [i32]>;
  defm AMOD : Atomics<".d", Long>;
}
