chaindag_program(chaindag-tblgen SOURCES tblgen_main.cc LIBRARIES chaindag::target chaindag_llvm)
