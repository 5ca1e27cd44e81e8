jsprof_add_library(Support
  SOURCES CBoundary.cpp Deflate.cpp HugePages.cpp JSONWriter.cpp OutputFile.cpp OutputStream.cpp
    Percent.cpp Threads.cpp UTF8.cpp WriteAll.cpp
  PRIVATE Threads::Threads ZLIB::ZLIB)
