jsprof_add_unittest(Analysis
  SOURCES CallTreeTest.cpp ClassesTest.cpp DiffTest.cpp FilterTest.cpp ReportTest.cpp
  LIBRARIES Profiler::Analysis)
