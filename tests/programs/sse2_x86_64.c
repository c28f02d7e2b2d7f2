// The functions of <emmintrin.h> that reach the back end as intrinsics, and the built-in functions
// that read the machine's state.

#include <emmintrin.h>
#include <math.h>

#include "observe.h"

// Of the integer vectors a and b, the floats x and y, the doubles u and v, and the count n.
// clang-format off
#define OPERATIONS(X)                                                                             \
  X(packs_epi32, a, b) X(packs_epi16, a, b) X(packus_epi16, a, b) X(madd_epi16, a, b)             \
  X(mulhi_epi16, a, b) X(mulhi_epu16, a, b) X(avg_epu8, a, b) X(avg_epu16, a, b)                  \
  X(sad_epu8, a, b) X(movemask_epi8, a) X(movemask_ps, x) X(movemask_pd, u)                       \
  X(slli_epi16, a, n) X(slli_epi32, a, n) X(slli_epi64, a, n) X(srli_epi16, a, n)                 \
  X(srli_epi32, a, n) X(srli_epi64, a, n) X(srai_epi16, a, n) X(srai_epi32, a, n)                 \
  X(sll_epi16, a, _mm_cvtsi32_si128(n)) X(srl_epi64, a, _mm_cvtsi32_si128(n)) X(sra_epi32, a, b)  \
  X(min_ps, x, y) X(max_ss, x, y) X(min_sd, u, v) X(max_pd, u, v) X(rcp_ps, x) X(rsqrt_ss, x)     \
  X(cmpeq_ss, x, y) X(cmplt_sd, u, v) X(cmple_ss, x, y) X(cmpunord_sd, u, v) X(cmpneq_ss, x, y)   \
  X(cmpnlt_sd, u, v) X(cmpnle_ss, x, y) X(cmpord_sd, u, v) X(comieq_ss, x, y) X(comilt_sd, u, v)  \
  X(comile_ss, x, y) X(ucomigt_sd, u, v) X(ucomige_ss, x, y) X(ucomineq_sd, u, v)                 \
  X(cvtss_si32, x) X(cvttss_si64, x) X(cvtsd_si64, u) X(cvttsd_si32, u) X(cvtps_epi32, x)         \
  X(cvttps_epi32, x) X(cvtpd_epi32, u) X(cvttpd_epi32, u) X(cvtpd_ps, u) X(cvtsd_ss, x, u)
// clang-format on

#define DEFINE(name, ...)                                                                   \
  OPAQUE void name(__m128i a, __m128i b, __m128 x, __m128 y, __m128d u, __m128d v, int n) { \
    const __auto_type result = _mm_##name(__VA_ARGS__);                                     \
    ObserveBytes(&result, sizeof result);                                                   \
  }
OPERATIONS(DEFINE)

// Small lanes as often as extreme ones, so that packing both saturates and does not.
static __m128i Integers(void) {
  static const int16_t kLanes[] = {0, 0, -1, -1, 1, 100, -129, 256, INT16_MIN, INT16_MAX};
  __m128i vector;
  int16_t lanes[8];
  for (int i = 0; i < 8; ++i) lanes[i] = Random() % 4 ? kLanes[Random() % COUNT(kLanes)] : Random();
  memcpy(&vector, lanes, sizeof vector);
  return vector;
}

static double Real(void) {
  static const double kReals[] = {0, -0.0, 1, 2.5, -3.5, 0.7, 3e9, -1e30, INFINITY, NAN};
  return kReals[Random() % COUNT(kReals)];
}

static __m128 Floats(void) { return (__m128){Real(), Real(), Real(), Real()}; }
static __m128d Doubles(void) { return (__m128d){Real(), Real()}; }

OPAQUE void* CallersFrame(void) { return __builtin_frame_address(1); }
OPAQUE void* CallersReturnAddress(void) { return __builtin_return_address(1); }

OPAQUE void Frames(void) {
  printf("frames %d %d\n", CallersFrame() == __builtin_frame_address(0),
         CallersReturnAddress() == __builtin_return_address(0));
}

OPAQUE void State(void) {
  const unsigned control = _mm_getcsr();
  _mm_setcsr(control | _MM_ROUND_UP);
  Observe(_mm_getcsr() & _MM_ROUND_MASK);
  _mm_setcsr(control);
  const uint64_t start = __builtin_readcyclecounter();
  _mm_pause();
  _mm_clflush(&digest);
  _mm_lfence();
  _mm_sfence();
  _mm_mfence();
  Observe(__builtin_ia32_rdtsc() - start < UINT64_C(1) << 48);
  Observe(*(void**)__builtin_thread_pointer() == __builtin_thread_pointer());
  Report("state");
}

#define CHECK(name, ...)                                                            \
  for (int n = -1; n < 200; ++n) {                                                  \
    name(Integers(), Integers(), Floats(), Floats(), Doubles(), Doubles(), n % 70); \
  }                                                                                 \
  Report(#name);

int main(void) {
  OPERATIONS(CHECK)
  Frames();
  State();
  return 0;
}
