// C's long double.
//
// Its values live in vector registers, so that allocation knows nothing of the x87's stack. Each
// operation is a sequence that pushes its operands, computes, and leaves that stack as it found it.
// The only way between the two kinds of register is through memory: the red zone below %rsp.

def f80 : ValueType<1, 80>;
def FR80 : RegisterClass<[f80], Vectors> { let SpillSize = 16; }
def : Moves<[FR80], MOVAPSrr, MOVPSrm, MOVPSmr>;

class Push80<string value> {
  string Text = "movups\t$"#value#", -16(%rsp)\n\tfldt\t-16(%rsp)\n\t";
}
defvar PushA = Push80<"a">.Text;
// The first operand ends on top.
defvar PushBoth = !strconcat(Push80<"b">.Text, PushA);
// Two reads, since one of all 16 bytes would have to wait for the store to finish.
defvar PopResult = "fstpt\t-16(%rsp)\n\tmovq\t-16(%rsp), $dst\n\tpinsrw\t$$4, -8(%rsp), $dst";

let Latency = 16 in
class Extended<dag inputs, string asm, list<dag> patterns = []>
    : Instr<(outs FR80:$dst), inputs, !strconcat(asm, PopResult), patterns>;

def LOAD80 : Extended<(ins addr:$m), "fldt\t$m\n\t", [(set FR80:$dst, (load addr:$m))]>;
def STORE80 : Instr<(outs), (ins FR80:$a, addr:$m), PushA#"fstpt\t$m", [(store FR80:$a, addr:$m)]>;
defm X87 : Bits<FR80>;

class Extended2<string mnemonic, SDNode op>
    : Extended<(ins FR80:$a, FR80:$b), PushBoth#mnemonic#"\t%st(1), %st\n\tfstp\t%st(1)\n\t",
               [(op FR80:$a, FR80:$b)]>;
def ADD80 : Extended2<"fadd", fadd>;
def SUB80 : Extended2<"fsub", fsub>;
def MUL80 : Extended2<"fmul", fmul>;
def DIV80 : Extended2<"fdiv", fdiv>;
def SQRT80 : Extended<(ins FR80:$a), PushA#"fsqrt\n\t", [(fsqrt FR80:$a)]>;
def RINT80 : Extended<(ins FR80:$a), PushA#"frndint\n\t", [(frint FR80:$a)]>;
def UCOMI80 : Compare<(ins FR80:$a, FR80:$b), PushBoth#"fucomip\t%st(1), %st\n\tfstp\t%st(0)",
                      [(fcmp FR80:$a, FR80:$b)]>;

class Widen80<string move, string push, Operand from, SDNode op>
    : Extended<(ins from:$a), move#"\t$a, -16(%rsp)\n\t"#push#"\t-16(%rsp)\n\t", [(op from:$a)]>;
def SS_TO_80 : Widen80<"movss", "flds", FR32, fpextend>;
def SD_TO_80 : Widen80<"movsd", "fldl", FR64, fpextend>;
def INT_TO_80 : Widen80<"movq", "fildll", GR64, sint_to_fp>;

let Latency = 16 in
class Narrow80<string pop, string move, Operand to, list<dag> patterns>
    : Instr<(outs to:$dst), (ins FR80:$a), PushA#pop#"\n\t"#move#"\t-16(%rsp), $dst", patterns>;
def SS_FROM_80 : Narrow80<"fstps\t-16(%rsp)", "movss", FR32, [(fpround FR80:$a)]>;
def SD_FROM_80 : Narrow80<"fstpl\t-16(%rsp)", "movsd", FR64, [(fpround FR80:$a)]>;
// The control word is set to round towards zero for the one instruction.
let Defs = [EFLAGS] in
def INT_FROM_80 : Narrow80<"fnstcw\t-20(%rsp)\n\tfnstcw\t-18(%rsp)\n\torb\t$$12, -17(%rsp)\n\t"
                           "fldcw\t-18(%rsp)\n\tfistpll\t-16(%rsp)\n\tfldcw\t-20(%rsp)",
                           "movq", GR64, [(fp_to_sint FR80:$a)]>;

// Results come back on the stack, the first on top. Each pair runs in the order written here.
def WRITE_ST0 : Instr<(outs), (ins FR80:$a), "movups\t$a, -16(%rsp)\n\tfldt\t-16(%rsp)">;
def WRITE_ST1 : Instr<(outs), (ins FR80:$a), PushA#"fxch"> { let Uses = [ST0]; }
def READ_ST0 : Extended<(ins), ""> { let Defs = [ST0]; }
def READ_ST1 : Extended<(ins), ""> { let Uses = [ST0]; }
