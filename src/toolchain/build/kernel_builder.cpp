#include "toolchain/build/kernel_builder.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <gnu/lib-names.h>

#include <cctype>

#include "asctwin/host/template_key.h"
#include "asctwin/host/tiling_data.h"
#include "base/error.h"
#include "framework/operator/template_key.h"
#include "numerics/elements.h"
#include "toolchain/build/host_linker.h"
#include "toolchain/driver/compiler.h"
#include "toolchain/driver/device_source.h"

namespace asctwin {
namespace {

using ArgumentKind = TemplateArgument::Kind;

std::optional<std::string> FindKernelType(ElementType type) {
  using E = ElementType;
  if (type == E::Int4) return "int4b_t";
  if (static_cast<int>(type) < kElementTypeLimit && (SetOf(type) & (types::kInts | types::kBF16)) != 0)
    return fmt::format("{}_t", NameOf(type));
  static const std::map<E, std::string> names = {{E::Float32, "float"},
                                                 {E::Float16, "half"},
                                                 {E::Float64, "double"},
                                                 {E::Complex32, "complex32"},
                                                 {E::Complex64, "complex64"},
                                                 {E::Bool, "bool"},
                                                 {E::Bit, "uint8_t"},
                                                 {E::HiFloat8, "hifloat8_t"},
                                                 {E::Float8E5M2, "fp8_e5m2_t"},
                                                 {E::Float8E4M3, "fp8_e4m3fn_t"},
                                                 {E::Float8E8M0, "fp8_e8m0_t"},
                                                 {E::Float4E2M1, "fp4x2_e2m1_t"},
                                                 {E::Float4E1M2, "fp4x2_e1m2_t"}};
  return names.contains(type) ? std::optional(names.at(type)) : std::nullopt;
}

std::string KernelTypeOf(ElementType type) {
  if (const auto name = FindKernelType(type)) return *name;
  throw Error("kernels on {} are not supported yet", NameOf(type));
}

// The three macros that describe one parameter, by name.
std::map<std::string, std::string> MacrosOf(const Operator& op, const Variant& variant, size_t parameter) {
  std::string name = op.Parameters()[parameter].name + (op.InPlaceInput(parameter) ? "_REF" : "");
  for (char& letter : name)
    letter = std::isalnum(static_cast<unsigned char>(letter)) != 0 ? static_cast<char>(std::toupper(letter)) : '_';
  const ElementType type = variant.combination.types[parameter];
  if (type == ElementType::Undefined) return {};
  return {{"DTYPE_" + name, KernelTypeOf(type)},
          {"ORIG_DTYPE_" + name, std::to_string(static_cast<int>(type))},
          {"FORMAT_" + name, std::to_string(variant.combination.formats[parameter])}};
}

void DeclareStruct(const optiling::TilingDef& tiling, std::set<std::string>& declared, std::string& code) {
  // The structs of the high-level APIs have qualified names, and kernel_tiling.h declares them.
  if (std::string_view(tiling.StructName()).starts_with("AscendC::")) {
    code += "#include \"kernel_tiling/kernel_tiling.h\"\n";
    return;
  }
  if (!declared.insert(tiling.StructName()).second) return;
  std::string fields;
  for (const auto& field : tiling.Fields()) {
    if (field.elementBytes == 0) DeclareStruct(tiling.Nested(field), declared, code);
    const std::string type =
        field.elementBytes == 0 ? fmt::format("alignas(8) {}", tiling.Nested(field).StructName()) : field.type;
    fields += fmt::format("  {} {}{} = {{}};\n", type, field.name,
                          field.arrayLength != 0 ? fmt::format("[{}]", field.arrayLength) : "");
  }
  code += fmt::format("struct alignas(8) {} {{\n{}}};\n", tiling.StructName(), fields);
}

// Gives their names, by what they are registered for.
std::map<std::string, std::string> DeclareStructs(const Operator& op, std::set<std::string> declared,
                                                  std::string& code) {
  std::map<std::string, std::string> registered;
  for (const auto& [key, make] : op.registry.tilingStructs) {
    if (!key.starts_with(op.name)) continue;
    const std::unique_ptr<optiling::TilingDef> tiling(make());
    registered[key] = tiling->StructName();
    DeclareStruct(*tiling, declared, code);
  }
  return registered;
}

// Folders of links, so that a `../name/x.h` from any depth of op_kernel finds the neighbour's file.
Arguments NeighbourIncludes(const Project& project) {
  if (project.neighbours.empty()) return {};
  Arguments recipe;
  for (const auto& [name, folder] : project.neighbours) recipe += {name, folder};
  const fs::path stage = NeighbourLinksFolder() / Digest(recipe);
  fs::create_directories(stage / "_/_/_");
  const LockedFile lock(stage, O_RDONLY | O_DIRECTORY);
  for (const auto& [name, folder] : project.neighbours) {
    // A cache that has been restored from an archive may hold a stale copy in place of the link.
    if (fs::is_symlink(stage / name)) continue;
    fs::remove_all(stage / name);
    fs::create_directory_symlink(folder, stage / name);
  }
  return {"-I", stage / "_", "-I", stage / "_/_", "-I", stage / "_/_/_"};
}

Arguments Spelling(const Variant& variant) {
  Arguments words = {Describe(variant)};
  for (size_t i = 0; i < variant.present.size(); ++i)
    words.push_back(
        fmt::format("{} {}", NameOf(variant.combination.types[i]), static_cast<int>(variant.combination.formats[i])));
  return words;
}

// The chip has no C library, so an entry may be called `pow` or `index` there.
bool ClashesWithTheCLibrary(const KernelMarks::Entry& entry) {
  static void* const library = dlopen(LIBM_SO, RTLD_LAZY);
  return !entry.isTemplate && dlsym(library, entry.name.c_str()) != nullptr;
}

// The vendor's build declares this for kernels whose template arguments are the numbers of types.
std::string DeclareTypeFromId(const TemplateArguments& declared) {
  std::set<uint64_t> numbers;
  for (const TemplateArgument& argument : declared) numbers.insert(argument.values.begin(), argument.values.end());
  // Operators that number types in their own way still name it, and leave the result unused.
  std::string code =
      "#include \"asctwin/kernel/language/builtins.h\"\ntemplate <int> struct TypeFromId { using type = void; };\n";
  const auto declare = [](uint64_t number, std::string_view name) {
    return fmt::format("template <> struct TypeFromId<{}> {{ using type = {}; }};\n", number, name);
  };
  for (const uint64_t number : numbers) {
    const auto name = number < kElementTypeLimit ? FindKernelType(static_cast<ElementType>(number)) : std::nullopt;
    // Only the 950 declares these two.
    if (name && name->starts_with("complex"))
      code += fmt::format("#if __NPU_ARCH__ == 3510\n{}#endif\n", declare(number, *name));
    else if (name)
      code += declare(number, *name);
  }
  return code;
}

std::string_view CoresOfTemplateType(uint64_t type) {
  if (type == ASCENDC_TPL_AIC_ONLY || type == ASCENDC_TPL_MIX_AIC_1_0) return "1, 0";
  return type == ASCENDC_TPL_MIX_AIC_1_1 ? "1, 1" : type == ASCENDC_TPL_MIX_AIC_1_2 ? "1, 2" : "0, 1";
}

}  // namespace

fs::path NeighbourLinksFolder() { return CacheFolder() / "neighbours"; }

Arguments KernelIncludeFlags(const Project& project) {
  return IncludeFlags(project.kernelIncludes) + NeighbourIncludes(project);
}

// A path in an include has no escapes, and clang's -include takes none with a quote.
std::string IncludeLine(const fs::path& file) {
  const char* marks = file.native().find('"') == std::string::npos ? "\"\"" : "<>";
  return fmt::format("#include {}{}{}\n", marks[0], file.string(), marks[1]);
}

std::string CpuModeTilingStructs(const Operator& op) {
  std::string code;
  const auto registered = DeclareStructs(op, {}, code);
  if (registered.contains(op.name)) code += fmt::format("REGISTER_TILING_DEFAULT({});\n", registered.at(op.name));
  return code;
}

std::string Describe(const Variant& variant) {
  std::string text;
  for (size_t i = 0; i < variant.present.size(); ++i)
    text += fmt::format("{}, ", variant.present[i] ? NameOf(variant.combination.types[i]) : "-");
  return fmt::format("{}key {}", text, variant.key);
}

std::string KernelSymbol(const Variant& variant) { return fmt::format("asctwinKernel{}", variant.key); }

Arguments BuildOf(const Operator& op, const Variant& variant) {
  const Architecture& architecture = *op.chip.architecture;
  return Arguments{op.name, op.Setting("opFile.value"), op.Setting("opInterface.value"),
                   std::to_string(architecture.number), variant.checked ? "checked" : "plain"} +
         ProcessorFlags(architecture, variant.portable);
}

Arguments IdentityOf(const Operator& op, const Variant& variant) {
  return BuildOf(op, variant) + Arguments{op.chip.BuildName()} + Spelling(variant);
}

KernelBuilder::KernelBuilder(const Project& project, const Operator& op, bool debug)
    : project_(project), op_(op), debug_(debug), settings_(project.SettingsFor(op.name, op.chip)) {
  Arguments names;
  if (!settings_.source.empty()) names.push_back(settings_.source);
  for (const std::string& stem :
       {op.Setting("opFile.value"), ToSnakeCase(op.name), project.folder.filename().string()}) {
    if (!stem.empty() && settings_.source.empty()) names += {stem + ".cpp", stem + ".asc"};
  }
  for (const std::string& name : names) {
    for (const fs::path& folder : project.kernelFolders) {
      for (const fs::path& file : {folder / name, folder / op.chip.architecture->directory / name}) {
        if (source_.empty() && fs::is_regular_file(file)) source_ = file;
      }
    }
  }
  if (source_.empty())
    throw Error("{} has no kernel: there is no {}", op.name, (project.kernelFolders[0] / names[0]).string());
}

Arguments KernelBuilder::Flags(const Variant& variant) const {
  Arguments flags = Arguments{"-std=c++17", "-w", "-fvisibility=hidden", "-DASCTWIN_OPERATOR",
                              fmt::format("-DTILING_KEY_VAR={}UL", variant.key)} +
                    settings_.defines;
  for (size_t i = 0; i < variant.present.size(); ++i) {
    if (!variant.present[i]) continue;
    for (const auto& [macro, value] : MacrosOf(op_, variant, i)) flags.push_back(fmt::format("-D{}={}", macro, value));
  }
  // Unless it is told otherwise, clang leaves out the blocks that follow from others, whose lines would seem unreached.
  if (project_.hasCoverageHooks) flags.push_back("-fsanitize-coverage=trace-pc,no-prune");
  return flags + KernelIncludeFlags(project_) + OptimizationFlags(debug_);
}

// Whether a word in the kernel's files starts with one of these.
bool KernelBuilder::Mentions(std::initializer_list<std::string_view> prefixes) const {
  for (const fs::path& file : project_.KernelFiles()) {
    const std::string text = " " + ReadFile(file);
    for (const std::string_view prefix : prefixes) {
      for (size_t at = 0; (at = text.find(prefix, at + 1)) != std::string::npos;) {
        if (std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0 && text[at - 1] != '_') return true;
      }
    }
  }
  return false;
}

bool KernelBuilder::UsesRegisters() const {
  return op_.chip.architecture->hasVectorRegisters && Mentions({"RegTensor"});
}

std::string KernelBuilder::Preprocessed(const Variant& variant) const {
  const Compiler& compiler = Compiler::ForDevice();
  const ScratchFolder scratch(CacheScratch());
  const Arguments flags = compiler.KernelFlags(*op_.chip.architecture) + Flags(variant) +
                          Arguments{"-DASCTWIN_PROBE", "-include", "asctwin/kernel/language/operator_entry.h"};
  return compiler.Preprocess(source_, flags, scratch.Path());
}

std::set<fs::path> KernelBuilder::FilesReadFor(const Variant& variant) const { return FilesOf(Preprocessed(variant)); }

std::pair<Arguments, std::string> KernelBuilder::FlagsAndPrelude(const Variant& variant) const {
  return {Compiler::ForDevice().KernelFlags(*op_.chip.architecture) + Flags(variant),
          Generate(variant, Probe(variant)).first};
}

KernelMarks KernelBuilder::Probe(const Variant& variant) const {
  if (commonMarks_) return *commonMarks_;
  const KernelMarks marks(Preprocessed(variant));
  if (!ReadsVariantMacros()) commonMarks_ = marks;
  return marks;
}

const KernelMarks::Entry& KernelBuilder::EntryIn(const KernelMarks& marks) const {
  const std::string wanted = op_.Setting("opInterface.value").empty() ? op_.name : op_.Setting("opInterface.value");
  for (const KernelMarks::Entry& entry : marks.entries) {
    if (ToLower(ToCamelCase(entry.name, true)) == ToLower(ToCamelCase(wanted, true))) return entry;
  }
  if (marks.entries.size() != 1)
    throw Error("{} has no __global__ function named {}", source_.string(), ToSnakeCase(wanted));
  return marks.entries[0];
}

std::pair<std::string, std::string> KernelBuilder::Generate(const Variant& variant, const KernelMarks& marks) const {
  std::string prelude = "#include \"asctwin/kernel/language/operator_entry.h\"\n";
  // An absent parameter has no macros, unless the kernel cannot do without them.
  for (size_t i = 0; i < variant.present.size(); ++i) {
    for (const auto& [macro, value] : MacrosOf(op_, variant, i)) {
      if (marks.missingMacros.contains(macro)) prelude += fmt::format("#define {} {}\n", macro, value);
    }
  }
  std::map<std::string, std::string> registered = DeclareStructs(op_, marks.globalStructs, prelude);
  const std::string forKey = fmt::format("{}_{}", op_.name, variant.key);
  std::string chosen =
      !marks.defaultStruct.empty() ? marks.defaultStruct : registered[registered.contains(forKey) ? forKey : op_.name];
  for (const auto& [condition, name] : marks.conditionalStructs)
    chosen = fmt::format("std::conditional_t<({}), {}, {}>", condition, name, chosen);

  const KernelMarks::Entry& entry = EntryIn(marks);
  std::vector<std::string> templateArguments;
  std::string_view cores;
  if (entry.isTemplate && !marks.declared.empty()) {
    if (!marks.globalStructs.contains("TypeFromId")) prelude += DeclareTypeFromId(marks.declared);
    const std::vector<uint64_t> values = DecodeKey(marks.declared, variant.key);
    for (size_t i = 0; i < values.size(); ++i) {
      templateArguments.push_back(marks.declared[i].kind == ArgumentKind::Type
                                      ? KernelTypeOf(static_cast<ElementType>(values[i]))
                                      : std::to_string(values[i]));
    }
    if (const TemplateArguments* selection = RequireSelection(marks.declared, marks.selections, values)) {
      if (const TemplateArgument* note = FindNote(*selection, ArgumentKind::Struct)) chosen = note->name;
      if (const TemplateArgument* note = FindNote(*selection, ArgumentKind::Deterministic);
          note != nullptr && note->values == std::vector<uint64_t>{1})
        prelude += "#define DETERMINISTIC_MODE 1\n";
      if (const TemplateArgument* note = FindNote(*selection, ArgumentKind::KernelType);
          note != nullptr && !note->values.empty()) {
        cores = CoresOfTemplateType(note->values[0]);
      }
    }
  } else if (marks.keysAreComplete && !marks.keys.empty() &&
             std::count(marks.keys.begin(), marks.keys.end(), variant.key) == 0) {
    throw Error("tiling chose key {}, but the kernel of {} only has the keys {}", variant.key, op_.name,
                fmt::join(marks.keys, ", "))
        .Because(Error::Cause::BadTiling);
  }
  prelude += fmt::format("#define ASCTWIN_TILING_STRUCT {}\n", chosen.empty() ? "NoTilingStructIsRegistered" : chosen);

  const size_t addresses = op_.Parameters().size() + (op_.ReportsShapes() ? 3 : 2);
  return {prelude, fmt::format("extern \"C\" __attribute__((visibility(\"default\"))) void {}(void* addresses) {{\n  "
                               "{}asctwin::CallEntry<{}>(&{}{}, addresses);\n}}\n",
                               KernelSymbol(variant),
                               cores.empty() ? "" : fmt::format("asctwin::OverrideCores({{{}}});\n  ", cores),
                               addresses, entry.name + (ClashesWithTheCLibrary(entry) ? kRenamedKernelSuffix : ""),
                               entry.isTemplate ? fmt::format("<{}>", fmt::join(templateArguments, ", ")) : "")};
}

fs::path KernelBuilder::Build(const Variant& variant) const { return BuildTogether({variant}); }

bool KernelBuilder::CanBuildTogether(const std::vector<Variant>& variants) const {
  if (variants.empty() || ReadsVariantMacros()) return false;
  const KernelMarks marks = Probe(variants.front());
  const std::string prelude = Generate(variants.front(), marks).first;
  return std::all_of(variants.begin(), variants.end(),
                     [&](const Variant& variant) { return Generate(variant, marks).first == prelude; });
}

fs::path KernelBuilder::BuildTogether(const std::vector<Variant>& variants) const {
  const Compiler& compiler = Compiler::ForDevice();
  const Variant& variant = variants.front();
  std::map<uint64_t, Variant> byKey;
  for (const Variant& one : variants) byKey.emplace(one.key, one);
  // The host code has a say in the generated code, through its parameters and tiling structs.
  Arguments recipe =
      Arguments{"kernel", compiler.Identity(), source_, op_.hostLibraryPath} + BuildOf(op_, variant) + Flags(variant);
  for (const auto& [key, one] : byKey) recipe += Spelling(one);
  return Cached(recipe, "kernel.so", [&](const fs::path& output) {
    Progress(fmt::format("compiling {} for {}", source_.filename().string(),
                         byKey.size() == 1 ? Describe(variant) : fmt::format("{} keys", byKey.size())));
    const fs::path scratch = output.parent_path();
    const KernelMarks found = Probe(variant);
    const std::string prelude = Generate(variant, found).first;
    std::string launcher;
    for (const auto& [key, one] : byKey) launcher += Generate(one, found).second;
    WriteFile(scratch / "prelude.h", prelude);
    WriteFile(scratch / "entry.asctwin.cpp", IncludeLine("prelude.h") + IncludeLine(source_) + launcher);
    const Arguments flags = compiler.KernelFlags(*op_.chip.architecture, variant.portable) + Flags(variant);
    DeviceSource::Options options{
        flags, {op_.chip.architecture}, variant.checked ? Checking::Checked : Checking::Plain};
    if (ClashesWithTheCLibrary(EntryIn(found))) options.renamedKernel = EntryIn(found).name;
    DeviceSource prepared(scratch / "entry.asctwin.cpp", options, scratch);
    prepared.CompileTo(scratch / "kernel.o");
    compiler.Run(Arguments{scratch / "kernel.o", "-shared", "-Wl,-z,defs", "-o", output} + LinkFlagsOf(project_) +
                 LinkFlags());
    return prepared.inputs;
  });
}

std::vector<Variant> KernelBuilder::VariantsOf(const Combination& combination, size_t limit) const {
  const Variant base{combination, std::vector<bool>(combination.types.size(), true)};
  const KernelMarks marks = Probe(base);
  std::vector<uint64_t> keys = marks.keys.empty() ? std::vector<uint64_t>{0} : marks.keys;
  if (EntryIn(marks).isTemplate && !marks.declared.empty()) {
    keys.clear();
    std::vector<uint64_t> values;
    const std::function<void(const TemplateArguments&)> extend = [&](const TemplateArguments& selection) {
      if (values.size() == marks.declared.size()) return keys.push_back(EncodeKey(marks.declared, values));
      const TemplateArgument& argument = marks.declared[values.size()];
      const TemplateArgument* selected = FindNamed(selection, argument.name);
      const auto followed = argument.kind == ArgumentKind::Type ? ParameterOf(argument) : std::nullopt;
      for (const uint64_t value : (selected != nullptr ? *selected : argument).values) {
        if (followed && static_cast<uint64_t>(combination.types.at(
                            followed->index + (followed->isOutput ? op_.InputCount() : 0))) != value)
          continue;
        values.push_back(value);
        if (keys.size() < limit) extend(selection);
        values.pop_back();
      }
    };
    for (const TemplateArguments& selection :
         marks.selections.empty() ? std::vector<TemplateArguments>(1) : marks.selections)
      extend(selection);
  }
  std::vector<Variant> variants;
  for (size_t i = 0; i < std::min(keys.size(), limit); ++i) variants.push_back({combination, base.present, keys[i]});
  return variants;
}

}  // namespace asctwin
