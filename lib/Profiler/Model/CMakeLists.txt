jsprof_add_library(Model
  SOURCES Merge.cpp Profile.cpp StackFrame.cpp TableImporter.cpp Tables.cpp Timeline.cpp)
