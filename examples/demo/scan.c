// Nested loops, a switch and a call, for the page of --view.
// clang-format off: with a line for each case, the picture stays small.
void Report(int row, int sum);

static int Clamp(int value, int limit) { return value > limit ? limit : value; }

int Scan(const unsigned char* pixels, int rows, int columns, volatile int* status) {
  int total = 0;
  for (int row = 0; row < rows; ++row) {
    int sum = 0;
    for (int column = 0; column < columns; ++column) {
      const int pixel = *pixels++;
      switch (pixel & 7) {
        case 0: sum += pixel; break;
        case 1: sum -= *status; break;
        case 2: sum ^= column; break;
        case 5: *status = sum; break;
      }
    }
    Report(row, sum);
    total += Clamp(sum, 255);
  }
  return total;
}
