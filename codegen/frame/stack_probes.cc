#include "chaindag/codegen/stack_probes.h"

#include <algorithm>
#include <bit>

namespace chaindag {
namespace {

// More steps than this make a loop.
constexpr int64_t kMostUnrolled = 4;
// The first step is this part of the others. That leaves room for what the caller left untouched,
// and for what the prologue has taken already.
constexpr int64_t kFirstStepDivisor = 4;

}  // namespace

void StackProbes::Lower(const FrameLayout& layout, int64_t bytes, std::optional<int64_t> depth,
                        InstrSink& sink) const {
  const Target& target = sink.function().target();
  const PhysReg stack_pointer = target.properties().stack_pointer;
  if (bytes == 0) return;
  if (!layout.needs_probes()) return offset_stack_pointer(stack_pointer, -bytes, sink);

  int64_t done = 0;
  const auto describe = [&](PhysReg base) {
    if (depth && layout.unwind_tables)
      sink.Add(describe_base, {Operand::Use(base), Operand::Immediate(*depth + done)});
  };
  // A touch may fault, so the frame is described before it.
  const auto step = [&](int64_t most) {
    const int64_t distance = std::min(most, bytes - done);
    offset_stack_pointer(stack_pointer, -distance, sink);
    done += distance;
    describe(stack_pointer);
    sink.Add(touch);
  };

  const int64_t align = target.convention().stack_align;
  const int64_t interval =
      std::clamp<int64_t>(std::bit_floor(layout.probe_interval), align, longest_step);
  step(std::max(interval / kFirstStepDivisor, align));
  if (const int64_t count = (bytes - done) / interval; count > kMostUnrolled) {
    offset_stack_pointer(limit, -count * interval, sink);
    done += count * interval;
    describe(limit);
    sink.Add(loop, {Operand::Use(limit), Operand::Immediate(-interval)});
    describe(stack_pointer);
  }
  while (done < bytes) step(interval);
}

}  // namespace chaindag
