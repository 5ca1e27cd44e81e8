jsprof_add_unittest(QuickJS
  SOURCES
    AccuracyTest.cpp
    BlockingTest.cpp
    CAPITest.cpp
    MannersTest.cpp
    RuntimesTest.cpp
    SignalSafetyTest.cpp
    SingleStepTest.cpp
    StacksTest.cpp
    StressTest.cpp
    TestRuntime.cpp
  LIBRARIES Profiler::QuickJS ProfilerQuickJSInternals)
