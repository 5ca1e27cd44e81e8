#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

namespace jsprof::test {

/// An empty folder that is removed with its contents.
class ScratchFolder {
public:
  ScratchFolder() { EXPECT_NE(::mkdtemp(path_.data()), nullptr); }
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string &name) const { return path_ + "/" + name; }

  std::string read(const std::string &name) const {
    return (std::ostringstream() << std::ifstream(*this / name).rdbuf()).str();
  }
  void write(const std::string &name, const std::string &text) const {
    std::ofstream(*this / name) << text;
  }
  std::set<std::string> names() const {
    std::set<std::string> names;
    for (const auto &entry : std::filesystem::directory_iterator(path_))
      names.insert(entry.path().filename());
    return names;
  }

private:
  std::string path_ = testing::TempDir() + "jsprof-XXXXXX";
};

} // namespace jsprof::test
