// A project's own GoogleTest files: which they are, and the program that they make.
#pragma once

#include "packages/operator_source.h"
#include "toolchain/project/cmake_calls.h"

namespace asctwin {

enum class TestKind { Host, Kernel };

// "host" or "kernel".
std::string_view NameOf(TestKind kind);

class UnitTests {
 public:
  UnitTests(OperatorSource& source, TestKind kind, bool debug);

  TestKind Kind() const { return kind_; }
  // For any chip.
  bool Exist() const { return !AllFiles().empty(); }
  const fs::path& Folder() const { return folder_; }
  // The chip that the process has chosen. If none, one that the operator lists and has tests for.
  const Chip& TheChip() const { return *chip_; }

  struct Program {
    fs::path path;  // Empty if no file is for this chip.
    std::vector<fs::path> leftOut;
  };
  // The two arguments are for kernel tests.
  Program Build(const Arguments& defines, bool checked) const;

  // Makes in `scratch` the folder that the tests expect to run in: build/tests/ut/op_host or op_kernel, under links to
  // all that the repository holds.
  fs::path MakeWorkingFolder(const fs::path& scratch) const;

 private:
  std::vector<fs::path> AllFiles() const;
  std::vector<fs::path> FilesFor(const Chip& chip) const;
  const Chip& ChooseChip() const;
  std::vector<fs::path> HelperFolders() const;
  std::vector<fs::path> Includes(bool withProject) const;
  Arguments HostTestFlags(bool withProject) const;
  Arguments CompileSupport(const std::vector<fs::path>& tests) const;
  fs::path BuildHostTests(std::vector<fs::path>& tests) const;
  fs::path BuildKernelTests(std::vector<fs::path>& tests, const Arguments& defines, bool checked) const;

  OperatorSource& source_;
  const Project& project_;
  const TestKind kind_;
  const bool debug_;
  const fs::path folder_;
  fs::path root_;  // Of the repository, or of a project that stands alone.
  std::vector<CMakeCall> calls_;
  const Chip* chip_;
};

}  // namespace asctwin
