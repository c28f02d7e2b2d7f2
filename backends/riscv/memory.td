// Addresses, loads, stores and atomics.

def LEA : Instr<(outs GPR:$d), (ins in_frame:$a), "addi\t$d, $a",
                [(set GPR:$d, (word in_frame:$a))]>, Alias<(ADDI $d, $a_base, $a_offset)>;

// What an auipc has begun, in $d or in $t.
defvar NearD = (address_at $d, (pcrel_lo own_start));
defvar NearT = (address_at $t, (pcrel_lo own_start));

// Each access has a form for each kind of address. That of a symbol takes a register for the upper
// bits, which for an integer load is its result. `forms` are its trees, with `node:$a` for the
// address and `node:$v` for what is stored.
multiclass Loads<string name, bits<3> funct3, list<dag> forms, list<Feature> needs = [],
                 RegisterClass reg = GPR> {
  defvar read = PatFrags<(ops node:$a), forms>;
  defvar is_integer = !eq(reg, GPR);
  defvar upper = !if(is_integer, "$d", "$t");
  defvar outputs = !if(is_integer, (outs reg:$d), (outs reg:$d, GPR:$t));
  defvar from_symbol = !if(!empty(forms), []<dag>, [(read global:$a)]);
  let Requires = needs in
  def "" : Instr<(outs reg:$d), (ins addr:$a), name # "\t$d, $a",
                 !if(!empty(forms), []<dag>, [(read addr:$a)])>,
      LoadType<funct3, !if(is_integer, Load, LoadFp)>;
  let Requires = needs # [Absolute] in
  def abs : Instr<outputs, (ins global:$a),
                  "lui\t" # upper # ", %hi($a)\n\t" # name # "\t$d, %lo($a)(" # upper # ")",
                  from_symbol>,
      Steps<!if(is_integer, [(LUI $d, (hi $a)), (!cast<Instr>(NAME) $d, (address_at $d, (lo $a)))],
                            [(LUI $t, (hi $a)), (!cast<Instr>(NAME) $d, (address_at $t, (lo $a)))])>;
  let Requires = needs # [Relative] in
  def rel : Instr<outputs, (ins global:$a), name # "\t$d, $a" # !if(is_integer, "", ", $t"),
                  from_symbol>,
      Steps<!if(is_integer, [(AUIPC $d, (pcrel_hi $a)), (!cast<Instr>(NAME) $d, NearD)],
                            [(AUIPC $t, (pcrel_hi $a)), (!cast<Instr>(NAME) $d, NearT)])>;
}
multiclass Stores<string name, bits<3> funct3, list<dag> forms, list<Feature> needs = [],
                  RegisterClass reg = GPR> {
  defvar write = PatFrags<(ops node:$v, node:$a), forms>;
  defvar to_symbol = !if(!empty(forms), []<dag>, [(write reg:$v, global:$a)]);
  let Requires = needs in
  def "" : Instr<(outs), (ins reg:$v, addr:$a), name # "\t$v, $a",
                 !if(!empty(forms), []<dag>, [(write reg:$v, addr:$a)])>,
      StoreType<funct3, !if(!eq(reg, GPR), Store, StoreFp)>;
  let Constraints = "@earlyclobber $t" in {
    let Requires = needs # [Absolute] in
    def abs : Instr<(outs GPR:$t), (ins reg:$v, global:$a),
                    "lui\t$t, %hi($a)\n\t" # name # "\t$v, %lo($a)($t)", to_symbol>,
        Steps<[(LUI $t, (hi $a)), (!cast<Instr>(NAME) $v, (address_at $t, (lo $a)))]>;
    let Requires = needs # [Relative] in
    def rel : Instr<(outs GPR:$t), (ins reg:$v, global:$a), name # "\t$v, $a, $t", to_symbol>,
        Steps<[(AUIPC $t, (pcrel_hi $a)), (!cast<Instr>(NAME) $v, NearT)]>;
  }
  if !eq(reg, GPR) then
    def zero : Instr<(outs), (ins addr:$a), name # "\tzero, $a",
                     !if(!empty(forms), []<dag>, [(write 0, addr:$a)])>,
        Alias<(!cast<Instr>(NAME) X0, $a)>;
}

class On64<list<dag> forms> { list<dag> Forms = !if(Is64, forms, []<dag>); }
class Narrow<dag access, SDNode extension> {
  list<dag> Forms = [(i32 access)] # On64<[(i64 access), (i64 (extension (i32 access)))]>.Forms;
}
defvar Long = !if(Is64, [i64], []<ValueType>);

defm LBU : Loads<"lbu", 4, Narrow<(zextloadi8 node:$a), zext>.Forms>;
defm LHU : Loads<"lhu", 5, Narrow<(zextloadi16 node:$a), zext>.Forms>;
defm LB : Loads<"lb", 0, Narrow<(sextloadi8 node:$a), sext>.Forms>;
defm LH : Loads<"lh", 1, Narrow<(sextloadi16 node:$a), sext>.Forms>;
defm LW : Loads<"lw", 2, [(i32 (load node:$a))] #
    On64<[(i64 (sext (i32 (load node:$a)))), (i64 (sext_inreg (zextloadi32 node:$a), 32))]>.Forms>;
defm LWU : Loads<"lwu", 6,
    On64<[(i64 (zextloadi32 node:$a)), (i64 (zext (i32 (load node:$a))))]>.Forms>;
defm LD : Loads<"ld", 3, On64<[(i64 (load node:$a))]>.Forms>;
defm SB : Stores<"sb", 0, !foreach(type, Ints, (truncstorei8 (type node:$v), node:$a))>;
defm SH : Stores<"sh", 1, !foreach(type, Ints, (truncstorei16 (type node:$v), node:$a))>;
defm SW : Stores<"sw", 2, [(store (i32 node:$v), node:$a)] #
                       On64<[(truncstorei32 (i64 node:$v), node:$a)]>.Forms>;
defm SD : Stores<"sd", 3, On64<[(store (i64 node:$v), node:$a)]>.Forms>;
if Is64 then {
  def : Pat<(truncstorei8 (i32 (trunc (i64 GPR:$v))), addr:$a), (SB $v, $a)>;
  def : Pat<(truncstorei16 (i32 (trunc (i64 GPR:$v))), addr:$a), (SH $v, $a)>;
  def : Pat<(store (i32 (trunc (i64 GPR:$v))), addr:$a), (SW $v, $a)>;
}

class Address<string asm, list<dag> steps, list<dag> patterns = []>
    : Instr<(outs GPR:$d), (ins symbol:$s), asm, patterns>, Steps<steps>;
defvar OfSymbol = [(set GPR:$d, (word symbol:$s))];
defvar AddNear = (ADDI $d, $d, (pcrel_lo own_start));
defvar LoadNear = !if(Is64, (LD $d, NearD), (LW $d, NearD));
let Requires = [Absolute] in
def LA : Address<"lui\t$d, %hi($s)\n\taddi\t$d, $d, %lo($s)",
                 [(LUI $d, (hi $s)), (ADDI $d, $d, (lo $s))], OfSymbol>;
let Requires = [Relative] in
def LLA : Address<"lla\t$d, $s", [(AUIPC $d, (pcrel_hi $s)), AddNear], OfSymbol>;
def LGA : Address<"9990:\tauipc\t$d, %got_pcrel_hi($s)\n\t" # !if(Is64, "ld", "lw") #
                  "\t$d, %pcrel_lo(9990b)($d)", [(AUIPC $d, (got_hi $s)), LoadNear]>;

// Thread-locals. The first gives the argument for __tls_get_addr, and the others the address.
def TLS_GD : Address<"la.tls.gd\t$d, $s", [(AUIPC $d, (tls_gd_hi $s)), AddNear]>;
def TLS_IE : Address<"la.tls.ie\t$d, $s\n\tadd\t$d, $d, tp",
                     [(AUIPC $d, (tls_ie_hi $s)), LoadNear, (ADD $d, $d, X4)]>;
def TLS_LE : Address<"lui\t$d, %tprel_hi($s)\n\tadd\t$d, $d, tp, %tprel_add($s)\n\t"
                     "addi\t$d, $d, %tprel_lo($s)",
                     [(LUI $d, (tprel_hi $s)), (AddThreadPointer $d, $s),
                      (ADDI $d, $d, (tprel_lo $s))]>;
def READ_TP : Instr<(outs GPR:$d), (ins), "mv\t$d, tp">, Alias<(MV $d, X4)>;

def : Moves<[GPR, JumpGPR, TailGPR, ShortGPR], MV, !if(Is64, LD, LW), !if(Is64, SD, SW)>;

// Zicbop's prefetches are an ori whose result is dropped.
foreach kind = ["r", "w"] in {
  let HasSideEffects = 1, ReadsMemory = 0, WritesMemory = 0 in
  def prefetch_#kind : TargetNode<[], Word>;
  def PREFETCH_#kind : Instr<(outs), (ins GPR:$a), "prefetch." # kind # "\t0($a)",
                             [(!cast<TargetNode>("prefetch_" # kind) GPR:$a)]>,
      Alias<(ORI X0, $a, !if(!eq(kind, "r"), 1, 3))>;
}

// ---- A. The builder adds the fences, and calls the library where the processor lacks it. ----

def FENCE : Instr<(outs), (ins), "fence\trw, rw", [(fence)]>, Fixed<0x0330000f>;

class AmoType<bits<5> funct5, bits<3> width> : RType<{funct5, 0, 0}, width, Amo>;
multiclass Atomics<string suffix, bits<3> width, list<ValueType> types> {
  defvar operations = (ops 1:$swap, 0:$add, 12:$and, 8:$or, 4:$xor);
  foreach i = !range(!size(operations)) in {
    defvar op = !getdagname(operations, i);
    def !toupper(op)
        : Instr<(outs GPR:$d), (ins GPR:$a, GPR:$b), "amo" # op # suffix # "\t$d, $b, ($a)",
                !foreach(type, types, (type (!cast<SDNode>("atomic_" # op) GPR:$a, GPR:$b)))>,
          AmoType<!getdagarg<int>(operations, i), width>;
  }
  def LR : Piece<(outs GPR:$d), (ins GPR:$a)>, UnaryType<8, 0, width, Amo>;
  def SC : Piece<(outs GPR:$d), (ins GPR:$a, GPR:$b)>, AmoType<3, width>;
  // The loop is one instruction, as a spill inside it could make it fail for ever.
  let Constraints = "@earlyclobber $d, @earlyclobber $failed" in
  def CMPXCHG : Instr<(outs GPR:$d, GPR:$failed), (ins GPR:$p, GPR:$old, GPR:$new),
                      "9990:\tlr" # suffix # "\t$d, ($p)\n\tbne\t$d, $old, 9991f\n\t"
                      "sc" # suffix # "\t$failed, $new, ($p)\n\tbnez\t$failed, 9990b\n9991:",
                      !foreach(type, types, (type (cmpxchg GPR:$p, GPR:$old, GPR:$new)))>,
      Steps<[(!cast<Instr>(NAME # "LR") $d, $p), (AnyBranch ne, $d, $old, own_end),
             (!cast<Instr>(NAME # "SC") $failed, $p, $new), (AnyBranch ne, $failed, X0, own_start)]>;
}
let Requires = [HasAmo, HasReservations] in {
  defm AMOW : Atomics<".w", 2, [i32]>;
  defm AMOD : Atomics<".d", 3, Long>;
}
