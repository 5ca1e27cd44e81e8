jsprof_add_unittest(Writers SOURCES ChromeFormatsTest.cpp CollapsedTest.cpp PprofTest.cpp SaveTest.cpp
  LIBRARIES LLVM::Support Profiler::Input Profiler::Writers protozero::protozero simdjson::simdjson)
