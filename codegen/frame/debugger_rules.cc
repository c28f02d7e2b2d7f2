#include "frame/debugger_rules.h"

namespace chaindag {

void DebuggerRules::BeginFunction() {
  after_.clear();
  at_start_.clear();
}

void DebuggerRules::TakeOut() {
  for (const BlockId block : function_.layout) {
    InstrId last;
    std::erase_if(function_.block(block).instrs, [&](InstrId id) {
      if (function_.desc(id).frame_rule == FrameRule::kNone) {
        last = id;
        return false;
      }
      if (last) {
        Origin origin = function_.OriginOf(last);
        origin.instr = last;
        function_.SetOrigin(last, origin);
      }
      (last ? after_[last] : at_start_[block]).push_back(id);
      return true;
    });
  }
}

void DebuggerRules::PutBack() {
  const auto add = [&](const auto& rules, auto key) {
    const auto found = rules.find(key);
    if (found == rules.end()) return;
    for (const InstrId rule : found->second) instrs_.push_back(function_.Clone(rule));
  };
  for (const BlockId block : function_.layout) {
    instrs_.clear();
    add(at_start_, block);
    for (const InstrId id : function_.block(block).instrs) {
      instrs_.push_back(id);
      if (function_.instr(id).pinned) add(after_, function_.OriginOf(id).instr);
    }
    function_.block(block).instrs = instrs_;
  }
}

}  // namespace chaindag
