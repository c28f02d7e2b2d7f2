include "chaindag/target/machine.td"

def R0 : Register<"r0", 0>;
def SP : Register<"sp", 1>;
def GR : RegisterClass<[i16], [R0]>;
def addr : AddressMode;

include "parts/instructions.td"

def TinyConvention : CallingConv {
  let SlotSize = 2;
  let StackAlign = 2;
}

def Tiny : Machine {
  let PointerType = i16;
  let StackPointer = SP;
  let Convention = TinyConvention;
}
