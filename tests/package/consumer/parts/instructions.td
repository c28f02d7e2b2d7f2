def MOV : Instr<(outs GR:$dst), (ins GR:$src), "mov $src, $dst">;
def LOAD : Instr<(outs GR:$dst), (ins addr:$mem), "load $mem, $dst">;
def STORE : Instr<(outs), (ins GR:$src, addr:$mem), "store $src, $mem">;
def : Moves<[GR], MOV, LOAD, STORE>;
