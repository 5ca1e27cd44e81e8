jsprof_add_library(Input
  SOURCES Input.cpp InputBuffer.cpp Surrogates.cpp
  PRIVATE LLVM::Support ZLIB::ZLIB)
