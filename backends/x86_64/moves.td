// Constants, loads, stores, extensions and atomics.

def MOV64rr : Instr<(outs GR64:$dst), (ins GR64:$src), "movq\t$src, $dst">,
      Encoded<(ModRm !or(Size64, 0x89), $src, $dst)>;

def MOV32ri : Instr<(outs GR32:$dst), (ins imm:$c), "movl\t$$$c, $dst", [(set GR32:$dst, imm:$c)]>,
      Encoded<(InOpcodeImm 0xb8, $dst, $c)>;
def MOV64ri32 : Instr<(outs GR64:$dst), (ins simm32:$c), "movq\t$$$c, $dst">,
      Encoded<(ModRmImm !or(Size64, 0xc7), 0, $c, $dst)>;
def MOV64ri : Instr<(outs GR64:$dst), (ins imm:$c), "movabsq\t$$$c, $dst",
                    [(set GR64:$dst, imm:$c)]>, Encoded<(InOpcodeImm !or(Size64, 0xb8), $dst, $c)>;
def negative32 : Immediate<-2147483648, -1>;
def : Pat<(i64 uimm32:$c), (MOV32ri $c)>;
def : Pat<(i64 negative32:$c), (MOV64ri32 $c)>;
// Shorter than a move, but it writes the flags, so it replaces one only after allocation.
let Defs = [EFLAGS] in def ZERO32 : Instr<(outs GR32:$dst), (ins), "xorl\t$dst, $dst">,
      Encoded<(ModRm 0x31, $dst, $dst)>;

def LEA32 : Instr<(outs GR32:$dst), (ins lea:$m), "leal\t$m, $dst", [(set GR32:$dst, lea:$m)]>,
      Encoded<(ModRm 0x8d, $dst, $m)>;
def LEA64 : Instr<(outs GR64:$dst), (ins lea:$m), "leaq\t$m, $dst", [(set GR64:$dst, lea:$m)]>,
      Encoded<(ModRm !or(Size64, 0x8d), $dst, $m)>;

// ---- Loads and stores ----

class Load<string mnemonic, Operand reg, dag tree>
    : Instr<(outs reg:$dst), (ins addr:$m), mnemonic#"\t$m, $dst", [(set reg:$dst, tree)]>,
          Listed<mnemonic, (ModRm $dst, $m)>;

def MOVZX8rm : Load<"movzbl", GR32, (zextloadi8 addr:$m)>;
def MOVZX16rm : Load<"movzwl", GR32, (zextloadi16 addr:$m)>;
def MOV32rm : Load<"movl", GR32, (load addr:$m)>;
def MOV64rm : Load<"movq", GR64, (load addr:$m)>;
def : Pat<(i64 (zextloadi8 addr:$m)), (MOVZX8rm $m)>;
def : Pat<(i64 (zextloadi16 addr:$m)), (MOVZX16rm $m)>;
def : Pat<(i64 (zextloadi32 addr:$m)), (MOV32rm $m)>;

multiclass Store<Width w, ValueType type> {
  def mr : Instr<(outs), (ins w.Reg:$v, addr:$m), "mov"#w.Suffix#"\t$v, $m",
                 [(w.Store w.Reg:$v, addr:$m)]>, Encoded<(ModRm !or(w.Code, 0x88), $v, $m)>;
  def mi : Instr<(outs), (ins w.Imm:$v, addr:$m), "mov"#w.Suffix#"\t$$$v, $m",
                 [(w.Store (type w.Imm:$v), addr:$m)]>,
        Encoded<(ModRmImm !or(w.Code, 0xc6), 0, $v, $m)>;
}
defm MOV8 : Store<Byte, i32>;
defm MOV16 : Store<Word, i32>;
defm MOV32 : Store<Long, i32>;
defm MOV64 : Store<Quad, i64>;
def : Pat<(truncstorei8 GR64:$v, addr:$m), (MOV8mr $v, $m)>;
def : Pat<(truncstorei16 GR64:$v, addr:$m), (MOV16mr $v, $m)>;
def : Pat<(truncstorei32 GR64:$v, addr:$m), (MOV32mr $v, $m)>;

def : Moves<[GR64, GRTail, GRLegacy], MOV64rr, MOV64rm, MOV64mr>;

let Uses = [EFLAGS], Defs = [RED_ZONE] in
def SAVE_FLAGS : Instr<(outs GR64:$dst), (ins), "">,
    Lines<[Line<"pushfq", (Bytes 0x9c)>, Line<"popq\t$dst", (InOpcode 0x58, $dst)>]>;
let Defs = [EFLAGS, RED_ZONE] in
def RESTORE_FLAGS : Instr<(outs), (ins GR64:$src), "">,
    Lines<[Line<"pushq\t$src", (InOpcode 0x50, $src)>, Line<"popfq", (Bytes 0x9d)>]>;
def : FlagsCopy<EFLAGS, SAVE_FLAGS, RESTORE_FLAGS>;

// ---- Extensions ----

class Extend<string mnemonic, Operand to, Operand from, list<dag> patterns = []>
    : Instr<(outs to:$dst), (ins from:$a), mnemonic#"\t$a, $dst", patterns>,
          Listed<mnemonic, (ModRm $dst, $a)>;

def MOVZX8rr : Extend<"movzbl", GR32, GR8, [(and GR32:$a, 0xff)]>;
def MOVZX16rr : Extend<"movzwl", GR32, GR16, [(and GR32:$a, 0xffff)]>;
def MOVZX32rr : Instr<(outs GR32:$dst), (ins GR32:$a), "movl\t$a, $dst">, Encoded<(ModRm 0x89, $a, $dst)>;
def : Pat<(and GR64:$a, 0xff), (MOVZX8rr $a)>;
def : Pat<(and GR64:$a, 0xffff), (MOVZX16rr $a)>;
def : Pat<(and GR64:$a, 0xffffffff), (MOVZX32rr $a)>;
def : Pat<(i64 (zext GR32:$a)), (MOVZX32rr $a)>;
def : Pat<(i64 (zext cleared32:$a)), (COPY $a)>;
def : Pat<(i64 (anyext GR32:$a)), (COPY $a)>;
def : Pat<(i32 (trunc GR64:$a)), (COPY $a)>;

multiclass SignExtend<Width w, int width, PatFrag read> {
  def _32rr : Extend<"movs"#w.Suffix#"l", GR32, w.Reg, [(sext_inreg GR32:$a, width)]>;
  def _64rr : Extend<"movs"#w.Suffix#"q", GR64, w.Reg,
                     [(sext_inreg GR64:$a, width), (sext (sext_inreg GR32:$a, width))]>;
  def _32rm : Load<"movs"#w.Suffix#"l", GR32, (read addr:$m)>;
  def _64rm : Load<"movs"#w.Suffix#"q", GR64, (sext (i32 (read addr:$m)))>;
}
defm MOVSX8 : SignExtend<Byte, 8, sextloadi8>;
defm MOVSX16 : SignExtend<Word, 16, sextloadi16>;
def MOVSX32rr : Extend<"movslq", GR64, GR32, [(sext GR32:$a), (sext_inreg GR64:$a, 32)]>;
let RegisterForm = MOVSX32rr in def MOVSX32rm : Load<"movslq", GR64, (sext (i32 (load addr:$m)))>;

// ---- Atomics ----

multiclass Atomics<Width w, Operand accumulator, SDNode swap, SDNode fetch_add, SDNode exchange> {
  def XCHG#NAME : TwoAddress<w.Reg, (ins addr:$m), "xchg"#w.Suffix#"\t$dst, $m",
                             [(swap addr:$m, w.Reg:$a)]>,
        Encoded<(ModRm !or(w.Code, 0x86), $dst, $m)>;
  let Defs = [EFLAGS] in {
    def XADD#NAME : TwoAddress<w.Reg, (ins addr:$m), "lock xadd"#w.Suffix#"\t$dst, $m",
                               [(fetch_add addr:$m, w.Reg:$a)]>,
          Encoded<(ModRm !or(w.Code, Lock, 0x0fc0), $dst, $m)>;
    def CMPXCHG#NAME : Instr<(outs accumulator:$old), (ins addr:$m, accumulator:$a, w.Reg:$new),
                             "lock cmpxchg"#w.Suffix#"\t$new, $m",
                             [(exchange addr:$m, accumulator:$a, w.Reg:$new)]>,
          Encoded<(ModRm !or(w.Code, Lock, 0x0fb0), $new, $m)>;
  }
}
defm _8 : Atomics<Byte, A32, atomic_swap_i8, atomic_add_i8, cmpxchg_i8>;
defm _16 : Atomics<Word, A32, atomic_swap_i16, atomic_add_i16, cmpxchg_i16>;
defm _32 : Atomics<Long, A32, atomic_swap, atomic_add, cmpxchg>;
defm _64 : Atomics<Quad, A64, atomic_swap, atomic_add, cmpxchg>;

multiclass Locked<Width w, ValueType type, string node_suffix = ""> {
  foreach op = ["add", "and", "or", "xor"] in let Defs = [EFLAGS] in {
    defvar apply = !cast<SDNode>("apply_"#op#node_suffix);
    defvar mnemonic = "lock "#op#w.Suffix;
    defvar digit = CodeOf<op>.Code;
    def LOCK_#op#NAME#"r" : Instr<(outs), (ins w.Reg:$v, addr:$m), mnemonic#"\t$v, $m",
                                [(apply w.Reg:$v, addr:$m)]>,
          Encoded<(ModRm !or(w.Code, Lock, !shl(digit, 3)), $v, $m)>;
    def LOCK_#op#NAME#"i" : Instr<(outs), (ins w.Imm:$v, addr:$m), mnemonic#"\t$$$v, $m",
                                [(apply (type w.Imm:$v), addr:$m)]>,
          Encoded<(ModRmImm !or(w.Code, Lock, 0x80), digit, $v, $m)>;
  }
}
defm _8 : Locked<Byte, i32, "_i8">;
defm _16 : Locked<Word, i32, "_i16">;
defm _32 : Locked<Long, i32>;
defm _64 : Locked<Quad, i64>;

// Subtracting a number sets the flags as comparing the old value with it would: a count of
// references needs no register.
multiclass LockedCounts<Width w, ValueType type> {
  foreach amount = [1, -1] in let Defs = [EFLAGS] in
  def LOCK_#!if(!eq(amount, 1), "DOWN", "UP")#NAME
      : Instr<(outs), (ins addr:$m), "lock sub"#w.Suffix#"\t$$"#amount#", $m",
              [(cmp (type (atomic_add addr:$m, !sub(0, amount))), amount)]>,
            Encoded<(ModRmImm !or(w.Code, Lock, 0x80), op_sub.Code, amount, $m)>;
}
defm _32 : LockedCounts<Long, i32>;
defm _64 : LockedCounts<Quad, i64>;

def MFENCE : Instr<(outs), (ins), "mfence", [(fence)]>, Encoded<(Bytes 0x0faef0)>;

// ---- Prefetches ----

// Its second operand is a locality, or 4 for a write.
let HasSideEffects = 1, ReadsMemory = 0, WritesMemory = 0 in
def prefetch_node : TargetNode<[], [i64, i32]>;
class Prefetch<int kind, int opcode, int digit>
    : Instr<(outs), (ins addr:$m), !tolower(NAME)#"\t$m", [(prefetch_node addr:$m, kind)]>,
      Encoded<(ModRm opcode, digit, $m)>;
def PREFETCHNTA : Prefetch<0, 0x0f18, 0>;
def PREFETCHT2 : Prefetch<1, 0x0f18, 3>;
def PREFETCHT1 : Prefetch<2, 0x0f18, 2>;
def PREFETCHT0 : Prefetch<3, 0x0f18, 1>;
def PREFETCHW : Prefetch<4, 0x0f0d, 1>;

// ---- Thread-local storage ----

class FromThread<int offset>
    : Encoded<(ModRm !or(InFs, Size64, 0x8b), $dst, (address_at ?, offset))>;
def THREAD_POINTER : Instr<(outs GR64:$dst), (ins), "movq\t%fs:0, $dst">, FromThread<0>;
def STACK_GUARD : Instr<(outs GR64:$dst), (ins), "movq\t%fs:40, $dst">, FromThread<40>;
def TLS_OFFSET : Instr<(outs GR64:$dst), (ins tpoff:$s), "movq\t$$$s, $dst",
                       [(set GR64:$dst, tpoff:$s)]>,
      Encoded<(ModRmImm !or(Size64, 0xc7), 0, $s, $dst)>;
let IsCall = 1 in {
  // The peephole gives each of these its callee, and so makes it one of the next two.
  def TLS_ADDRESS_BY_GOT : Instr<(outs A64:$dst), (ins tlsgd:$s), "">;
  def TLS_ADDRESS : Instr<(outs A64:$dst), (ins tlsgd:$s), "">;
  // The linker knows these sequences by their exact bytes, and may replace them.
  class TlsCall<Line padding, Line call>
      : Instr<(outs A64:$dst), (ins tlsgd:$s, symbol:$f), "">,
        Lines<[Line<".byte\t0x66", (Bytes 0x66)>,
               Line<"leaq\t$s(%rip), %rdi", (ModRm !or(Size64, 0x8d), RDI, (address_at ?, $s))>,
               padding, call]>;
  def TLS_CALL_BY_GOT : TlsCall<Line<".byte\t0x66, 0x48", (Bytes 0x6648)>,
                                Line<"callq\t*$f(%rip)", (ModRm 0xff, 2, (address_at ?, $f))>>;
  def TLS_CALL : TlsCall<Line<".byte\t0x66, 0x66, 0x48", (Bytes 0x666648)>,
                         Line<"callq\t$f@PLT", (Call $f)>>;
}
