// Linked into each program that `asctwin ut` builds. It enters the tests' working folder, and logs how far they got.
#if !__has_include(<gtest/gtest.h>)
#error \
    "GoogleTest is not installed; install it (on Debian, libgtest-dev), or name its folders in CPATH and LIBRARY_PATH"
#endif
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace {

class Logger : public testing::EmptyTestEventListener {
  // By now GoogleTest has noted the folder that the paths in its flags start from.
  void OnTestProgramStart(const testing::UnitTest&) override {
    if (const char* path = std::getenv("ASCTWIN_UT_LOG")) log_.open(path);
    if (const char* folder = std::getenv("ASCTWIN_UT_FOLDER"); folder != nullptr && chdir(folder) != 0) {
      std::perror(folder);
      std::exit(EXIT_FAILURE);
    }
  }
  void OnTestIterationStart(const testing::UnitTest& tests, int) override {
    log_ << "planned " << tests.test_to_run_count() << std::endl;
  }
  void OnTestStart(const testing::TestInfo& test) override {
    log_ << "started " << test.test_suite_name() << '.' << test.name() << std::endl;
  }
  void OnTestEnd(const testing::TestInfo& test) override {
    log_ << (test.result()->Failed() ? "failed" : test.result()->Skipped() ? "skipped" : "passed") << std::endl;
  }

  std::ofstream log_;
};

[[maybe_unused]] const bool kListens = (testing::UnitTest::GetInstance()->listeners().Append(new Logger), true);

}  // namespace

// A project may have its own.
__attribute__((weak)) int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
