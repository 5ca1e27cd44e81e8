# The recorder: all that an embedder links to record and write profiles.
add_subdirectory(Model)

if(JSPROF_BUILD_TOOLS)
  add_subdirectory(Input)
  add_subdirectory(Analysis)
  add_subdirectory(Reports)
  add_subdirectory(SourceMaps)
endif()
