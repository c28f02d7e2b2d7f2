def BRANCH0 : Instr<(outs), (ins cond:$cc, GR:$a, bb:$to), "b$cc $a, zero, $to",
                    [(brcc cond:$cc, (cmp GR:$a, 0), bb:$to)]>;
