chaindag_layer(alias
  SOURCES dependence_graph.cc oracle.cc ordering.cc
  PUBLIC chaindag::dag)
