LOCUS       P1   6 aa   linear
DEFINITION  .
ORIGIN
        1 mkvlef
//
