include "chaindag/target/machine.td"

defvar Word = i32;
include "odd.td"
