// Constants, addresses, loads, stores, extensions and atomics. None of the moves writes CC.

def LGR : Unary<4, GR64, GR64>, Fields, RRE<0xb904, dst, a>;

// ---- Constants ----

class Constant<int size, Operand reg, Immediate range, string printed = "$c">
    : Op<size, (outs reg:$dst), (ins range:$c), "$dst, "#printed, [(set reg:$dst, range:$c)]>;

def LGHI : Constant<4, GR64, simm16>, Fields, RI<0xa79, dst, c{15-0}>;
def LGFI : Constant<6, GR64, simm32>, Fields, RIL<0xc01, dst, c{31-0}>;
def LLILF : Constant<6, GR64, uimm32>, Fields, RIL<0xc0f, dst, c{31-0}>;
def LLIHF : Constant<6, GR64, high_word, "${c:h}">, Fields, RILHalf<0xc0e, dst, c{63-32}>;
def IILF : Tied<6, GR64, (ins imm:$c), "${c:l}">, Fields, RILHalf<0xc09, dst, c{31-0}>;
def WIDE_CONSTANT : Expanded<12, (outs GR64:$dst), (ins imm:$c), [(set GR64:$dst, imm:$c)]>;
def : Pat<(i32 simm16:$c), (LGHI $c)>;
def : Pat<(i32 imm:$c), (LGFI $c)>;

// ---- Addresses ----

defm LA : WithLongForm<(outs GR64:$dst), (ins sum:$m), "$dst, $m", [(set GR64:$dst, sum:$m)],
                       opcodes = [0x41, 0xe371]>;
def LARL : Op<6, (outs GR64:$dst), (ins symbol:$s), "$dst, $s",
              [(set GR64:$dst, symbol:$s), (set GR64:$dst, got_entry:$s),
               (set GR64:$dst, thread_got_entry:$s)]>, Fields {
  bits<33> s;
  bits<48> Inst = {0b11000000, dst{3-0}, 0b0000, s{32-1}};
  let Fixups = !foreach(fixup, ToSymbol, (fixup $s));
}
def LARL_offset : Op<6, (outs GR64:$dst), (ins symbol:$s, even32:$c), "$dst, $s+$c",
                     [(add symbol:$s, even32:$c)]> {
  let EncodedAs = [(LarlWithOffset $dst, $s, $c)];
}
// The stack pointer as the function found it. The operand only brings it to the frame hooks.
def CALLER_FRAME : Expanded<6, (outs GR64:$dst), (ins sum:$m)>;

// ---- Loads ----

class Load<AddressMode mode, list<dag> patterns>
    : Op<6, (outs GR64:$dst), (ins mode:$m), "$dst, $m", patterns>;

multiclass EncodedLoad<AddressMode mode, list<dag> patterns, int opcode> {
  if !eq(mode, bdx20) then
    def "" : Load<mode, patterns>, Fields, RXY<opcode, dst>;
  else
    def "" : Load<mode, patterns>, Fields, RILAddress<opcode, dst>;
}

// A load of an i32 fills its whole register, so that extending it with zeros is free.
multiclass ZeroExtending<AddressMode mode, SDNode narrow, SDNode as_i32 = narrow, int opcode = 0> {
  defm "" : EncodedLoad<mode, [(narrow mode:$m), (zext (i32 (as_i32 mode:$m)))], opcode>;
  def : Pat<(i32 (as_i32 mode:$m)), (!cast<Instr>(NAME) $m)>;
}
multiclass SignExtending<AddressMode mode, PatFrag read, int opcode = 0> {
  defm "" : EncodedLoad<mode, [(sext (i32 (read mode:$m)))], opcode>;
  def : Pat<(i32 (read mode:$m)), (!cast<Instr>(NAME) $m)>;
}

// Where both fit, the relative form is tried first.
defm LLGHRL : ZeroExtending<relative2, zextloadi16, opcode = 0xc46>;
defm LLGFRL : ZeroExtending<relative4, zextloadi32, load, 0xc4e>;
defm LGHRL : SignExtending<relative2, sextloadi16, 0xc44>;
def LGFRL : Load<relative4, [(sext (i32 (load relative4:$m)))]>, Fields, RILAddress<0xc4c, dst>;
def LGRL : Load<relative8, [(load relative8:$m)]>, Fields, RILAddress<0xc48, dst>;

defm LLGC : ZeroExtending<bdx20, zextloadi8, opcode = 0xe390>;
defm LLGH : ZeroExtending<bdx20, zextloadi16, opcode = 0xe391>;
defm LLGF : ZeroExtending<bdx20, zextloadi32, load, 0xe316>;
defm LGB : SignExtending<bdx20, sextloadi8, 0xe377>;
defm LGH : SignExtending<bdx20, sextloadi16, 0xe315>;
def LG : Load<bdx20, [(load bdx20:$m)]>, Fields, RXY<0xe304, dst>;

def LRV : Op<6, (outs GR32:$dst), (ins bdx20:$m), "$dst, $m", [(bswap (load bdx20:$m))]>,
    Fields, RXY<0xe31e, dst>;
def LRVG : Load<bdx20, [(bswap (load bdx20:$m))]>, Fields, RXY<0xe30f, dst>;

// ---- Stores ----

class Store<Operand value, AddressMode mode, list<dag> patterns>
    : Op<6, (outs), (ins value:$v, mode:$m), "$v, $m", patterns>;

def STHRL : Store<GR32, relative2, [(truncstorei16 GR32:$v, relative2:$m)]>,
    Fields, RILAddress<0xc47, v>;
def STRL : Store<GR32, relative4, [(store GR32:$v, relative4:$m)]>, Fields, RILAddress<0xc4f, v>;
def STGRL : Store<GR64, relative8, [(store GR64:$v, relative8:$m)]>, Fields, RILAddress<0xc4b, v>;

multiclass NarrowStore<SDNode from_i64, SDNode from_i32 = from_i64, list<int> opcodes = NoOpcodes>
    : WithLongForm<(outs), (ins GR32:$v, bdx20:$m), "$v, $m",
                   [(from_i32 GR32:$v, bdx20:$m), (from_i64 GR64:$v, bdx20:$m)], "", "", opcodes>;
defm STC : NarrowStore<truncstorei8, opcodes = [0x42, 0xe372]>;
defm STH : NarrowStore<truncstorei16, opcodes = [0x40, 0xe370]>;
defm ST : NarrowStore<truncstorei32, store, [0x50, 0xe350]>;
def STG : Store<GR64, bdx20, [(store GR64:$v, bdx20:$m)]>, Fields, RXY<0xe324, v>;
def STRV : Store<GR32, bdx20, [(store (bswap GR32:$v), bdx20:$m)]>, Fields, RXY<0xe33e, v>;
def STRVG : Store<GR64, bdx20, [(store (bswap GR64:$v), bdx20:$m)]>, Fields, RXY<0xe32f, v>;

defm MVI : WithLongForm<(outs), (ins imm:$c, bd20:$m), "$m, ${c:b}",
                        [(truncstorei8 (i32 imm:$c), bd20:$m)], opcodes = [0x92, 0xeb52]>;
class StoreConstant<dag pattern> : Op<6, (outs), (ins simm16:$c, bd12:$m), "$m, $c", [pattern]>;
def MVHHI : StoreConstant<(truncstorei16 (i32 simm16:$c), bd12:$m)>, Fields, SIL<0xe544, c{15-0}>;
def MVHI : StoreConstant<(store (i32 simm16:$c), bd12:$m)>, Fields, SIL<0xe54c, c{15-0}>;
def MVGHI : StoreConstant<(store (i64 simm16:$c), bd12:$m)>, Fields, SIL<0xe548, c{15-0}>;

// An instruction on two blocks holds their length less one. These two are only its bytes.
class OnBlocks<bits<8> opcode> : Instr<(outs), (ins block12:$to, block12:$m, uimm8:$n), "">,
                                 Fields, AddressFields {
  bits<4> to_base;
  bits<12> to_offset;
  bits<48> Inst = {opcode, n, to_base, to_offset, m_base, m_offset{11-0}};
}
def MVC_bytes : OnBlocks<0xd2>;
def XC_bytes : OnBlocks<0xd7>;

let HasSideEffects = 1, ReadsMemory = 0, WritesMemory = 0 in
foreach name = ["prefetch_read", "prefetch_write"] in def name : TargetNode<[], [i64]>;
def PFD_read : Op<6, (outs), (ins bdx20:$m), "1, $m", [(prefetch_read bdx20:$m)]>,
    RXY<0xe336, 1>;
def PFD_write : Op<6, (outs), (ins bdx20:$m), "2, $m", [(prefetch_write bdx20:$m)]>,
    RXY<0xe336, 2>;

def length : Immediate<1, 256>;
let EncodedAs = [(MVC_bytes $to, $from, (WithOffset<-1> $n))] in
def MVC : Op<6, (outs), (ins block12:$to, block12:$from, length:$n),
             "$to($n,${to:r}), $from(${from:r})",
             [(block_copy block12:$to, block12:$from, length:$n)]>;
let Defs = [CC], EncodedAs = [(XC_bytes $to, $to, (WithOffset<-1> $n))] in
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

// ---- Extensions ----

def LLGCR : Unary<4, GR64, GR64, [(and GR64:$a, 0xff), (zext (and GR32:$a, 0xff))]>,
    Fields, RRE<0xb984, dst, a>;
def LLGHR : Unary<4, GR64, GR64, [(and GR64:$a, 0xffff), (zext (and GR32:$a, 0xffff))]>,
    Fields, RRE<0xb985, dst, a>;
def LLGFR : Unary<4, GR64, GR64, [(and GR64:$a, 0xffffffff), (zext GR32:$a)]>,
    Fields, RRE<0xb916, dst, a>;
def LGBR : Unary<4, GR64, GR64, [(sext_inreg GR64:$a, 8), (sext (sext_inreg GR32:$a, 8))]>,
    Fields, RRE<0xb906, dst, a>;
def LGHR : Unary<4, GR64, GR64, [(sext_inreg GR64:$a, 16), (sext (sext_inreg GR32:$a, 16))]>,
    Fields, RRE<0xb907, dst, a>;
def LGFR : Unary<4, GR64, GR64, [(sext_inreg GR64:$a, 32), (sext GR32:$a)]>,
    Fields, RRE<0xb914, dst, a>;
let RegisterForm = LGFR in def LGF : Load<bdx20, [(sext (i32 (load bdx20:$m)))]>,
    Fields, RXY<0xe314, dst>;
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
multiclass Interlocked<SDNode op, list<int> opcodes = NoOpcodes> {
  def "" : FetchAndUpdate<GR32, op>, Fields, RSY<opcodes[0], dst, a{3-0}>;
  def G : FetchAndUpdate<GR64, op>, Fields, RSY<opcodes[1], dst, a{3-0}>;
}

let Defs = [CC] in {
  defm LAA : Interlocked<atomic_add, [0xebf8, 0xebe8]>;
  defm LAN : Interlocked<atomic_and, [0xebf4, 0xebe4]>;
  defm LAO : Interlocked<atomic_or, [0xebf6, 0xebe6]>;
  defm LAX : Interlocked<atomic_xor, [0xebf7, 0xebe7]>;
  defm CS : WithLongForm<(outs GR32:$dst), (ins GR32:$a, GR32:$new, bd20:$m), "$dst, $new, $m",
                         [(cmpxchg bd20:$m, GR32:$a, GR32:$new)], "$a = $dst",
                         opcodes = [0xba, 0xeb14]>;
  def CSG : Tied<6, GR64, (ins GR64:$new, bd20:$m), "$new, $m",
                 [(cmpxchg bd20:$m, GR64:$a, GR64:$new)]>, Fields, RSY<0xeb30, dst, new{3-0}>;
}
def BCR_serialize : Op<2, (outs), (ins), "14, %r0", [(fence)]>, RR<0x07, 14, 0>;

// ---- Thread-local storage ----

// The thread pointer's halves are in two access registers.
def EAR_high : Op<4, (outs GR64:$dst), (ins), "$dst, %a0">, Fields, RRE<0xb24f, dst, 0>;
def EAR_low : Tied<4, GR64, (ins), "%a1">, Fields, RRE<0xb24f, dst, 1>;

// No instruction has room for these offsets, so the linker puts each in a word of data. These three
// name more than their operands, so they have no encodings.
def LGRL_literal : Op<6, (outs GR64:$dst), (ins symbol:$s),
                      "$dst, 9990f\n\t.pushsection\t.data.rel.ro,\"aw\",%progbits\n\t"
                      ".p2align\t3\n9990:\t.quad\t$s\n\t.popsection">;
def LARL_got : Op<6, (outs GR64:$dst), (ins), "$dst, _GLOBAL_OFFSET_TABLE_">;
def InR2 : FixedRegister<R2, [i64]>;
def InR12 : FixedRegister<R12, [i64]>;
let IsCall = 1, Defs = [R14] in
def BRASL_tls : Op<6, (outs InR2:$dst), (ins InR2:$entry, InR12:$got, symbol:$s),
                   "%r14, __tls_get_offset@PLT:tls_gdcall:$s">;
