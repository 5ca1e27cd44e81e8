jsprof_add_unittest(Inspector
  SOURCES AddressTest.cpp CInterfaceTest.cpp DeviceProtocolTest.cpp InspectorTest.cpp SessionTest.cpp
  LIBRARIES Profiler::Inspector)
