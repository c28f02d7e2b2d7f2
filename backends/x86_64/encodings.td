// What instructions are encoded with. encoding.cc turns each format into bytes.

// A code is an opcode as the manuals write it, with any prefix that is part of it, and these flags.
// The numbers are those of Flag in encoding.cc.
defvar Size16 = !shl(1, 32);
defvar Size64 = !shl(1, 33);  // REX.W, or VEX.W.
defvar ByteReg = !shl(1, 34);  // The register in this field is a byte,
defvar ByteRm = !shl(1, 35);   // or in that.
defvar Imm8 = !shl(1, 36);     // The immediate is a byte, whatever the size of the operands.
defvar Lock = !shl(1, 37);
defvar InFs = !shl(1, 38);
defvar Size256 = !shl(1, 39);
defvar AsVex = !shl(1, 40);
// The shorter VEX prefix cannot name a high register in `rm`. These say how one may move out of it:
// the two sources may change places, or the next opcode is the same move the other way round.
defvar Swaps = !shl(1, 41);
defvar Reverses = !shl(1, 42);

// `reg` is a register, or a digit that extends the opcode. `rm` is a register or an address.
def Bytes : Format<1>;        // As they are.
def ModRm : Format<3>;        // code, reg, rm
def ModRmImm : Format<4>;     // code, reg, immediate, rm. It takes any shorter form that there is.
def ModRmIf : Format<4>;      // code, condition, reg, rm
def InOpcode : Format<2>;     // code, register
def InOpcodeImm : Format<3>;  // code, register, immediate
def Vex : Format<4>;          // code, reg, second source, rm
def VexImm : Format<5>;       // code, reg, second source, immediate, rm
def Call : Format<1>;         // target
def Jump : Format<1>;         // target
def JumpIf : Format<2>;       // condition, target
def SkipIf : Format<2>;       // condition, a target that is near
// Under AsVex these are Vex and VexImm. Otherwise they leave the second source out.
def Sse : Format<4>;
def SseImm : Format<5>;
def Gather : Format<6>;       // code, reg, mask, base, vector of indices, scale

class Encoded<dag step> { list<dag> EncodedAs = [step]; }

// For an instruction that is several: the text and the bytes of each.
class Line<string text, dag step> {
  string Text = text;
  dag Step = step;
}
class Lines<list<Line> lines> {
  string Asm = !interleave(!foreach(line, lines, line.Text), "\n\t");
  list<dag> EncodedAs = !foreach(line, lines, line.Step);
}

// ---- Fixups. A distance counts from the end of its bytes. ----

class Field<int size, bit is_relative, string llvm> : Fixup<is_relative> {
  let Size = size;
  let Bias = !if(is_relative, !sub(0, size), 0);
  let Llvm = llvm;
}
def Near8 : Field<1, 1, "FK_Data_1">;
def Near32 : Field<4, 1, "reloc_branch_4byte_pcrel">;
def Relative32 : Field<4, 1, "reloc_riprel_4byte">;
def Signed32 : Field<4, 0, "reloc_signed_4byte">;
def Unsigned32 : Field<4, 0, "FK_Data_4">;
def Absolute64 : Field<8, 0, "FK_Data_8">;
def Got : Field<4, 1, "reloc_riprel_4byte@GOTPCREL">;
// With these two, the linker may use the address itself in place of its entry.
def GotRelaxed : Field<4, 1, "reloc_riprel_4byte_relax@GOTPCREL">;
def GotRelaxedRex : Field<4, 1, "reloc_riprel_4byte_relax_rex@GOTPCREL">;
def ThreadGot : Field<4, 1, "reloc_riprel_4byte@GOTTPOFF">;
def ThreadOffset : Field<4, 0, "reloc_signed_4byte@TPOFF">;
def TlsDescriptor : Field<4, 1, "reloc_riprel_4byte@TLSGD">;

// ---- Opcodes, by mnemonic ----

class Opcode<int opcode> { int Code = opcode; }
multiclass Opcodes<int prefix, dag table> {
  foreach i = !range(!size(table)) in
    def "op_" # !getdagname(table, i) : Opcode<!or(prefix, !getdagarg<int>(table, i))>;
}
class CodeOf<string mnemonic> { int Code = !cast<Opcode>("op_" # mnemonic).Code; }
// An instruction whose mnemonic is not listed has no encoding, and goes to the assembler as text.
class Listed<string mnemonic, dag step, int flags = 0> {
  list<dag> EncodedAs =
      !if(!exists<Opcode>("op_" # mnemonic),
          [!con(!setdagop((ops !or(!cast<Opcode>("op_" # mnemonic).Code, flags)), !getdagop<Format>(step)),
                step)],
          []<dag>);
}

// The digits that choose an operation in its group.
defm "" : Opcodes<0, (ops 0:$add, 1:$or, 2:$adc, 3:$sbb, 4:$and, 5:$sub, 6:$xor, 7:$cmp, 0:$rol,
                          1:$ror, 4:$shl, 5:$shr, 7:$sar, 0:$inc, 1:$dec)>;

foreach form = ["ps", "pd", "ss", "sd"] in {
  defvar prefix = !cond(!eq(form, "ps") : 0x0f00, !eq(form, "pd") : 0x660f00,
                        !eq(form, "ss") : 0xf30f00, true : 0xf20f00);
  defvar swaps = !if(!eq(!substr(form, 0, 1), "p"), Swaps, 0);
  defvar table = (ops 0x51:$sqrt, !or(swaps, 0x58):$add, !or(swaps, 0x59):$mul, 0x5c:$sub, 0x5d:$min,
                      0x5e:$div, 0x5f:$max, 0xc2:$cmp);
  foreach i = !range(!size(table)) in
    def "op_" # !getdagname(table, i) # form : Opcode<!or(prefix, !getdagarg<int>(table, i))>;
}
defm "" : Opcodes<0x0f00, (ops
    0x10:$movups, 0x28:$movaps, 0x2e:$ucomiss, 0x50:$movmskps, 0x52:$rsqrtps, 0x53:$rcpps,
    0x5a:$cvtps2pd, 0x5b:$cvtdq2ps, 0xc6:$shufps)>;
defm "" : Opcodes<!or(Swaps, 0x0f00), (ops 0x54:$andps, 0x56:$orps, 0x57:$xorps)>;
defm "" : Opcodes<0xf30f00, (ops
    0x10:$movss, 0x2a:$cvtsi2ss, 0x2c:$cvttss2si, 0x2d:$cvtss2si, 0x52:$rsqrtss, 0x53:$rcpss,
    0x5a:$cvtss2sd, 0x5b:$cvttps2dq, 0x70:$pshufhw, 0xe6:$cvtdq2pd)>;
defm "" : Opcodes<0xf20f00, (ops
    0x10:$movsd, 0x2a:$cvtsi2sd, 0x2c:$cvttsd2si, 0x2d:$cvtsd2si, 0x5a:$cvtsd2ss, 0x70:$pshuflw,
    0x7c:$haddps, 0x7d:$hsubps, 0xd0:$addsubps, 0xe6:$cvtpd2dq, 0xf0:$lddqu)>;
defm "" : Opcodes<0x660f00, (ops
    0x2e:$ucomisd, 0x50:$movmskpd, 0x5a:$cvtpd2ps, 0x5b:$cvtps2dq, 0x60:$punpcklbw, 0x61:$punpcklwd,
    0x62:$punpckldq, 0x63:$packsswb, 0x64:$pcmpgtb, 0x65:$pcmpgtw, 0x66:$pcmpgtd, 0x67:$packuswb,
    0x68:$punpckhbw, 0x69:$punpckhwd, 0x6a:$punpckhdq, 0x6b:$packssdw, 0x6c:$punpcklqdq,
    0x6d:$punpckhqdq, 0x70:$pshufd, 0x7c:$haddpd, 0x7d:$hsubpd, 0xc4:$pinsrw, 0xd0:$addsubpd,
    0xd1:$psrlw, 0xd2:$psrld, 0xd3:$psrlq, 0xd7:$pmovmskb, 0xd8:$psubusb, 0xd9:$psubusw, 0xdf:$pandn,
    0xe1:$psraw, 0xe2:$psrad, 0xe6:$cvttpd2dq, 0xe8:$psubsb, 0xe9:$psubsw, 0xf1:$psllw, 0xf2:$pslld,
    0xf3:$psllq, 0xf8:$psubb, 0xf9:$psubw, 0xfa:$psubd, 0xfb:$psubq)>;
defm "" : Opcodes<!or(Swaps, 0x660f00), (ops
    0x74:$pcmpeqb, 0x75:$pcmpeqw, 0x76:$pcmpeqd, 0xd4:$paddq, 0xd5:$pmullw, 0xda:$pminub, 0xdb:$pand,
    0xdc:$paddusb, 0xdd:$paddusw, 0xde:$pmaxub, 0xe0:$pavgb, 0xe3:$pavgw, 0xe4:$pmulhuw, 0xe5:$pmulhw,
    0xea:$pminsw, 0xeb:$por, 0xec:$paddsb, 0xed:$paddsw, 0xee:$pmaxsw, 0xef:$pxor, 0xf4:$pmuludq,
    0xf5:$pmaddwd, 0xf6:$psadbw, 0xfc:$paddb, 0xfd:$paddw, 0xfe:$paddd)>;
defm "" : Opcodes<0x660f3800, (ops
    0x00:$pshufb, 0x01:$phaddw, 0x02:$phaddd, 0x03:$phaddsw, 0x04:$pmaddubsw, 0x05:$phsubw,
    0x06:$phsubd, 0x07:$phsubsw, 0x08:$psignb, 0x09:$psignw, 0x0a:$psignd, 0x0b:$pmulhrsw,
    0x0c:$permilps, 0x0d:$permilpd, 0x0e:$testps, 0x0f:$testpd, 0x16:$permps, 0x17:$ptest,
    0x18:$broadcastss, 0x19:$broadcastsd, 0x1c:$pabsb, 0x1d:$pabsw, 0x1e:$pabsd,
    0x20:$pmovsxbw, 0x21:$pmovsxbd, 0x22:$pmovsxbq, 0x23:$pmovsxwd, 0x24:$pmovsxwq, 0x25:$pmovsxdq,
    0x28:$pmuldq, 0x29:$pcmpeqq, 0x2b:$packusdw, 0x2c:$maskmovps, 0x2d:$maskmovpd,
    0x30:$pmovzxbw, 0x31:$pmovzxbd, 0x32:$pmovzxbq, 0x33:$pmovzxwd, 0x34:$pmovzxwq, 0x35:$pmovzxdq,
    0x36:$permd, 0x37:$pcmpgtq, 0x38:$pminsb, 0x39:$pminsd, 0x3a:$pminuw, 0x3b:$pminud, 0x3c:$pmaxsb,
    0x3d:$pmaxsd, 0x3e:$pmaxuw, 0x3f:$pmaxud, 0x40:$pmulld, 0x41:$phminposuw, 0x45:$psrlvd,
    0x46:$psravd, 0x47:$psllvd, !or(Size64, 0x45):$psrlvq, !or(Size64, 0x47):$psllvq,
    0x58:$pbroadcastd, 0x59:$pbroadcastq, 0x78:$pbroadcastb, 0x79:$pbroadcastw, 0x8c:$pmaskmovd,
    !or(Size64, 0x8c):$pmaskmovq, 0xdb:$aesimc, 0xdc:$aesenc, 0xdd:$aesenclast, 0xde:$aesdec,
    0xdf:$aesdeclast)>;
defm "" : Opcodes<0x660f3a00, (ops
    !or(Size64, 0x00):$permq, 0x02:$pblendd, 0x06:$perm2f128, 0x08:$roundps, 0x09:$roundpd,
    0x0a:$roundss, 0x0b:$roundsd, 0x0e:$pblendw, 0x0f:$palignr, 0x14:$pextrb, 0x16:$pextrd,
    !or(Size64, 0x16):$pextrq, 0x20:$pinsrb, 0x21:$insertps, 0x22:$pinsrd, !or(Size64, 0x22):$pinsrq,
    0x40:$dpps, 0x41:$dppd, 0x42:$mpsadbw, 0x44:$pclmulqdq, 0x60:$pcmpestrm, 0x61:$pcmpestri,
    0x62:$pcmpistrm, 0x63:$pcmpistri, 0xdf:$aeskeygenassist)>;
defm "" : Opcodes<0, (ops
    0x8b:$movl, !or(Size64, 0x8b):$movq, !or(ByteRm, 0x0fb6):$movzbl, 0x0fb7:$movzwl,
    !or(ByteRm, 0x0fbe):$movsbl, !or(Size64, ByteRm, 0x0fbe):$movsbq, 0x0fbf:$movswl,
    !or(Size64, 0x0fbf):$movswq, !or(Size64, 0x63):$movslq)>;
