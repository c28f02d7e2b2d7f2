chaindag_program(chaindag-tblgen SOURCES tblgen_main.cc LIBRARIES chaindag::target chaindag_llvm)
chaindag_publish(chaindag-tblgen chaindag-tblgen)

chaindag_program(chaindag SOURCES chaindag_main.cc LIBRARIES chaindag::driver
                 chaindag::thumb chaindag::x86_64)
chaindag_publish(chaindag chaindag)
