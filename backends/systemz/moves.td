// Constants, addresses, loads, stores, extensions and atomics. None of the moves writes CC.

def LGR : Unary<4, GR64, GR64>;

// ---- Constants ----

class Constant<int size, Operand reg, Immediate range, string printed = "$c">
    : Op<size, (outs reg:$dst), (ins range:$c), "$dst, "#printed, [(set reg:$dst, range:$c)]>;

def LGHI : Constant<4, GR64, simm16>;
def LGFI : Constant<6, GR64, simm32>;
def LLILF : Constant<6, GR64, uimm32>;
def LLIHF : Constant<6, GR64, high_word, "${c:h}">;
def IILF : Tied<6, GR64, (ins imm:$c), "${c:l}">;
def WIDE_CONSTANT : Expanded<12, (outs GR64:$dst), (ins imm:$c), [(set GR64:$dst, imm:$c)]>;
def : Pat<(i32 simm16:$c), (LGHI $c)>;
def : Pat<(i32 imm:$c), (LGFI $c)>;

// ---- Addresses ----

defm LA : WithLongForm<(outs GR64:$dst), (ins sum:$m), "$dst, $m", [(set GR64:$dst, sum:$m)]>;
def LARL : Op<6, (outs GR64:$dst), (ins symbol:$s), "$dst, $s",
              [(set GR64:$dst, symbol:$s), (set GR64:$dst, got_entry:$s),
               (set GR64:$dst, thread_got_entry:$s)]>;
def LARL_offset : Op<6, (outs GR64:$dst), (ins symbol:$s, even32:$c), "$dst, $s+$c",
                     [(add symbol:$s, even32:$c)]>;
// The stack pointer as the function found it. The operand only brings it to the frame hooks.
def CALLER_FRAME : Expanded<6, (outs GR64:$dst), (ins sum:$m)>;

// ---- Loads ----

class Load<AddressMode mode, list<dag> patterns>
    : Op<6, (outs GR64:$dst), (ins mode:$m), "$dst, $m", patterns>;

// A load of an i32 fills its whole register, so that extending it with zeros is free.
multiclass ZeroExtending<AddressMode mode, SDNode narrow, SDNode as_i32 = narrow> {
  def "" : Load<mode, [(narrow mode:$m), (zext (i32 (as_i32 mode:$m)))]>;
  def : Pat<(i32 (as_i32 mode:$m)), (!cast<Instr>(NAME) $m)>;
}
multiclass SignExtending<AddressMode mode, PatFrag read> {
  def "" : Load<mode, [(sext (i32 (read mode:$m)))]>;
  def : Pat<(i32 (read mode:$m)), (!cast<Instr>(NAME) $m)>;
}

// Where both fit, the relative form is tried first.
defm LLGHRL : ZeroExtending<relative2, zextloadi16>;
defm LLGFRL : ZeroExtending<relative4, zextloadi32, load>;
defm LGHRL : SignExtending<relative2, sextloadi16>;
def LGFRL : Load<relative4, [(sext (i32 (load relative4:$m)))]>;
def LGRL : Load<relative8, [(load relative8:$m)]>;

defm LLGC : ZeroExtending<bdx20, zextloadi8>;
defm LLGH : ZeroExtending<bdx20, zextloadi16>;
defm LLGF : ZeroExtending<bdx20, zextloadi32, load>;
defm LGB : SignExtending<bdx20, sextloadi8>;
defm LGH : SignExtending<bdx20, sextloadi16>;
def LG : Load<bdx20, [(load bdx20:$m)]>;

def LRV : Op<6, (outs GR32:$dst), (ins bdx20:$m), "$dst, $m", [(bswap (load bdx20:$m))]>;
def LRVG : Load<bdx20, [(bswap (load bdx20:$m))]>;

// ---- Stores ----

class Store<Operand value, AddressMode mode, list<dag> patterns>
    : Op<6, (outs), (ins value:$v, mode:$m), "$v, $m", patterns>;

def STHRL : Store<GR32, relative2, [(truncstorei16 GR32:$v, relative2:$m)]>;
def STRL : Store<GR32, relative4, [(store GR32:$v, relative4:$m)]>;
def STGRL : Store<GR64, relative8, [(store GR64:$v, relative8:$m)]>;

multiclass NarrowStore<SDNode from_i64, SDNode from_i32 = from_i64>
    : WithLongForm<(outs), (ins GR32:$v, bdx20:$m), "$v, $m",
                   [(from_i32 GR32:$v, bdx20:$m), (from_i64 GR64:$v, bdx20:$m)]>;
defm STC : NarrowStore<truncstorei8>;
defm STH : NarrowStore<truncstorei16>;
defm ST : NarrowStore<truncstorei32, store>;
def STG : Store<GR64, bdx20, [(store GR64:$v, bdx20:$m)]>;
def STRV : Store<GR32, bdx20, [(store (bswap GR32:$v), bdx20:$m)]>;
def STRVG : Store<GR64, bdx20, [(store (bswap GR64:$v), bdx20:$m)]>;

defm MVI : WithLongForm<(outs), (ins imm:$c, bd20:$m), "$m, ${c:b}",
                        [(truncstorei8 (i32 imm:$c), bd20:$m)]>;
class StoreConstant<dag pattern> : Op<6, (outs), (ins simm16:$c, bd12:$m), "$m, $c", [pattern]>;
def MVHHI : StoreConstant<(truncstorei16 (i32 simm16:$c), bd12:$m)>;
def MVHI : StoreConstant<(store (i32 simm16:$c), bd12:$m)>;
def MVGHI : StoreConstant<(store (i64 simm16:$c), bd12:$m)>;

let HasSideEffects = 1, ReadsMemory = 0, WritesMemory = 0 in
foreach name = ["prefetch_read", "prefetch_write"] in def name : TargetNode<[], [i64]>;
def PFD_read : Op<6, (outs), (ins bdx20:$m), "1, $m", [(prefetch_read bdx20:$m)]>;
def PFD_write : Op<6, (outs), (ins bdx20:$m), "2, $m", [(prefetch_write bdx20:$m)]>;

def length : Immediate<1, 256>;
def MVC : Op<6, (outs), (ins block12:$to, block12:$from, length:$n),
             "$to($n,${to:r}), $from(${from:r})",
             [(block_copy block12:$to, block12:$from, length:$n)]>;
let Defs = [CC] in
def XC : Op<6, (outs), (ins block12:$to, length:$n), "$to($n,${to:r}), $to(${to:r})",
            [(block_clear block12:$to, length:$n)]>;

def : Moves<[GR64, ADDR64, GRTail], LGR, LG, STG>;

multiclass PairMoves<RegisterClass pairs> {
  def COPY_#NAME : Expanded<8, (outs pairs:$dst), (ins pairs:$a)>;
  def LOAD_#NAME : Expanded<12, (outs pairs:$dst), (ins bdx20:$m)>;
  def STORE_#NAME : Expanded<12, (outs), (ins pairs:$v, bdx20:$m)>;
  def : Moves<[pairs], !cast<Instr>("COPY_"#NAME), !cast<Instr>("LOAD_"#NAME),
              !cast<Instr>("STORE_"#NAME)>;
}
defm GR_PAIR : PairMoves<GR128>;

// Testing the two bits that hold the code gives that code again.
let Uses = [CC] in def IPM : Op<4, (outs GR64:$dst), (ins), "$dst">;
let Defs = [CC] in def TMLH_restore : Op<4, (outs), (ins GR64:$a), "$a, 0x3000">;
def : FlagsCopy<CC, IPM, TMLH_restore>;

// ---- Extensions ----

def LLGCR : Unary<4, GR64, GR64, [(and GR64:$a, 0xff), (zext (and GR32:$a, 0xff))]>;
def LLGHR : Unary<4, GR64, GR64, [(and GR64:$a, 0xffff), (zext (and GR32:$a, 0xffff))]>;
def LLGFR : Unary<4, GR64, GR64, [(and GR64:$a, 0xffffffff), (zext GR32:$a)]>;
def LGBR : Unary<4, GR64, GR64, [(sext_inreg GR64:$a, 8), (sext (sext_inreg GR32:$a, 8))]>;
def LGHR : Unary<4, GR64, GR64, [(sext_inreg GR64:$a, 16), (sext (sext_inreg GR32:$a, 16))]>;
def LGFR : Unary<4, GR64, GR64, [(sext_inreg GR64:$a, 32), (sext GR32:$a)]>;
let RegisterForm = LGFR in def LGF : Load<bdx20, [(sext (i32 (load bdx20:$m)))]>;
def : Pat<(and GR32:$a, 0xff), (LLGCR $a)>;
def : Pat<(and GR32:$a, 0xffff), (LLGHR $a)>;
def : Pat<(i32 (sext_inreg GR32:$a, 8)), (LGBR $a)>;
def : Pat<(i32 (sext_inreg GR32:$a, 16)), (LGHR $a)>;
def : Pat<(i64 (zext cleared32:$a)), (COPY $a)>;
def : Pat<(i64 (anyext GR32:$a)), (COPY $a)>;
def : Pat<(i32 (trunc GR64:$a)), (COPY $a)>;

// ---- Atomics ----

class FetchAndUpdate<Operand reg, SDNode op>
    : Op<6, (outs reg:$dst), (ins reg:$a, bd20:$m), "$dst, $a, $m", [(op bd20:$m, reg:$a)]>;
multiclass Interlocked<SDNode op> {
  def "" : FetchAndUpdate<GR32, op>;
  def G : FetchAndUpdate<GR64, op>;
}

let Defs = [CC] in {
  defm LAA : Interlocked<atomic_add>;
  defm LAN : Interlocked<atomic_and>;
  defm LAO : Interlocked<atomic_or>;
  defm LAX : Interlocked<atomic_xor>;
  defm CS : WithLongForm<(outs GR32:$dst), (ins GR32:$a, GR32:$new, bd20:$m), "$dst, $new, $m",
                         [(cmpxchg bd20:$m, GR32:$a, GR32:$new)], "$a = $dst">;
  def CSG : Tied<6, GR64, (ins GR64:$new, bd20:$m), "$new, $m",
                 [(cmpxchg bd20:$m, GR64:$a, GR64:$new)]>;
}
def BCR_serialize : Op<2, (outs), (ins), "14, %r0", [(fence)]>;

// ---- Thread-local storage ----

// The thread pointer's halves are in two access registers.
def EAR_high : Op<4, (outs GR64:$dst), (ins), "$dst, %a0">;
def EAR_low : Tied<4, GR64, (ins), "%a1">;

// No instruction has room for these offsets, so the linker puts each in a word of data.
def LGRL_literal : Op<6, (outs GR64:$dst), (ins symbol:$s),
                      "$dst, 9990f\n\t.pushsection\t.data.rel.ro,\"aw\",%progbits\n\t"
                      ".p2align\t3\n9990:\t.quad\t$s\n\t.popsection">;
def LARL_got : Op<6, (outs GR64:$dst), (ins), "$dst, _GLOBAL_OFFSET_TABLE_">;
def InR2 : FixedRegister<R2, [i64]>;
def InR12 : FixedRegister<R12, [i64]>;
let IsCall = 1, Defs = [R14] in
def BRASL_tls : Op<6, (outs InR2:$dst), (ins InR2:$entry, InR12:$got, symbol:$s),
                   "%r14, __tls_get_offset@PLT:tls_gdcall:$s">;
