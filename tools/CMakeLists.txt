chaindag_program(chaindag-tblgen SOURCES tblgen_main.cc LIBRARIES chaindag::target chaindag_llvm)
chaindag_program(chaindag SOURCES chaindag_main.cc LIBRARIES chaindag::driver 
                 chaindag::thumb chaindag::x86_64)
