include "chaindag/target/machine.td"

defvar Word = i64;
include "odd.td"
