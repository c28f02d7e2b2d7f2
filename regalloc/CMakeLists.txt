chaindag_layer(regalloc
  SOURCES allocator.cc assigner.cc checker.cc coalescer.cc live_ins.cc live_ranges.cc
          occupancy.cc region_splitter.cc rewriter.cc ssa_destruction.cc
  PUBLIC chaindag::machine)
