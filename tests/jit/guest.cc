// The build's C++ compiler makes an object of this, for the JIT to load.

#include <stdexcept>

extern "C" void note(int event);

namespace {

struct Noted {
  explicit Noted(int event) : event(event) { note(event); }
  ~Noted() { note(-event); }
  int event;
};

const Noted first(1);
const Noted second(2);

}  // namespace

// Returns 7 if `callback` throws.
extern "C" int guarded(void (*callback)()) {
  try {
    const Noted local(3);
    callback();
    return 0;
  } catch (const std::runtime_error&) {
    return 7;
  }
}
