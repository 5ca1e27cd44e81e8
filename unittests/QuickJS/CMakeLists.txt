add_library(TestRuntime STATIC TestRuntime.cpp)
target_link_libraries(TestRuntime PUBLIC TestSupport Profiler::QuickJS ProfilerQuickJSInternals)

jsprof_add_unittest(QuickJS
  SOURCES AccuracyTest.cpp BlockingTest.cpp CAPITest.cpp MannersTest.cpp RuntimesTest.cpp
    SignalSafetyTest.cpp SingleStepTest.cpp StacksTest.cpp StressTest.cpp
  LIBRARIES TestRuntime)
