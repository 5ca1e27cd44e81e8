jsprof_add_unittest(Reports SOURCES ReportsTest.cpp LIBRARIES Profiler::Reports)
