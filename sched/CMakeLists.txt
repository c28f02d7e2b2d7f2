chaindag_layer(sched
  SOURCES graph.cc partial_schedule.cc priority.cc ready_set.cc scheduler.cc unblocker.cc
  PUBLIC chaindag::machine)
