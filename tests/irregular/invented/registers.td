// The registers of the 8-bit machines: bytes that make pairs.

def lo : SubRegIndex;
def hi : SubRegIndex;
multiclass Pair<string name> {
  def L : Register<name#"l">;
  def H : Register<name#"h">;
  def "" : Register<name> {
    let SubRegs = [!cast<Register>(NAME#"L"), !cast<Register>(NAME#"H")];
    let SubRegIndices = [lo, hi];
  }
}
foreach n = 0...7 in defm W#n : Pair<"w"#n>;
defm A : Pair<"a">;
defm X : Pair<"x">;
def SP : Register<"sp">;
def RSP : Register<"rsp">;  // Of the return stack. No instruction names it.
def FLAGS : FlagsRegister<"flags">;

defvar Passed = [W0, W1, W2, W3, W4];
defvar Preserved = [W5, W6, W7];
class Halves<list<Register> pairs> {
  list<Register> Of = !listflatten(!foreach(pair, pairs, pair.SubRegs));
}
