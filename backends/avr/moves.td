// Constants, copies, loads and stores.
//
// A 16-bit device register latches its other byte. So a word is read low byte first and written
// high byte first, and any form that cannot do so takes only plain accesses.

def MOV : Op<(outs Byte:$d), (ins Byte:$s), "mov\t$d, $s">, As<[(op_mov $d, $s)]>;
def MOVW : Op<(outs Pair:$d), (ins Pair:$s), "movw\t$d, $s">, As<[(op_movw $d, $s)]>;
def LDI : Op<(outs UpperByte:$d), (ins imm:$k), "ldi\t$d, $k">, As<[(op_ldi $d, $k)]>;
def LDIs : Op<(outs UpperByte:$d), (ins symbol:$k), "ldi\t$d, $k">, As<[(op_ldi $d, $k)]>;

def SET8 : Late<(outs Byte:$d), (ins imm:$k), [(set Byte:$d, imm:$k)]>;
def SET16 : Late<(outs Pair:$d), (ins imm:$k), [(set Pair:$d, imm:$k)]>;
def SET16s : Late<(outs Pair:$d), (ins symbol:$k), [(set Pair:$d, symbol:$k)]>;
def : Pat<(i16 code_address:$k), (SET16s $k)>;
def FRAME : Late<(outs Pair:$d), (ins in_frame:$a), [(set Pair:$d, in_frame:$a)]> {
  let Defs = [SREG];
}

// One half is copied, and the other is then set in place.
let Constraints = "$s = $d" in {
  def SETLOW : Late<(outs Pair:$d), (ins Pair:$s, imm:$k)>;
  def SETHIGH : Late<(outs Pair:$d), (ins Pair:$s, imm:$k)>;
}
def : Pat<(i16 (pair (i8 imm:$k), Byte:$s)), (SETLOW (REG_SEQUENCE Pair, $s, hi), $k)>;
def : Pat<(i16 (pair Byte:$s, (i8 imm:$k))), (SETHIGH (REG_SEQUENCE Pair, $s, lo), $k)>;
def : Pat<(i16 (zext Byte:$s)), (SETHIGH (REG_SEQUENCE Pair, $s, lo), 0)>;
def : Pat<(i16 (anyext Byte:$s)), (REG_SEQUENCE Pair, $s, lo)>;

// ---- Ports and memory ----

def IN : Op<(outs Byte:$d), (ins imm:$a), "in\t$d, ${a:i}", [(set Byte:$d, (load (i16 port:$a)))]>,
    As<[(op_in $d, (to_port $a))]>;
def OUT : Op<(outs), (ins Byte:$s, imm:$a), "out\t${a:i}, $s", [(store Byte:$s, (i16 port:$a))]>,
    As<[(op_out $s, (to_port $a))]>;
def : Pat<(i8 (load (i16 0x5f))), (IN 0x5f)>;
def LDS : Op<(outs Byte:$d), (ins absolute:$a), "lds\t$d, $a", [(load absolute:$a)], 2>,
    As<[(op_lds $d, $a)]>;
// A pattern for plain stores is tried first, so an absolute address needs one too.
def nvstore : SDNode<"store"> { let IsPlain = 1; }
def STS : Op<(outs), (ins Byte:$s, absolute:$a), "sts\t$a, $s",
             !foreach(kind, [nvstore, store], (kind Byte:$s, absolute:$a)), 2>,
    As<[(op_sts $s, $a)]>;
def LDD : Op<(outs Byte:$d), (ins indexed:$a), "ldd\t$d, $a", [(load indexed:$a)]>,
    As<[(op_ldd $d, $a)]>;
def STD : Op<(outs), (ins Byte:$s, indexed:$a), "std\t$a, $s", [(nvstore Byte:$s, indexed:$a)]>,
    As<[(op_std $s, $a)]>;

def next : WithOffset<1>;

// From the instructions that move a byte: those that move a word, and those that store zero.
class WordLoad<Instr read, Operand word, list<dag> patterns = [(load (i16 word:$a))]>
    : Steps<(outs Pair:$d), (ins word:$a),
      [(read (EXTRACT_SUBREG $d, lo), $a), (read (EXTRACT_SUBREG $d, hi), (next $a))], patterns>;
def PortWordLoad : WordLoad<IN, word_port>;
def AbsoluteWordLoad : WordLoad<LDS, absolute>;
def IndexedWordLoad : WordLoad<LDD, indexed, []>;
multiclass Stores<Instr write, Operand byte, Operand word, SDNode kind = store> {
  def WordStore : Steps<(outs), (ins Pair:$s, word:$a),
      [(write (EXTRACT_SUBREG $s, hi), (next $a)), (write (EXTRACT_SUBREG $s, lo), $a)],
      [(kind Pair:$s, (i16 word:$a))]>;
  def Clear : Steps<(outs), (ins byte:$a), [(write R1, $a)], [(kind (i8 0), (i16 byte:$a))]>;
  def WordClear : Steps<(outs), (ins word:$a), [(write R1, (next $a)), (write R1, $a)],
                        [(kind (i16 0), (i16 word:$a))]>;
}
defm Port : Stores<OUT, port, word_port>;
defm Absolute : Stores<STS, absolute, absolute>;
defm PlainAbsolute : Stores<STS, absolute, absolute, nvstore>;
defm Indexed : Stores<STD, indexed, indexed, nvstore>;
// The flags are a device register too, and any volatile pointer may lead there.
let Defs = [SREG] in {
  def OUTSREG : Op<(outs), (ins Byte:$s), "out\t__SREG__, $s", [(store Byte:$s, (i16 0x5f))]>,
      As<[(op_out $s, 0x3f)]>;
  def STDdevice : Op<(outs), (ins Byte:$s, indexed:$a), STD.Asm, [(store Byte:$s, indexed:$a)]>,
      As<[(op_std $s, $a)]>;
  defm Device : Stores<STD, indexed, indexed>;
}

// The result may replace the address. Where it does not, this becomes an IndexedWordLoad.
def WordLoadInPlace : Steps<(outs Pair:$d), (ins indexed:$a),
                            [(LDD R0, $a), (LDD (EXTRACT_SUBREG $d, hi), (next $a)),
                             (MOV (EXTRACT_SUBREG $d, lo), R0)],
                            [(load indexed:$a)]>;

def : Moves<[Byte, UpperByte, MiddleByte, LowerByte], MOV, LDD, STD>;
def : Moves<[Pair, UpperPair, MiddlePair, LowerPair, WordPair, Pointer, OnlyZ], MOVW,
            IndexedWordLoad, IndexedWordStore>;

def SBI : Op<(outs), (ins bit_port:$a, one_bit:$k), "sbi\t${a:i}, ${k:b}",
             [(store (or (i8 (load (i16 bit_port:$a))), one_bit:$k), bit_port:$a)]>,
    As<[(op_sbi (to_port $a), (trailing_zeros $k))]>;
def CBI : Op<(outs), (ins bit_port:$a, all_but_one_bit:$k), "cbi\t${a:i}, ${k:b}",
             [(store (and (i8 (load (i16 bit_port:$a))), all_but_one_bit:$k), bit_port:$a)]>,
    As<[(op_cbi_mask (to_port $a), (inverted $k))]>;

// ---- Accesses that move their pointer, and flash ----

class MovingLoad<RegisterClass reg, RegisterClass pointer, string asm, list<SDNode> kinds, int n>
    : Op<(outs reg:$d, pointer:$after), (ins pointer:$p), asm,
         !foreach(kind, kinds, (kind pointer:$p)), n> {
  let Constraints = "$p = $after";
}
class MovingStore<RegisterClass reg, string asm, SDNode kind, int n>
    : Op<(outs Pointer:$after), (ins reg:$s, Pointer:$p), asm, [(kind reg:$s, Pointer:$p)], n> {
  let Constraints = "$p = $after";
}
def flash_load : InSpace<load, Flash>;

def LDinc : MovingLoad<Byte, Pointer, "ld\t$d, ${p:p}+", [PostIncrement<load>], 1>,
    As<[(op_ld_inc $d, $p)]>;
def LDdec : MovingLoad<Byte, Pointer, "ld\t$d, -${p:p}", [PreDecrement<load>], 1>,
    As<[(op_ld_dec $d, $p)]>;
def STinc : MovingStore<Byte, "st\t${p:p}+, $s", PostIncrement<nvstore>, 1>,
    As<[(op_st_inc $s, $p)]>;
def STdec : MovingStore<Byte, "st\t-${p:p}, $s", PreDecrement<nvstore>, 1>,
    As<[(op_st_dec $s, $p)]>;
def LDWinc : MovingLoad<Pair, Pointer, "ld\t${d:lo}, ${p:p}+\n\tld\t${d:hi}, ${p:p}+",
                        [PostIncrement<load>], 2>,
    As<[(op_ld_inc (lo $d), $p), (op_ld_inc (hi $d), $p)]>;
def LDWdec : MovingLoad<Pair, Pointer, "ld\t${d:hi}, -${p:p}\n\tld\t${d:lo}, -${p:p}",
                        [PreDecrement<nvload>], 2>,
    As<[(op_ld_dec (hi $d), $p), (op_ld_dec (lo $d), $p)]>;
def STWinc : MovingStore<Pair, "st\t${p:p}+, ${s:lo}\n\tst\t${p:p}+, ${s:hi}",
                         PostIncrement<nvstore>, 2>,
    As<[(op_st_inc (lo $s), $p), (op_st_inc (hi $s), $p)]>;
def STWdec : MovingStore<Pair, "st\t-${p:p}, ${s:hi}\n\tst\t-${p:p}, ${s:lo}",
                         PreDecrement<nvstore>, 2>,
    As<[(op_st_dec (hi $s), $p), (op_st_dec (lo $s), $p)]>;

def LPM : Op<(outs Byte:$d), (ins OnlyZ:$p), "lpm\t$d, Z", [(flash_load OnlyZ:$p)]>,
    As<[(op_lpm $d)]>;
def LPMinc : MovingLoad<Byte, OnlyZ, "lpm\t$d, Z+", [PostIncrement<flash_load>], 1>,
    As<[(op_lpm_inc $d)]>;
def LPMW : MovingLoad<Pair, OnlyZ, "lpm\t${d:lo}, Z+\n\tlpm\t${d:hi}, Z+",
                      [flash_load, PostIncrement<flash_load>], 2>,
    As<[(op_lpm_inc (lo $d)), (op_lpm_inc (hi $d))]>;

// ---- Atomics, which run with interrupts off ----

class Part<string text, list<dag> steps> {
  string Text = text;
  list<dag> Steps = steps;
}
class Atomic<dag outputs, dag inputs, list<Part> parts, dag pattern, string ties = "">
    : Op<outputs, inputs, "in\tr0, __SREG__\n\tcli\n\t" #
         !interleave(!foreach(part, parts, part.Text), "\n\t") # "\n1:\tout\t__SREG__, r0",
         [pattern], !add(3, !mul(2, !size(parts)))>,
      As<[save_flags, (op_cli)] # !listflatten(!foreach(each, parts, each.Steps)) #
         [restore_flags]> {
  let Constraints = ties;
  let Defs = [R0];
}
// In `both`, LOW and HIGH stand for the instructions on the first byte and on the second.
class Using<Part both, string low, string high>
    : Part<!subst("LOW", low, !subst("HIGH", high, both.Text)),
           !foreach(i, !range(both.Steps), Step<!if(i, high, low), both.Steps[i]>.Dag)>;
multiclass Atomics<RegisterClass value, Part read, Part write, Part both> {
  def SWAP : Atomic<(outs value:$old), (ins OnlyZ:$p, value:$s), [read, write],
                    (atomic_swap OnlyZ:$p, value:$s), "@earlyclobber $old">;
  foreach op = [["add", "add", "adc"], ["and", "and", "and"], ["or", "or", "or"],
                ["xor", "eor", "eor"]] in
    def !toupper(op[0]) : Atomic<(outs value:$old, value:$s), (ins OnlyZ:$p, value:$t),
        [read, Using<both, op[1], op[2]>, write],
        (!cast<SDNode>("atomic_"#op[0]) OnlyZ:$p, value:$t),
        "@earlyclobber $old, @earlyclobber $s, $t = $s">;
  def CMPXCHG : Atomic<(outs value:$old), (ins OnlyZ:$p, value:$t, value:$s),
                       [read, Using<both, "cp", "cpc">,
                        Part<"brne\t1f", [(op_br ne, (WithOffset<-2> own_end))]>, write],
                       (cmpxchg OnlyZ:$p, value:$t, value:$s), "@earlyclobber $old">;
}
defvar z0 = (address_at $p, 0);
defvar z1 = (address_at $p, 1);
def read_word : Part<"ld\t${old:lo}, Z\n\tldd\t${old:hi}, Z+1",
                     [(op_ldd (lo $old), z0), (op_ldd (hi $old), z1)]>;
def write_word : Part<"std\tZ+1, ${s:hi}\n\tst\tZ, ${s:lo}",
                      [(op_std (hi $s), z1), (op_std (lo $s), z0)]>;
defm Atomic8 : Atomics<Byte, Part<"ld\t$old, Z", [(op_ldd $old, z0)]>,
                       Part<"st\tZ, $s", [(op_std $s, z0)]>,
                       Part<"LOW\t$t, $old", [(ops $t, $old)]>>;
defm Atomic16 : Atomics<Pair, read_word, write_word,
                        Part<"LOW\t${t:lo}, ${old:lo}\n\tHIGH\t${t:hi}, ${old:hi}",
                             [(ops (lo $t), (lo $old)), (ops (hi $t), (hi $old))]>>;

let HasSideEffects = 1, IsBarrier = 1 in {
  def load_whole : TargetNode<[i16], [i16]> { let WritesMemory = 0; }
  def store_whole : TargetNode<[], [i16, i16]>;
}
def : Meaning<(load_whole $p), [(load $p)]>;
def : Meaning<(store_whole $s, $p), [(store $s, $p)]>;
def LOADWHOLE : Atomic<(outs Pair:$old), (ins OnlyZ:$p), [read_word], (load_whole OnlyZ:$p),
                       "@earlyclobber $old">;
def STOREWHOLE : Atomic<(outs), (ins Pair:$s, OnlyZ:$p), [write_word],
                        (store_whole Pair:$s, OnlyZ:$p)>;
def FENCE : Instr<(outs), (ins), "", [(fence)]>;  // One core sees its own accesses in order.

// ---- The stack and the status register ----

let Defs = [SP], Uses = [SP] in {
  def PUSH : Op<(outs), (ins Byte:$s), "push\t$s">, As<[(op_push $s)]>;
  def POP : Op<(outs Byte:$d), (ins), "pop\t$d">, As<[(op_pop $d)]>;
  def PUSH2 : Op<(outs), (ins), "rcall\t1f\n1:">,
      As<[(op_rcall own_end)]>;  // Makes room for two bytes.
}
def READSP : Op<(outs Pair:$d), (ins), "in\t${d:lo}, __SP_L__\n\tin\t${d:hi}, __SP_H__", [], 2>,
    As<[(op_in (lo $d), 0x3d), (op_in (hi $d), 0x3e)]> {
  let Uses = [SP];
}
// An interrupt is not taken until one instruction after the one that allows it again.
def WRITESP : Op<(outs), (ins Pair:$s),
                 "in\tr0, __SREG__\n\tcli\n\tout\t__SP_H__, ${s:hi}\n\t"
                 "out\t__SREG__, r0\n\tout\t__SP_L__, ${s:lo}", [], 5>,
    As<[save_flags, (op_cli), (op_out (hi $s), 0x3e), restore_flags, (op_out (lo $s), 0x3d)]> {
  let Defs = [SP, R0];
}
def SEI : Op<(outs), (ins), "sei">, Word<0x9478>;

// The status register also says whether interrupts are on, and that bit must stay as it is.
def SAVEFLAGS : Op<(outs Byte:$d), (ins), "in\t$d, __SREG__">,
    As<[(op_in $d, 0x3f)]> { let Uses = [SREG]; }
def RESTOREFLAGS : Op<(outs), (ins Byte:$s),
                      "in\tr0, __SREG__\n\tbst\tr0, 7\n\tmov\tr0, $s\n\tbld\tr0, 7\n\t"
                      "out\t__SREG__, r0", [], 5>,
    As<[save_flags, (op_bst R0, 7), (op_mov R0, $s), (op_bld R0, 7), restore_flags]> {
  let Defs = [SREG, R0];
}
def : FlagsCopy<SREG, SAVEFLAGS, RESTOREFLAGS>;

// Moves Y while flags are live.
def MOVEY : Op<(outs), (ins imm:$k),
               "in\tr0, __SREG__\n\tsubi\tr28, lo8(-($k))\n\tsbci\tr29, hi8(-($k))\n\t"
               "out\t__SREG__, r0", [], 4>,
    As<[save_flags, (op_subi R28, (negated $k)), (op_sbci_high R29, (negated $k)), restore_flags]> {
  let Defs = [R0, W28];
  let Uses = [W28];
}
