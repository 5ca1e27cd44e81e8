jsprof_add_unittest(Sampling SOURCES RecordingTest.cpp SamplerTest.cpp LIBRARIES Profiler::Sampling)
