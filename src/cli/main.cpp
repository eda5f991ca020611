#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "cli/compile_commands.h"
#include "cli/completion.h"
#include "cli/profile_command.h"
#include "toolchain/driver/program.h"

namespace asctwin {
namespace {

// One value each time that it is given, so that it never swallows a file name.
void AddRepeated(CLI::App* command, const std::string& name, Arguments& values, const std::string& valueName,
                 const std::string& help) {
  command->add_option(name, values, help)->allow_extra_args(false)->type_name(valueName);
}

void AddCompiling(CLI::App* command, Options& options) {
  command
      ->add_option("--soc", options.chip,
                   "The chip, by its full or short name (default: Ascend910B1, or the operator's first)")
      ->type_name("NAME");
  command->add_flag("--debug", options.debug, "Compile with -O0 -g");
  AddRepeated(command, "-I", options.includes, "DIR", "Also look for headers here");
}

// For the commands that take an operator project.
void AddOpbase(CLI::App* command) {
  command
      ->add_option_function<std::string>(
          "--opbase", [](const std::string& folder) { setenv("ASCTWIN_OPBASE", fs::absolute(folder).c_str(), 1); },
          "Your copy of opbase, which has atvoss (default: the repository's)")
      ->type_name("DIR");
}

void AddChecking(CLI::App* command, Options& options) {
  command->add_option("--check", options.check, "What a finding does (default: error)")->type_name("off|warn|error");
  command->add_flag("--strict", options.strict,
                    "Also warn of what changes no result, such as leaks and redundant flags");
  command->add_option("--report", options.report, "Write the findings as JSON")->type_name("FILE");
  command->add_option("--sarif", options.sarif, "Write the findings as SARIF, for a code host")->type_name("FILE");
  command->add_option("--baseline", options.baseline, "Leave out the findings that this earlier report has")
      ->type_name("REPORT.json");
  AddRepeated(command, "--suppress", options.suppressions, "KIND[:FILE]",
              "Leave out findings of this kind, in files that match");
}

void AddProgram(CLI::App* command, Options& options) {
  AddRepeated(command, "-D", options.defines, "NAME[=VALUE]", "Define a macro");
  command->add_option("--npu-arch", options.architecture, "The architecture, in place of a chip")
      ->type_name("dav-2201|dav-3510");
}

void AddOperands(CLI::App* command, Options& options) {
  AddRepeated(command, "-i,--input", options.call.inputs, "NAME=FILE", "An input; repeat the name for a list");
  AddRepeated(command, "-a,--attr", options.call.attributes, "NAME=VALUE", "An attribute, such as alpha=2 or axes=0,1");
  AddRepeated(command, "-o,--output", options.call.outputs, "NAME=FILE",
              "Where an output goes; repeat the name for a list");
  AddRepeated(command, "--shape", options.call.shapes, "NAME=2,3", "An output's shape, in place of the inferred one");
  AddRepeated(command, "--dtype", options.call.types, "NAME=TYPE",
              "An output's type, or the type to take an input's bits as");
  AddRepeated(command, "--format", options.call.formats, "NAME=FORMAT",
              "A tensor's format, such as FRACTAL_NZ, for which its file holds plain matrices");
  command->add_option("--op", options.call.operatorName, "Which operator, if the project has several")
      ->type_name("NAME");
}

CLI::App* AddProfile(CLI::App& app, Options& options, ProfileOptions& wanted) {
  CLI::App* command =
      app.add_subcommand("profile", "Count a program's or an operator's work, and estimate its time on the chip");
  command
      ->add_option("FILE", options.sources,
                   "A program's sources, whose own arguments go after --; or one operator, as for call")
      ->required();
  command->add_option("--report", wanted.report, "Write the counts, estimates and advice as JSON")->type_name("FILE");
  command->add_option("--trace", wanted.trace, "Write the timeline as a Chrome trace, for Perfetto")->type_name("FILE");
  command->add_option("--html", wanted.page, "Write all of it as one page")->type_name("FILE");
  command->add_option("--compare", wanted.compare, "Show what has changed since this report")->type_name("OLD.json");
  command->add_option("--max-slowdown", wanted.mostSlowdown, "Fail if an estimate has grown by more")
      ->type_name("PERCENT")
      ->needs("--compare")
      ->check(CLI::Range(0.0, 1e6).description(""));
  AddCompiling(command, options);
  AddProgram(command, options);
  AddOperands(command, options);
  command->add_option("--case", wanted.oneCase, "Make the operator's inputs from this entry of a case file")
      ->type_name("JSON")
      ->excludes("-i", "-a", "-o", "--shape", "--dtype", "--format");
  AddOpbase(command);
  return command;
}

// The sweep is written in Python, so most of these values are only checked here, and then passed on as text.
CLI::App* AddTest(CLI::App& app, Options& options) {
  CLI::App* test =
      app.add_subcommand("test", "Sweep operators' types and shapes against a reference, with the checker on");
  const auto add = [&](const std::string& name, const std::string& valueName, const std::string& help) {
    return test->add_option(name, help)->type_name(valueName)->take_last();
  };
  const auto within = [](auto lowest, auto highest) { return CLI::Range(lowest, highest).description(""); };
  const CLI::Validator isFile = CLI::ExistingFile.description("");
  test->add_option("OP_DIR", options.sources, "Projects, folders of projects, packages, or operators' names")
      ->required();
  add("--op", "NAME", "Only this one of a project's operators");
  add("--golden", "FILE.py", "The reference (default: tests/assets/golden.py)")->check(isFile);
  add("--cases", "FILE.json", "Shapes, ranges and attributes (default: tests/assets/cases.json)")->check(isFile);
  add("--case", "JSON", "One entry of such a file, as a failure prints it")->excludes("--cases");
  add("--types", "A,B", "Only combinations with one of these")->take_all();
  add("--seed", "N", "For sizes, values and --sample (default: 0)")->check(within(int64_t{0}, int64_t{UINT32_MAX}));
  add("--rtol", "X", "The relative tolerance of floats, in place of each output's own")->check(within(0.0, 1e30));
  add("--atol", "X", "The absolute one")->check(within(0.0, 1e30));
  add("--timeout", "SECONDS", "For each case (default: 20)")->check(within(0.1, 1e6));
  add("-j,--jobs", "N", "Operators at a time (default: one for each processor)")->check(within(1, 1024));
  test->add_flag("--without-op-api", options.withoutOpApi, "Do not build op_api/");
  add("--junit", "FILE", "Write the results as JUnit XML");
  test->add_flag("--build-only")->description("Compile the host code, one kernel variant and op_api/, and run nothing");
  add("--sample", "N", "Only this many of the operators, drawn at random by --seed")->check(within(1, 1000000));
  add("--shard", "K/N", "Only every Nth operator, starting with the Kth");
  add("--budget", "N", "How long the search for new paths goes on (default: 100; 0 for none)")
      ->check(within(0, 1000000));
  add("--coverage", "FILE", "Write the lines that ran, as lcov data");
  add("--save-cases", "FILE.json", "Write the cases that reached new paths, as a case file");
  AddCompiling(test, options);
  AddOpbase(test);
  AddChecking(test, options);
  test->get_option("--check")->check(CLI::IsMember({"off", "warn", "error"}).description(""));
  return test;
}

Arguments SettingsOf(const CLI::App& command) {
  Arguments settings;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& value : option->results()) settings.push_back(option->get_single_name() + '=' + value);
  }
  return settings;
}

// An operator's host code runs in this process, and its static initialisers run outside any trap.
void RefuseEarlySuccess(int status, void* hasFinished) {
  if (status != 0 || *static_cast<const bool*>(hasFinished)) return;
  std::fputs("asctwin: error: the operator's code has ended the process\n", stderr);
  std::exit(kExitBadInput);
}

int Main(Arguments arguments) {
  if (!arguments.empty() && arguments[0] == "cc" && arguments.size() > 1 && arguments[1] != "--help" &&
      arguments[1] != "-h") {
    return DriveCompiler({arguments.begin() + 1, arguments.end()}, Driver::Cc) == 0 ? 0 : kExitBadInput;
  }
  // Only the toolkit's scripts of that name give this, so the help leaves it out.
  if (!arguments.empty() && arguments[0] == "bisheng")
    return DriveCompiler({arguments.begin() + 1, arguments.end()}, Driver::Bisheng) == 0 ? 0 : 1;
  if (arguments.size() > 1 && arguments[0] == "gdb" && arguments[1] != "--help" && arguments[1] != "-h")
    return GdbCommand({arguments.begin() + 1, arguments.end()});
  Options options;
  if (const auto dashes = std::find(arguments.begin(), arguments.end(), "--");
      dashes != arguments.end() && (arguments[0] == "run" || arguments[0] == "ut" || arguments[0] == "profile")) {
    options.programArguments.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }

  CLI::App app("Builds, runs and checks Ascend C operators on the CPU.", "asctwin");
  app.set_version_flag("--version", "asctwin " ASCTWIN_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Exit status: 0 success; 1 a wrong result; 2 bad usage, bad input or a compile error; 3 a finding of severity "
      "error.");

  CLI::App* run = app.add_subcommand("run", "Compile and run a program; its own arguments go after --");
  run->add_option("FILE", options.sources, "Its .asc and .cpp files")->required();
  AddCompiling(run, options);
  AddProgram(run, options);
  run->add_option("--cce-auto-sync", options.autoSync, "Whether the compiler is taken to add flags (default: on)")
      ->type_name("on|off");
  AddChecking(run, options);

  CLI::App* cc = app.add_subcommand("cc", "Compile as g++ does, with asctwin's headers and libraries");
  cc->footer("Takes g++'s flags, .asc files, <<<>>>, --npu-arch=dav-2201|dav-3510 and --cce-auto-sync=on|off.");

  CLI::App* build = app.add_subcommand("build", "Build an operator project into a package with aclnn functions");
  build->add_option("OP_DIR", options.folder, "The folder with op_host and op_kernel")->required();
  build->add_option("-o,--output", options.package, "The package's folder")->required()->type_name("PKG");
  build->add_flag("--all-variants", options.allVariants, "Compile every type and tiling key now, and not on first use");
  build->add_flag("--portable", options.portable, "The same, for every chip that the OpDef lists and any processor");
  build->add_flag("--without-op-api", options.withoutOpApi, "Leave op_api/ out, and generate the aclnn functions");
  build->add_flag("-q,--quiet", options.quiet, "Print only warnings and errors");
  // Only find_package(ASC) gives this, so the help leaves it out.
  build->add_flag("--from-cmake", options.fromCMake)->group("");
  AddCompiling(build, options);
  AddOpbase(build);

  CLI::App* call = app.add_subcommand("call", "Run one operator on NumPy files");
  call->add_option("OP_DIR", options.folder, "A project, a package, or the name of a built-in or packaged operator")
      ->required();
  AddOperands(call, options);
  call->add_flag("-v,--verbose", options.call.verbose, "Print what tiling decided, and the UB used");
  AddCompiling(call, options);
  AddOpbase(call);
  AddChecking(call, options);

  const CLI::App* test = AddTest(app, options);
  ProfileOptions profileOptions;
  const CLI::App* profile = AddProfile(app, options, profileOptions);
  CLI::App* ut = app.add_subcommand("ut", "Build and run a project's own GoogleTest files; their flags go after --");
  ut->add_option("OP_DIR", options.folder, "The folder with op_host, op_kernel and tests/ut")->required();
  ut->add_option("--only", options.testKind, "Run one kind of test (default: both)")->type_name("host|kernel");
  AddCompiling(ut, options);
  AddOpbase(ut);
  AddRepeated(ut, "-D", options.defines, "NAME[=VALUE]", "Define a macro for the kernel and its tests");
  AddChecking(ut, options);

  CLI::App* create = app.add_subcommand("new", "Write a small working operator project, with its reference");
  create->add_option("NAME", options.folder, "Its folder, which also names the operator")->required();
  const CLI::App* env = app.add_subcommand("env", "Print the exports that make builds find asctwin as their toolkit");

  std::string type;
  CLI::App* editor = app.add_subcommand("compile-commands", "Write the compile_commands.json that clangd needs");
  editor->add_option("PATH", options.sources, "Operator projects, programs' sources, or CMake's build folders")
      ->required();
  editor->add_option("--type", type, "Show a kernel with this type, such as float16 (default: its first)")
      ->type_name("TYPE");
  AddCompiling(editor, options);
  editor->remove_option(editor->get_option("--debug"));
  AddProgram(editor, options);
  AddOpbase(editor);

  CLI::App* gdb = app.add_subcommand("gdb", "Debug under gdb, which then prints tensors and stops at findings");
  gdb->add_option("COMMAND", "`run ...`, `call ...` or any program. Options of gdb's come first, and end with --")
      ->required();

  std::string size;
  CLI::App* cache = app.add_subcommand("cache", "Show the build cache, or make it smaller");
  cache->add_option("--limit", size, "Remove the least recently used results until it is this small, such as 500M")
      ->type_name("SIZE");
  cache
      ->add_flag_callback(
          "--clear", [&] { size = "0K"; }, "Remove all results")
      ->excludes("--limit");

  std::string shell;
  CLI::App* completion = app.add_subcommand("completion", "Print a script that makes a shell complete these commands");
  completion->add_option("SHELL", shell)
      ->required()
      ->type_name("bash|zsh")
      ->check(CLI::IsMember({"bash", "zsh"}).description(""));

  try {
    std::reverse(arguments.begin(), arguments.end());
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kExitBadInput;
  }
  if (*run) return RunCommand(options);
  if (*build) return BuildCommand(options);
  if (*call) return CallCommand(options);
  if (*test) return TestCommand(SettingsOf(*test));
  if (*profile) return ProfileCommand(options, profileOptions);
  if (*ut) return UnitTestCommand(options);
  if (*create) return NewCommand(options);
  if (*env) return EnvCommand();
  if (*editor) return CompileCommandsCommand(options, type);
  if (*cache) return CacheCommand(size);
  if (*completion) return fmt::print("{}", CompletionScript(app, shell)), 0;
  fmt::print(stderr, "{}", app.help());
  return kExitBadInput;
}

}  // namespace
}  // namespace asctwin

int main(int argc, char** argv) {
  bool hasFinished = false;
  int status = asctwin::kExitBadInput;
  on_exit(asctwin::RefuseEarlySuccess, &hasFinished);
  try {
    status = asctwin::Main({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "asctwin: error: %s\n", error.what());
  }
  hasFinished = true;
  std::exit(status);
}
