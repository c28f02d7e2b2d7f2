// C's long double.
//
// Its values live in vector registers, so that allocation knows nothing of the x87's stack. Each
// operation is a sequence that pushes its operands, computes, and leaves that stack as it found it.
// The only way between the two kinds of register is through memory: the red zone below %rsp.

def f80 : ValueType<1, 80>;
def FR80 : RegisterClass<[f80], Vectors> { let SpillSize = 16; }
def : Moves<[FR80], MOVAPSrr, MOVPSrm, MOVPSmr>;

// A line that reaches the red zone, so many bytes down. In its text, @ stands for that address.
class Below<int depth, string text, int opcode, dag reg>
    : Line<!subst("@", "-"#depth#"(%rsp)", text),
           !con((ModRm opcode), reg, (ModRm (address_at RSP, !sub(0, depth))))>;
class OnStack<string mnemonic, int opcode, int digit, int depth = 16>
    : Below<depth, mnemonic#"\t@", opcode, (ModRm digit)>;
def Push80 : OnStack<"fldt", 0xdb, 5>;

defvar PushA = [Below<16, "movups\t$a, @", 0x0f11, (ModRm $a)>, Push80];
// The first operand ends on top.
defvar PushBoth = [Below<16, "movups\t$b, @", 0x0f11, (ModRm $b)>, Push80] # PushA;
// Two reads, since one of all 16 bytes would have to wait for the store to finish.
defvar PopResult = [
  OnStack<"fstpt", 0xdb, 7>, Below<16, "movq\t@, $dst", 0xf30f7e, (ModRm $dst)>,
  Line<"pinsrw\t$$4, -8(%rsp), $dst", (ModRmImm !or(Imm8, 0x660fc4), $dst, 4, (address_at RSP, -8))>
];

let Latency = 16, Defs = [RED_ZONE] in
class Extended<dag inputs, list<Line> lines, list<dag> patterns = []>
    : Instr<(outs FR80:$dst), inputs, "", patterns>, Lines<lines # PopResult>;

def LOAD80 : Extended<(ins addr:$m), [Line<"fldt\t$m", (ModRm 0xdb, 5, $m)>],
                      [(set FR80:$dst, (load addr:$m))]>;
let Defs = [RED_ZONE] in
def STORE80 : Instr<(outs), (ins FR80:$a, addr:$m), "", [(store FR80:$a, addr:$m)]>,
    Lines<PushA # [Line<"fstpt\t$m", (ModRm 0xdb, 7, $m)>]>;
defm X87 : Bits<FR80>;

class Extended2<string mnemonic, int opcode, SDNode op>
    : Extended<(ins FR80:$a, FR80:$b),
               PushBoth # [Line<mnemonic#"\t%st(1), %st", (Bytes opcode)>,
                           Line<"fstp\t%st(1)", (Bytes 0xddd9)>],
               [(op FR80:$a, FR80:$b)]>;
def ADD80 : Extended2<"fadd", 0xd8c1, fadd>;
def SUB80 : Extended2<"fsub", 0xd8e1, fsub>;
def MUL80 : Extended2<"fmul", 0xd8c9, fmul>;
def DIV80 : Extended2<"fdiv", 0xd8f1, fdiv>;
def SQRT80 : Extended<(ins FR80:$a), PushA # [Line<"fsqrt", (Bytes 0xd9fa)>], [(fsqrt FR80:$a)]>;
def RINT80 : Extended<(ins FR80:$a), PushA # [Line<"frndint", (Bytes 0xd9fc)>], [(frint FR80:$a)]>;
let Defs = [EFLAGS, RED_ZONE] in
def UCOMI80 : Compare<(ins FR80:$a, FR80:$b), "", [(fcmp FR80:$a, FR80:$b)]>,
    Lines<PushBoth # [Line<"fucomip\t%st(1), %st", (Bytes 0xdfe9)>,
                      Line<"fstp\t%st(0)", (Bytes 0xddd8)>]>;

class Widen80<string move, int opcode, Line push, Operand from, SDNode op>
    : Extended<(ins from:$a), [Below<16, move#"\t$a, @", opcode, (ModRm $a)>, push], [(op from:$a)]>;
def SS_TO_80 : Widen80<"movss", 0xf30f11, OnStack<"flds", 0xd9, 0>, FR32, fpextend>;
def SD_TO_80 : Widen80<"movsd", 0xf20f11, OnStack<"fldl", 0xdd, 0>, FR64, fpextend>;
def INT_TO_80 : Widen80<"movq", !or(Size64, 0x89), OnStack<"fildll", 0xdf, 5>, GR64, sint_to_fp>;

let Latency = 16, Defs = [RED_ZONE] in
class Narrow80<list<Line> pop, string move, Operand to, list<dag> patterns>
    : Instr<(outs to:$dst), (ins FR80:$a), "", patterns>,
      Lines<PushA # pop # [Below<16, move#"\t@, $dst", CodeOf<move>.Code, (ModRm $dst)>]>;
def SS_FROM_80 : Narrow80<[OnStack<"fstps", 0xd9, 3>], "movss", FR32, [(fpround FR80:$a)]>;
def SD_FROM_80 : Narrow80<[OnStack<"fstpl", 0xdd, 3>], "movsd", FR64, [(fpround FR80:$a)]>;
// The control word is set to round towards zero for the one instruction.
let Defs = [EFLAGS, RED_ZONE] in
def INT_FROM_80 : Narrow80<[
  OnStack<"fnstcw", 0xd9, 7, 20>, OnStack<"fnstcw", 0xd9, 7, 18>,
  Line<"orb\t$$12, -17(%rsp)", (ModRmImm !or(Byte.Code, 0x80), 1, 12, (address_at RSP, -17))>,
  OnStack<"fldcw", 0xd9, 5, 18>, OnStack<"fistpll", 0xdf, 7>, OnStack<"fldcw", 0xd9, 5, 20>
], "movq", GR64, [(fp_to_sint FR80:$a)]>;

// Results come back on the stack, the first on top. Each pair runs in the order written here.
let Defs = [RED_ZONE] in
def WRITE_ST0 : Instr<(outs), (ins FR80:$a), "">, Lines<PushA>;
let Uses = [ST0], Defs = [RED_ZONE] in
def WRITE_ST1 : Instr<(outs), (ins FR80:$a), "">, Lines<PushA # [Line<"fxch", (Bytes 0xd9c9)>]>;
def READ_ST0 : Extended<(ins), []> { let Defs = [ST0, RED_ZONE]; }
def READ_ST1 : Extended<(ins), []> { let Uses = [ST0]; }
