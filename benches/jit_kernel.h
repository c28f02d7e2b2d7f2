// The function that jit_bench.cc compiles. It scores rows of eight integers, as a query engine
// might, and writes a result for each:
//
//     uint64_t score(uint64_t* row, const uint64_t* end, uint64_t sum) {
//       do { sum = ScoreRow(row, sum); row += kRowWords; } while (row != end);
//       return sum;
//     }
//
// Each of the eight columns takes 12 operations. The step, the test, the branch and the return make
// 100. The two phis and the jump into the loop come on top.

#ifndef CHAINDAG_BENCHES_JIT_KERNEL_H_
#define CHAINDAG_BENCHES_JIT_KERNEL_H_

#include <cstdint>

namespace chaindag::bench {

inline constexpr int64_t kColumns = 8;
// A row holds a word that is not used, its columns, and their results.
inline constexpr int64_t kRowWords = 1 + 2 * kColumns;
inline constexpr int64_t kWordBytes = 8;

// `Operations` builds each operation, or computes it. `sum` has its type of value.
template <typename Operations, typename Pointer, typename Word>
Word ScoreRow(Operations& make, Pointer row, Word sum) {
  for (int64_t column = 1; column <= kColumns; ++column) {
    const Word field = make.Load(make.Offset(row, column * kWordBytes));
    const Word weighted = make.Mul(field, make.Constant(1'000'003 + 2 * column));
    const Word total = make.Add(sum, weighted);
    const Word mixed = make.Xor(total, make.ShiftRight(total, make.Constant(5 + 3 * column)));
    const Word low = make.And(mixed, make.Constant((int64_t{1} << (20 + column)) - 1));
    const Word excess = make.Sub(total, low);
    sum = make.Select(make.IsBelow(field, low), mixed, excess);
    make.Store(sum, make.Offset(row, (kColumns + column) * kWordBytes));
  }
  return sum;
}

}  // namespace chaindag::bench

#endif  // CHAINDAG_BENCHES_JIT_KERNEL_H_
