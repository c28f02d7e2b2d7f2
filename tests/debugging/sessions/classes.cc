// C++'s classes, templates and namespaces.

#include <array>
#include <utility>

volatile int sink;

namespace shapes {
inline namespace v1 {
enum class Kind : unsigned char { kRound = 1, kSquare = 200 };
}
int made = 3;

struct Named {
  virtual ~Named() = default;
  const char* name = "shape";
};

class Shape : public virtual Named {
 public:
  static constexpr int kMaxSides = 12;
  static constexpr double kScale = 1.5;
  static int count;
  explicit Shape(Kind kind) : kind_(kind) {}
  virtual int Area() const { return 0; }

 protected:
  Kind kind_;
};
int Shape::count = 7;

class Square final : public Shape {
 public:
  explicit Square(int side) : Shape(Kind::kSquare), side_(side) {}
  int Area() const override;
  int Scaled(int by) const { return side_ * by; }

 private:
  struct Corner {
    short x = 1, y = 2;
  } corner_;
  int side_;
};

int Square::Area() const {
  const int area = side_ * side_;
  return area;  // stop
}
}  // namespace shapes

namespace {
template <typename T, int kSize, typename... Rest>
struct Ring {
  T items[kSize];
  T Sum(T start) const {
    for (const T& item : items) start += item;
    return start;  // stop
  }
};

// It is passed by a hidden reference.
struct Counted {
  explicit Counted(int first) : value(first) {}
  Counted(const Counted& other) : value(other.value + 1) {}
  int value;
};
}  // namespace

Counted Pass(Counted counted, int& out, int&& moved) {
  Counted result(counted.value + moved);
  out = result.value;
  sink = 1;  // stop
  return result;
}

template <int kFactor>
int Times(int x) {
  return x * kFactor;  // stop
}

void Last(const shapes::Shape& shape) {
  using namespace shapes;
  const std::pair<int, char> pair = {1, 'p'};
  const auto [number, letter] = pair;
  const std::array<long, 2> array = {3, 4};
  int (Square::*method)(int) const = &Square::Scaled;
  int Counted::* field = &Counted::value;
  decltype(nullptr) nothing = nullptr;
  sink = number + letter + made + Shape::kMaxSides + Shape::kScale;  // stop
}

int main() {
  const shapes::Square square(3);
  int out = 0;
  const Ring<long, 3, char, bool> ring = {{1, 2, 3}};
  const auto add = [&out, square](int more) {
    return out + more;  // stop
  };
  square.Area();
  ring.Sum(10);
  Pass(Counted(5), out, 6);
  Times<4>(5);
  add(2);
  Last(square);
}

// gdb: print made
// gdb: print shapes::Shape::count
// gdb: print shapes::Shape::kMaxSides
// gdb: print shapes::Shape::kScale
// gdb: print shapes::v1::Kind::kRound
// gdb: set print object on
// gdb: print shape
// gdb: ptype shapes::Square
// gdb: ptype shapes::Shape
// gdb: ptype pair
// gdb: print shape.Area()
// gdb: up
// gdb: ptype ring
// gdb: print square.Scaled(5)
