# The recorder: all that an embedder links to record and write profiles.
add_subdirectory(Support)
add_subdirectory(Model)
add_subdirectory(Sampling)
add_subdirectory(Writers)

if(JSPROF_BUILD_TOOLS)
  add_subdirectory(Input)
  add_subdirectory(Readers)
  add_subdirectory(Analysis)
  add_subdirectory(FlameGraph)
  add_subdirectory(Reports)
  add_subdirectory(SourceMaps)
endif()
