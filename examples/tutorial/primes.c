int putchar(int);

static void Print(unsigned n) {
  if (n >= 10) Print(n / 10);
  putchar('0' + n % 10);
}

int main(void) {
  static char composite[50];
  for (int n = 2; n < 50; ++n) {
    if (composite[n]) continue;
    for (int m = n * n; m < 50; m += n) composite[m] = 1;
    Print(n);
    putchar(n == 47 ? '\n' : ' ');
  }
  return 0;
}
