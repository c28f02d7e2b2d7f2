// The forms that instructions take once their registers and displacements are known.
//
//     lgr r1, r2; agr r1, r3        =>   agrk r1, r2, r3
//     cgr r1, r2; jl .L             =>   cgrjl r1, r2, .L
//     st r1, 5000(r15)              =>   sty r1, 5000(r15)
//
// Selecting the plain forms leaves the allocator free to fold a reload into any of them.

#include <algorithm>
#include <bit>

#include "hooks.h"

namespace chaindag::systemz {
namespace {

// How many instructions may lie between two that become one.
constexpr size_t kMaxDistance = 6;

OperandList OperandsOf(const MachineFunction& function, InstrId id) {
  return {function.operands(id).begin(), function.operands(id).end()};
}

// The last instruction that wrote these units, if nothing has read them since, and its own inputs
// are still what they were. It could then stand at the end instead.
InstrId MovableWriter(UnitMask units, const InstrSink& sink) {
  const MachineFunction& function = sink.function();
  const absl::Span<const InstrId> added = sink.added();
  UnitMask written = 0;
  for (size_t back = 1; back <= std::min(added.size(), kMaxDistance + 1); ++back) {
    const InstrId id = added[added.size() - back];
    const UnitMask writes = function.Writes(id);
    if ((writes & units) != 0) return (function.Reads(id) & written) == 0 ? id : InstrId();
    if ((function.Reads(id) & units) != 0) break;
    written |= writes;
  }
  return {};
}

MachineOpcode DistinctForm(MachineOpcode opcode) {
  static constexpr std::pair<MachineOpcode, MachineOpcode> kForms[] = {
      {AR, ARK},   {AGR, AGRK},   {AHI, AHIK}, {AGHI, AGHIK}, {SR, SRK}, {SGR, SGRK},
      {ALR, ALRK}, {ALGR, ALGRK}, {SLR, SLRK}, {SLGR, SLGRK}, {NR, NRK}, {NGR, NGRK},
      {OR, ORK},   {OGR, OGRK},   {XR, XRK},   {XGR, XGRK}};
  for (const auto& [tied, distinct] : kForms) {
    if (tied == opcode) return distinct;
  }
  return kNoOpcode;
}

bool MergeWithCopy(InstrId id, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const absl::Span<const Operand> given = function.operands(id);
  if (given.size() < 3 || !given[1].is_tied) return false;
  const MachineOpcode distinct = DistinctForm(function.instr(id).opcode);
  if (distinct == kNoOpcode) return false;
  const InstrId copy = MovableWriter(function.UnitsOf(function.operands(id)[0]), sink);
  if (!copy || function.instr(copy).opcode != LGR) return false;
  OperandList operands = OperandsOf(function, id);
  operands[1] = Reg(function.operands(copy)[1].phys());
  if (operands[2].is_physical() && operands[2].id == operands[0].id) operands[2] = operands[1];
  sink.Remove(copy);
  sink.Add(distinct, operands);
  return true;
}

// `second` is the compare's. A test for equality may read a constant with or without its sign.
MachineOpcode FusedForm(MachineOpcode compare, const Operand& second, Cond cond) {
  const bool is_signed_byte = second.imm == SignExtend(second.imm, 8);
  const bool is_unsigned_byte = second.imm >= 0 && second.imm < 256;
  switch (compare) {
    case CR:
      return CRJ;
    case CGR:
      return CGRJ;
    case CLR:
      return CLRJ;
    case CLGR:
      return CLGRJ;
    case CHI:
      return is_signed_byte ? CIJ : kNoOpcode;
    case CGHI:
      return is_signed_byte ? CGIJ : kNoOpcode;
    case CLFI:
      return is_signed_byte && IsEquality(cond) ? CIJ : is_unsigned_byte ? CLIJ : kNoOpcode;
    case CLGFI:
      return is_signed_byte && IsEquality(cond) ? CGIJ : is_unsigned_byte ? CLGIJ : kNoOpcode;
    default:
      return kNoOpcode;
  }
}

bool FuseWithCompare(InstrId branch, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const InstrId compare = MovableWriter(function.target().flags_units(), sink);
  if (!compare || function.desc(compare).operands.size() != 2) return false;
  const absl::Span<const Operand> compared = function.operands(compare);
  const absl::Span<const Operand> taken = function.operands(branch);
  const MachineOpcode fused =
      FusedForm(function.instr(compare).opcode, compared[1], taken[0].cond());
  if (fused == kNoOpcode) return false;
  sink.Remove(compare);
  sink.Add(fused, {compared[0], compared[1], taken[0], taken[1]});
  return true;
}

void ExpandField(InstrId id, InstrSink& sink) {
  const OperandList operands = OperandsOf(sink.function(), id);
  const auto before = static_cast<uint64_t>(operands[2].imm);
  const int64_t shift = operands[3].imm;
  const uint64_t kept = (shift < 0 ? before >> -shift : before << shift) & operands[4].imm;
  if (kept == 0) return sink.Add(LGHI, {operands[0], Imm(0)});
  sink.Add(RISBGN, {operands[0], operands[1], Imm(std::countl_zero(kept)),
                    Imm(63 - std::countr_zero(kept)), Imm(shift & 63)});
}

void ExpandByteTest(InstrId id, InstrSink& sink) {
  OperandList operands = OperandsOf(sink.function(), id);
  Operand& mask = operands[kAddressOperands];
  const int byte = std::countr_zero(static_cast<uint64_t>(mask.imm)) / 8;
  mask.imm = mask.imm >> 8 * byte & 0xff;
  operands[kDisplacement].imm += operands[kAddressOperands + 1].imm - 1 - byte;
  operands.erase(operands.begin() + kAddressOperands + 1);
  AddReaching(sink.function().Replace(id, TMY, operands), sink);
}

// `half` does for one register what the instruction does for a pair.
void ExpandPair(InstrId id, MachineOpcode half, InstrSink& sink) {
  MachineFunction& function = sink.function();
  for (const SubRegIndex index : {high, low}) {
    OperandList operands = OperandsOf(function, id);
    const bool is_copy = operands.size() == 2;
    for (Operand& pair : absl::MakeSpan(operands).first(is_copy ? 2 : 1))
      pair.id = static_cast<uint32_t>(function.target().SubRegister(pair.phys(), index));
    if (!is_copy && index == low) operands.back().imm += 8;
    AddReaching(function.Replace(id, half, operands), sink);
  }
}

// The address is computed in a register that the instruction does not read. Unless that is its own
// output, its value waits in a vector register meanwhile.
void AddThroughRegister(InstrId id, unsigned position, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const Target& target = function.target();
  const Operand first = function.operands(id)[0];
  const UnitMask reads = function.Reads(id);
  const bool uses_output = first.is_def && target.Contains(ADDR64, first.phys()) &&
                           (target.units(first.phys()) & reads) == 0;
  const UnitMask taken = reads | function.Writes(id);
  const Operand scratch =
      Reg(uses_output ? first.phys()
                      : *std::ranges::find_if(target.reg_class(GRTail).registers, [&](PhysReg reg) {
                          return (target.units(reg) & taken) == 0;
                        }));
  const Operand lane = Imm(position == 0 ? 0 : 1);  // MVC has two addresses.
  const Operand base = std::exchange(function.operands(id)[position + kBase], scratch);
  const Operand offset = std::exchange(function.operands(id)[position + kDisplacement], Imm(0));
  if (!uses_output) sink.Add(VLVGG, {Reg(V23), scratch, lane});
  if (FitsLongDisplacement(offset.imm)) {
    sink.Add(LAY, {scratch, base, Operand(), offset});
  } else {
    sink.Add(LGFI, {scratch, offset});
    sink.Add(LA, {scratch, base, scratch, Imm(0)});
  }
  AddReaching(id, sink);
  if (!uses_output) sink.Add(VLGVG, {scratch, Reg(V23), lane});
}

}  // namespace

void AddReaching(InstrId id, InstrSink& sink) {
  MachineFunction& function = sink.function();
  const InstrDesc& desc = function.desc(id);
  for (const OperandDesc& address : desc.operands) {
    if (address.kind != OperandDesc::Kind::kAddress) continue;
    const Operand& offset = function.operands(id)[address.position + kDisplacement];
    if (offset.kind == Operand::Kind::kSymbol || FitsShortDisplacement(offset.imm)) continue;
    if (HasOnlyShortDisplacement(address.mode) || !FitsLongDisplacement(offset.imm))
      return AddThroughRegister(id, address.position, sink);
    if (desc.far_form != kNoOpcode) function.instr(id).opcode = desc.far_form;
  }
  sink.Add(id);
}

void Frames::Improve(InstrId id, UnitMask /*live_flags*/, InstrSink& sink) const {
  switch (sink.function().instr(id).opcode) {
    case BRC:
      if (!FuseWithCompare(id, sink)) sink.Add(id);
      return;
    case FIELD:
      return ExpandField(id, sink);
    case TEST_BYTE:
      return ExpandByteTest(id, sink);
    case WIDE_CONSTANT: {
      const OperandList operands = OperandsOf(sink.function(), id);
      sink.Add(LLIHF, operands);
      return sink.Add(IILF, {operands[0], operands[0], operands[1]});
    }
    case COPY_GR_PAIR:
      return ExpandPair(id, LGR, sink);
    case LOAD_GR_PAIR:
      return ExpandPair(id, LG, sink);
    case STORE_GR_PAIR:
      return ExpandPair(id, STG, sink);
    case COPY_FP_PAIR:
      return ExpandPair(id, LDR, sink);
    case LOAD_FP_PAIR:
      return ExpandPair(id, LD, sink);
    case STORE_FP_PAIR:
      return ExpandPair(id, STD, sink);
    default:
      if (!MergeWithCopy(id, sink)) AddReaching(id, sink);
  }
}

}  // namespace chaindag::systemz
