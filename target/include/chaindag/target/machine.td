// The vocabulary for describing a machine. A description includes this file and defines one
// Machine. docs/describing-a-machine.md walks through it.

// ---- Types ----

class ValueType<bit is_float, int width, int lanes = 0> {
  bit IsFloat = is_float;
  int Bits = width;  // Of one element.
  int Lanes = lanes;
}
foreach width = [8, 16, 32, 64, 128] in def i#width : ValueType<0, width>;
foreach width = [32, 64, 128] in def f#width : ValueType<1, width>;
foreach width = [8, 16, 32, 64] in def v#!div(128, width)#i#width : ValueType<0, width, !div(128, width)>;
def v4f32 : ValueType<1, 32, 4>;
def v2f64 : ValueType<1, 64, 2>;

// An optional part of the instruction set.
class Feature<string name> { string Name = name; }

// ---- Registers ----

class SubRegIndex;

// A register without sub-registers is one register unit. Any other is the units of its parts.
class Register<string asm, int dwarf = -1> {
  string AsmName = asm;
  int DwarfNumber = dwarf;
  list<Register> SubRegs = [];
  list<SubRegIndex> SubRegIndices = [];
  bits<16> HWEncoding = ?;  // Its number in an instruction's bits.
}

// ---- Operands ----

class Operand;
class Instruction;

// Registers in order of allocation. A type is legal when a class or a view lists it, and its
// values live in the first class that does, or the first such class of four or more registers.
class RegisterClass<list<ValueType> types, list<Register> registers> : Operand {
  list<ValueType> Types = types;
  list<Register> Registers = registers;
  int SpillSize = !div(!mul(types[0].Bits, !if(types[0].Lanes, types[0].Lanes, 1)), 8);
}

// How values of these classes move. None of the three may write the flags.
class Moves<list<RegisterClass> classes, Instruction copy, Instruction load, Instruction store> {
  list<RegisterClass> Classes = classes;
  Instruction Copy = copy;    // (outs to), (ins from)
  Instruction Load = load;    // (outs to), (ins address)
  Instruction Store = store;  // (outs), (ins from, address)
}

// A register that carries flags. It is never allocated: the scheduler keeps other writers away
// while it is live. Patterns name it where a node reads or writes flags.
class FlagsRegister<string asm> : Register<asm>;

// The scheduler's last resort for flags that it can neither keep nor recompute.
class FlagsCopy<FlagsRegister flags, Instruction save, Instruction restore> {
  FlagsRegister Flags = flags;
  Instruction Save = save;        // (outs to), (ins)
  Instruction Restore = restore;  // (outs), (ins from)
}

// A register of the class, which prints as one of its sub-registers.
class RegisterView<RegisterClass registers, SubRegIndex index, list<ValueType> types> : Operand {
  RegisterClass Class = registers;
  SubRegIndex Index = index;
  list<ValueType> Types = types;
}

// One particular register. The selector copies values in and out.
class FixedRegister<Register register, list<ValueType> types> : Operand {
  Register Reg = register;
  list<ValueType> Types = types;
}

// An output that is either the flags or no register, and prints its suffix when it is the flags.
// It is the flags when they are read, and otherwise as `by_default` says.
class OptionalDef<FlagsRegister flags, bit by_default, string suffix = "s"> : Operand {
  FlagsRegister Flags = flags;
  bit ByDefault = by_default;
  string Suffix = suffix;
}

// A constant, read as signed at its type's width, for which value & Mask == Match.
class Immediate<int min, int max> : Operand {
  int Min = min;
  int Max = max;
  int Mask = 0;
  int Match = 0;
  int Shape = 0;  // If not 0, the back end's HasShape must accept it too.
}
class SignedImmediate<int width> : Immediate<!sub(0, !shl(1, !sub(width, 1))),
                                            !sub(!shl(1, !sub(width, 1)), 1)>;
class UnsignedImmediate<int width> : Immediate<0, !sub(!shl(1, width), 1)>;
def imm : Immediate<!shl(1, 63), !srl(-1, 1)>;

// base + index * scale + symbol + offset. The back end says which of those forms it accepts.
// As a whole pattern, it is tried on the nodes in Roots.
class SDNode;
class AddressMode : Operand {
  list<SDNode> Roots = [];
  RegisterClass BaseRegisters = ?;  // If only these can be its base,
  RegisterClass IndexRegisters = ?;  // or its index.
  // The rest is for encodings.
  Immediate Offsets = imm;   // Those that it may have.
  int NoRegister = ?;        // The number that stands for an absent base or index.
  Register ImpliedBase = ?;  // Its base, in an instruction that has no bits for that.
}

// A symbol with an offset, under one of the back end's relocation variants.
class SymbolOperand<int variant = 0> : Operand { int Variant = variant; }
def symbol : SymbolOperand;

def cond : Operand;  // Prints as the machine spells the condition.
def bb : Operand;    // The block to branch to.

// A value in a register that one of these nodes computed.
class ProducedBy<ValueType type, list<SDNode> nodes> {
  ValueType Type = type;
  list<SDNode> Nodes = nodes;
}

// ---- Nodes ----

class SDNode<string opcode = NAME> {
  string Opcode = opcode;
  int MemoryBytes = 0;  // The width of its access, if that is not its value's.
  bit IsPlain = 0;      // It matches no volatile or atomic access.
  bit IsAligned = 0;    // It matches only an access that is aligned to its width.
  // It matches only an atomic access that acquires or releases, and gives it any ordering up to
  // seq_cst by itself. Such accesses then get no fences, and match no other pattern.
  bit IsOrdered = 0;
}

defvar AtomicUpdates = [
  "atomic_swap", "atomic_add", "atomic_and", "atomic_nand", "atomic_or", "atomic_xor", "cmpxchg",
  "apply_add", "apply_and", "apply_or", "apply_xor"
];
foreach name = [
  "undef", "fzero", "add", "sub", "mul", "mulhu", "mulhs", "umul_lohi", "sdiv", "udiv", "srem",
  "urem", "sdivrem", "udivrem", "and", "or", "xor", "shl", "srl", "sra", "rotl", "rotr", "smin",
  "smax", "umin", "umax", "saddsat", "uaddsat", "ssubsat", "usubsat", "abs", "bswap", "bitreverse",
  "ctpop", "ctlz", "cttz", "ctlz_nonzero", "cttz_nonzero", "sext_inreg", "addc", "adde", "subc",
  "sube", "scmp", "ucmp", "fcmp", "setcc", "selectcc", "fadd", "fsub", "fmul", "fdiv", "frem",
  "fcopysign", "fand", "for", "fxor", "fneg", "fabs", "fsqrt", "ffloor", "fceil", "ftrunc", "frint",
  "zext", "sext", "anyext", "trunc", "fpextend", "fpround", "fp_to_sint", "fp_to_uint",
  "sint_to_fp", "uint_to_fp", "bitcast", "load", "store", "fence", "call", "trap", "br", "brcc",
  "brind", "ret", "tailcall", "vzero", "extract_lane", "insert_lane", "splat", "shl_all", "srl_all",
  "sra_all", "compare_lanes", "select_lanes", "mul_halves", "block_copy", "block_clear"
] # AtomicUpdates in def name : SDNode<name>;

// Each further name is a variable, which a description's own record of that name hides. So a
// description that is older than the name keeps its meaning. Each new variable or class is also
// listed in target/reader/own_names.cc.
defvar fma = SDNode<"fma">;
defvar fminnum = SDNode<"fminnum">;
defvar fmaxnum = SDNode<"fmaxnum">;
defvar fminimumnum = SDNode<"fminimumnum">;
defvar fmaximumnum = SDNode<"fmaximumnum">;
defvar fminimum = SDNode<"fminimum">;
defvar fmaximum = SDNode<"fmaximum">;
defvar fp_to_sint_sat = SDNode<"fp_to_sint_sat">;
defvar fp_to_uint_sat = SDNode<"fp_to_uint_sat">;
defvar pair = SDNode<"pair">;
defvar halves = SDNode<"halves">;
defvar smul_halves = SDNode<"smul_halves">;
defvar madd_pairs = SDNode<"madd_pairs">;
defvar uavg = SDNode<"uavg">;
defvar and_not = SDNode<"and_not">;
defvar spack = SDNode<"spack">;
defvar upack = SDNode<"upack">;
defvar concat_vectors = SDNode<"concat_vectors">;
defvar extract_half = SDNode<"extract_half">;
defvar sign_bits = SDNode<"sign_bits">;
defvar blend_lanes = SDNode<"blend_lanes">;

// Leaves that an address mode can have as its Roots.
def symbol_address : SDNode<"Symbol">;
def frame_address : SDNode<"FrameIndex">;

let IsPlain = 1 in def nvload : SDNode<"load">;
let IsAligned = 1 in def alignedload : SDNode<"load">;

foreach width = [8, 16, 32] in let MemoryBytes = !div(width, 8) in {
  def zextloadi#width : SDNode<"load">;
  def truncstorei#width : SDNode<"store">;
  foreach name = AtomicUpdates in def name#"_i"#width : SDNode<name>;
}

// Memory that pointers of this LLVM address space reach. Space 0 needs no record.
class AddressSpace<int number, string section = ""> {
  int Number = number;
  string Section = section;  // For its variables, if not the usual sections.
  bit IsSeparate = 1;        // It shares no byte with any other space.
  bit HoldsJumpTables = 0;
}

// These three make another node of a load or a store, and may be nested. Any other access is one
// to address space 0.
class InSpace<SDNode access, AddressSpace space> : SDNode<access.Opcode> {
  SDNode Access = access;
  AddressSpace Space = space;
}
// The address is a register, which moves on by the width of the access: afterwards, or backwards
// and first. Its new value is the instruction's last output.
class PostIncrement<SDNode access> : SDNode<access.Opcode> { SDNode Access = access; }
class PreDecrement<SDNode access> : SDNode<access.Opcode> { SDNode Access = access; }
// The same, but the register moves by one more operand, an Immediate: afterwards, or first.
class PostIndexed<SDNode access> : SDNode<access.Opcode> { SDNode Access = access; }
class PreIndexed<SDNode access> : SDNode<access.Opcode> { SDNode Access = access; }

// A node of the machine's own, which patterns match as they do any other. Its types must be legal.
// Without any of the last four bits it is pure: equal ones are one, and an unused one is dropped.
class TargetNode<list<ValueType> results, list<ValueType> operands> {
  list<ValueType> Results = results;
  list<ValueType> Operands = operands;
  bit GivesFlags = 0;  // After its other results.
  bit TakesFlags = 0;  // After its other operands.
  bit Commutes = 0;    // Its first two operands may change places.
  // It happens exactly once, in order with volatile accesses, calls and others like it.
  bit HasSideEffects = 0;
  bit ReadsMemory = HasSideEffects;  // Any memory.
  bit WritesMemory = HasSideEffects;
  bit IsBarrier = 0;  // Nothing that has a place in the memory order passes it.
}

// A target node that stands for each call to a declared function of this name, or to llvm.NAME.
// An operand may be an integer that is too narrow to be legal. Patterns see that zero-extended.
class TargetIntrinsic<string name, list<ValueType> results, list<ValueType> operands>
    : TargetNode<results, operands> {
  string Name = name;
}

// What a target node computes, for --self-test alone. `node` names the operands, as in
// (mac $sum, $a, $b). Each tree of the usual nodes, at any types, gives one of its results in
// turn, and any further one is a store.
class Meaning<dag node, list<dag> trees> {
  dag Node = node;
  list<dag> Trees = trees;
}

// Shorthand for one tree, or for any of several.
def ops;
def node;
class PatFrags<dag operands, list<dag> fragments> {
  dag Operands = operands;
  list<dag> Fragments = fragments;
}
class PatFrag<dag operands, dag fragment> : PatFrags<operands, [fragment]>;

def not : PatFrag<(ops node:$x), (xor node:$x, -1)>;
def neg : PatFrag<(ops node:$x), (sub 0, node:$x)>;
def cmp : PatFrags<(ops node:$a, node:$b), [(scmp node:$a, node:$b), (ucmp node:$a, node:$b)]>;
def sextloadi8 : PatFrag<(ops node:$p), (sext_inreg (zextloadi8 node:$p), 8)>;
def sextloadi16 : PatFrag<(ops node:$p), (sext_inreg (zextloadi16 node:$p), 16)>;

class Condition;
foreach name = [
  "eq", "ne", "slt", "sge", "sle", "sgt", "ult", "uge", "ule", "ugt", "carry", "nocarry",
  "overflow", "nooverflow", "foeq", "fune", "fone", "fueq", "folt", "fuge", "fole", "fugt", "fogt",
  "fule", "foge", "fult", "ford", "funo"
] in def name : Condition;

// ---- Instructions and patterns ----

def outs;
def ins;
def set;

// In `asm`, $name prints an operand, $$ a dollar, ${name:INDEX} a sub-register and
// ${name:inverse} the opposite condition. The back end prints ${name:X}, for any one letter.
// ${predicate} prints the condition under which it runs, if any, and allows it to have one.
class Instr<dag outputs, dag inputs, string asm, list<dag> patterns = []> : Instruction {
  dag Outs = outputs;
  dag Ins = inputs;
  string Asm = asm;
  list<dag> Patterns = patterns;
  string Constraints = "";  // "$src = $dst" and "@earlyclobber $dst", with commas between.
  list<Register> Defs = [];
  list<Register> Uses = [];
  list<Feature> Requires = [];
  int Latency = 1;        // Without the time that a load takes. A Timing overrides it.
  bit IsCall = 0;         // Implied by a pattern for `call`.
  bit IsTerminator = 0;   // Implied by a pattern for a branch or a return.
  bit RepeatsAccess = 0;  // It may make its access twice, so only plain ones fold into it.
  // The same instruction with a register in place of its load. With this the allocator folds
  // reloads, and the scheduler unfolds loads.
  Instruction RegisterForm = ?;
  // It does nothing unless its `cond` operand holds, so an input is tied to each output.
  bit IsPredicated = 0;
  // These two are for a back end's peepholes. The flags that it writes answer these conditions as a
  // compare of its first result with zero would, so that compare can be dropped.
  list<Condition> ResultConditions = [];
  // The same instruction with no tie, which does the work of a copy and this one.
  Instruction UntiedForm = ?;

  // So many instructions after it run before it takes effect. They are filled with earlier ones
  // that have the Size of the machine's DelaySlotNop, or else with that.
  int DelaySlots = 0;
  // In place of `asm`: the instructions that it is written as. Each lists its outputs and then its
  // inputs, without any optional def. Their Defs, Uses, Requires and Sizes count as its own.
  list<dag> Expansion = [];

  // Its bytes are a field `bits<N> Inst` of your own, or else those of these steps. See Encodings.
  list<dag> EncodedAs = [];
  list<dag> Fixups = [];  // Each is (FIXUP $operand).

  // Only a machine whose branches or literals can be out of reach needs the rest. An Inst implies
  // the first two.
  int Size = 0;  // In bytes, at most.
  // For a branch: the least and the greatest distance from its start to its target, and the
  // form with the same operands that reaches further.
  list<int> Reach = [];
  Instruction FarForm = ?;
  // For a compare and branch: the compare that then takes its first inputs, and leaves the rest to
  // the FarForm. The flags must be among its Defs.
  Instruction FarCompare = ?;
  // Its last input is a word that goes into a pool, at most this far after its start, and prints
  // as the word's label.
  int LiteralReach = 0;
}

// No instruction, but a rule for an unwinder, which frame hooks add as if it were one. `reg` is a
// class, or `imm` for a DWARF number. The rule "def_cfa" says that the register plus the offset is
// the caller's stack pointer, and "offset" that the register is saved at the offset from there.
class FrameRule<string rule, Operand reg>
    : Instr<(outs), (ins reg:$reg, imm:$offset), ".cfi_" # rule # " $reg, $offset"> {
  string Rule = rule;
}

// Selects `match` as a tree of instructions.
class Pat<dag match, dag result> {
  dag Match = match;
  dag Result = result;
  list<Feature> Requires = [];
}

// In a result or an Expansion, these turn a constant into another.
class Transform;
def negated : Transform;
def inverted : Transform;
def trailing_zeros : Transform;
def set_bits : Transform;
def leading_zeros : Transform;
// So many bits of the constant plus `bias`, from bit `shift` upwards.
class ConstantBits<int shift, int width, bit is_signed = 0, int bias = 0> : Transform {
  int Shift = shift;
  int Width = width;
  bit IsSigned = is_signed;
  int Bias = bias;
}
// A constant, a symbol or an address, with this added.
class WithOffset<int offset> : Transform { int Offset = offset; }
// The same symbol, under another of the back end's relocation variants.
class WithVariant<int variant> : Transform { int Variant = variant; }

// Instructions that every machine has. Their order is that of Pseudo in tables.h.
class PseudoInstr : Instr<(outs), (ins), "">;
def COPY : PseudoInstr;            // (COPY $value)
def IMPLICIT_DEF : PseudoInstr;    // (IMPLICIT_DEF)
def EXTRACT_SUBREG : PseudoInstr;  // (EXTRACT_SUBREG $value, INDEX...), one for each result
def REG_SEQUENCE : PseudoInstr;    // (REG_SEQUENCE CLASS, $part, INDEX...); the rest is undefined
def SPILL : PseudoInstr;
def RELOAD : PseudoInstr;
def INLINEASM : PseudoInstr;
def MARKER : PseudoInstr;
def UNREACHABLE : PseudoInstr;
def LABEL : PseudoInstr;
def LITERAL : PseudoInstr;

// Written `defm : RegisterPairs<...>`. Each register of `whole` is two of `half`. The builder then
// splits whatever has no pattern at the wider type into operations on the narrower.
multiclass RegisterPairs<RegisterClass whole, RegisterClass half, SubRegIndex low,
                         SubRegIndex high> {
  defvar wide = !head(whole.Types);
  defvar narrow = !head(half.Types);
  def : Pat<(wide (pair half:$low, half:$high)), (REG_SEQUENCE whole, $low, low, $high, high)>;
  def : Pat<(narrow (halves whole:$whole)), (EXTRACT_SUBREG $whole, low, high)>;
}

// ---- Encodings ----
//
// All of this is optional. An instruction's `bits<N> Inst` has up to 64 bits, in the machine's byte
// order. Each is a constant, or a bit of a field that is named after an operand:
//
//     bits<4> d;  bits<16> Inst;  let Inst{15-4} = 0x123;  let Inst{3-0} = d;
//
// An address $m has the fields m_base, m_index, m_scale (a logarithm) and m_offset. A condition $cc
// has cc or cc_inverse. An instruction may also declare these, for a field k:
//
//     Immediate k_range = ...;   It takes only these of its operand's constants.
//     bit k_is_part = 1;         It takes any value, and the bits that Inst lacks are dropped.
//     bit HasInst = 0;           Inst is ignored, as where a multiclass is given no opcode.

// How the address of a symbol or a block goes into a field. Without one, a block and a literal are
// relative, and a symbol is absolute.
class Fixup<bit is_relative = 0> {
  bit IsRelative = is_relative;  // It is the distance from the instruction's start.
  int Bias = 0;                  // This is added,
  int Shift = 0;                 // and the sum is shifted right by this.
  bit IsPart = 0;                // Bits that the field has no room for are dropped, and are no error.
  int Variant = 0;               // Of the symbols that it is for.
  int Relocation = 0;            // Its type in an ELF object. With 0 it is given a free one.
  // For one that a hook uses: the bytes that it fills. A distance then counts from the first.
  int Size = 0;
  // These two are for a machine that has an assembler in LLVM, which then makes the relocation. The
  // first is its name for the fixup or the relocation. A specifier may follow, as in "FK_Data_4@PLT",
  // or "%" if LLVM expects an operator around the symbol. A last "+2" says that LLVM's fixup lies
  // so many bytes in. The second says that the linker may shorten the instruction.
  string Llvm = "";
  bit IsRelaxable = 0;
}

// Each step of an EncodedAs is an instruction with its outputs and inputs, or one of these with so
// many arguments, which the back end's Encode hook turns into bytes. Only the last may be an address.
class Format<int arguments> { int Arguments = arguments; }

// An argument is an operand, a number, a register, a condition, a transform of one, or one of these.
// Where an instruction takes a constant, an address gives its displacement. (INDEX $r), with a
// SubRegIndex, is that part of a register.
class StepOperator<string name> { string Name = name; }
defvar address_at = StepOperator<"address_at">;  // (address_at BASE, OFFSET). BASE may be ?.
defvar opposite = StepOperator<"opposite">;      // (opposite $cc)
defvar own_start = StepOperator<"own_start">;    // A label before the first step,
defvar own_end = StepOperator<"own_end">;        // and one after the last.

// ---- Timing ----
//
// All of this is optional. An instruction that no Timing names takes one slot, no unit, and its
// Latency. If it loads, it takes the machine's LoadLatency more, and reads what is not part of its
// address that much later.

class UnitUse;
// So many alike, each of which can start one instruction in a cycle.
class ExecutionUnit<int count = 1> : UnitUse { int Count = count; }
// A use of a unit that lasts more than one cycle.
class Busy<ExecutionUnit unit, int cycles> : UnitUse {
  ExecutionUnit Unit = unit;
  int Cycles = cycles;
}

// One processor. The first model whose features are all there is used.
class MachineModel {
  list<Feature> Requires = [];
  int IssueWidth = 1;               // Slots in a cycle.
  string PostRaScheduling = "off";  // Or "standard" or "late", as for --post-ra-sched.
}

// Times the instructions with these names: regular expressions, with spaces between. A later
// Timing overrides an earlier one.
class Timing<string instructions, list<int> latencies, list<UnitUse> units = [],
             list<int> read_advance = []> {
  string Instructions = instructions;
  // In cycles, for each of the Outs. The last serves for any further ones, and for the Defs.
  list<int> Latencies = latencies;
  list<UnitUse> Units = units;
  // For each of the Ins: how many cycles late it may arrive. Any further ones have 0.
  list<int> ReadAdvance = read_advance;
  int Slots = 1;        // In the decoder.
  bit BeginsGroup = 0;  // It must be the first of those that are decoded together,
  bit EndsGroup = 0;    // or the last.
  MachineModel Model = ?;  // If unset, it holds for every model.
}

// ---- The machine ----

// Values of these types take the next free register of the list.
class PassIn<list<ValueType> types, list<Register> registers, bit only_named = 0> {
  bit OnlyNamed = only_named;  // Variable arguments go on the stack instead.
  list<ValueType> Types = types;
  list<Register> Registers = registers;
}

class CallingConv {
  list<PassIn> Arguments = [];
  list<PassIn> Results = [];
  list<Register> CalleeSaved = [];
  int SlotSize = ?;    // An argument on the stack takes a multiple of this.
  int StackAlign = ?;  // Of the stack pointer at a call.
  // A vector that is not legal travels in registers of this type, laid out as in memory.
  ValueType VectorCarrier = ?;
  // A call with variable arguments puts here the number of registers taken from the last PassIn.
  Register VarargCount = ?;
  // A function that returns through a hidden pointer returns that pointer too.
  bit ReturnsHiddenPointer = 0;
  // The one list of argument registers is the first few slots of the stack area: a register is
  // skipped to align an argument, and one argument may lie partly in both.
  bit RegistersPrecedeStack = 0;
  bit VarArgsOnStack = 0;  // A function with variable arguments takes all of its own on the stack.
  // An aggregate by value travels as a pointer to the caller's copy, and not as its bytes.
  bit CallerCopiesAggregates = 0;
  // So does a scalar that is wider than a slot, and as a result it goes through a hidden pointer.
  bit WideScalarsByReference = 0;
  bit ExtendsToSlot = 0;  // An integer that is extended fills a slot, not just its own legal type.
  int CalleeArea = 0;     // Bytes that a caller leaves between the stack pointer and the arguments.
  ValueType PromoteTo = ?;  // A narrower integer, as an argument or a result, travels as this one.
  // A scalar that takes several registers starts at an even place in its list. A register that it
  // skips stays unused.
  bit AlignsPairs = 0;
}

class Spelling<Condition condition, string text, int encoding = -1> {
  Condition Cond = condition;
  string Text = text;
  int Encoding = encoding;  // Its number in an instruction's bits.
}

// The machine's name for a library function that lowering calls. Two kinds are only called if
// they are named here: "divmodsi", "udivmoddi" and so on give the quotient and the remainder, and
// "iseqsf", "isltdf", "isunorddf" and so on give 0 or 1.
class Libcall<string standard, string name> {
  string Standard = standard;
  string Name = name;
}

class Machine {
  ValueType PointerType = ?;
  bit BigEndian = 0;
  Register StackPointer = ?;
  RegisterClass AddressRegisters = ?;  // If only these can be a base or an index.
  CallingConv Convention = ?;
  // The conditions that it can test, each with its inverse. Float conditions that it lacks are
  // built from the rest.
  list<Spelling> Conditions = [];
  bit ComparesByBorrow = 0;  // After subc and sube, the flags give the order of the whole numbers.
  bit UnalignedAccess = 0;
  int MinAtomicUpdateBits = 8;  // Narrower ones exchange the word that they lie in.
  int MaxAtomicBits = 0;    // Wider atomics are library calls.
  bit TotalStoreOrder = 0;  // Only seq_cst stores and fences need an instruction that orders.
  int MaxInlineStores = 8;  // For a memcpy or memset. More make it a call.
  // The largest scale of an index that address modes are offered: a power of two. A product by a
  // constant up to one more than this is left to them and to patterns.
  int MaxScale = 8;
  // If not 0: an unsigned x > C becomes x >= C + 1, where that is a large multiple of this.
  int RoundBounds = 0;
  int LoadLatency = 2;
  int LongestInstruction = 4;  // In bytes, for the size of inline assembly.
  list<Libcall> Libcalls = [];
  Instruction DelaySlotNop = ?;  // It has a Size and no operands.

  // The rest is for objects that are made from encodings alone.
  int ElfMachine = 0;
  // The types of relocation for an address in 1, 2, 4 and 8 bytes of data, and then for a distance.
  // Each that is 0 or missing is given a free one.
  list<int> DataRelocations = [];
  int ReturnColumn = -1;  // DWARF's number for the return address, if there are FrameRules.
}
