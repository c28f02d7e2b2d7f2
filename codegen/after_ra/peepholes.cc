#include "after_ra/peepholes.h"

namespace chaindag {

void Peepholes::Run(UnitMask reserved, std::pair<InstrId, InstrId> final_instrs) {
  live_.BeginFunction(reserved);
  InstrSink sink(function_, rewritten_);
  for (const BlockId block : function_.layout) {
    live_.BeginBlock(block);
    rewritten_.clear();
    size_t index = 0;
    for (const InstrId id : function_.block(block).instrs) {
      live_.MoveTo(index++);
      const size_t first_new = function_.num_instrs();
      if ((final_instrs.first <= id && id < final_instrs.second) || function_.IsExit(id)) {
        sink.Add(id);
      } else if (hooks_ != nullptr) {
        hooks_->Rewrite(id, live_, sink);
      } else {
        frames_.Improve(id, live_.flags(), sink);
      }
      function_.InheritOrigin(first_new, id);
    }
    function_.block(block).instrs = rewritten_;
  }
}

}  // namespace chaindag
