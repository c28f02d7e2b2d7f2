chaindag_layer(sched
  SOURCES graph.cc partial_schedule.cc post_ra_graph.cc post_ra_scheduler.cc priority.cc
          ready_set.cc scheduler.cc source_order.cc unblocker.cc
  PUBLIC chaindag::alias chaindag::machine)
