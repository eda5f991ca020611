// asctwin._native, which knows tensors only by their addresses.
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "base/error.h"
#include "base/source_location.h"
#include "numerics/elements.h"
#include "packages/package.h"
#include "python/bindings.h"
#include "runtime/memory.h"
#include "runtime/system.h"
#include "toolchain/build/aclnn_layer.h"

namespace asctwin {
namespace {

// Its address, type, shape, strides (empty if it is contiguous), and a Contents, or kHostValues.
using View = std::tuple<uintptr_t, std::string_view, Dimensions, Dimensions, int>;
using Views = std::vector<std::vector<View>>;
constexpr int kHostValues = 3;

TensorArgument TensorOf(const View& view) {
  const auto& [address, typeName, shape, strides, contents] = view;
  const auto type = ElementTypeNamed(typeName);
  if (!type) throw Error("operators have no type {}", typeName);
  if (contents == kHostValues) return TensorArgument::OnHost(*type, shape, reinterpret_cast<const void*>(address));
  TensorArgument tensor = TensorArgument::Dense(*type, shape);
  tensor.storage = reinterpret_cast<void*>(address);
  if (!strides.empty()) {
    tensor.strides = strides;
    tensor.Validate();
  }
  return tensor;
}

Attribute AttributeOf(Attribute::Type type, nb::handle value) {
  using Type = Attribute::Type;
  if (value.is_none()) return Attribute();
  switch (type) {
    case Type::Bool: return Attribute(nb::cast<bool>(value));
    case Type::Int: return Attribute(nb::cast<int64_t>(value));
    case Type::Float: return Attribute(static_cast<float>(nb::cast<double>(value)));
    case Type::String: return Attribute(nb::cast<std::string>(value));
    case Type::ListBool: return Attribute(nb::cast<std::vector<bool>>(value));
    case Type::ListInt: return Attribute(nb::cast<Dimensions>(value));
    case Type::ListFloat: {
      const auto values = nb::cast<std::vector<double>>(value);
      return Attribute(std::vector<float>(values.begin(), values.end()));
    }
    default: return Attribute(nb::cast<std::vector<Dimensions>>(value));
  }
}

template <class T>
nb::object ListOf(const gert::ContinuousVector& values) {
  const T* first = static_cast<const T*>(values.GetData());
  return nb::cast(std::vector<T>(first, first + values.GetSize()));
}

nb::object ValueOf(const Attribute& attribute) {
  using Type = Attribute::Type;
  if (!attribute.HasValue()) return nb::none();
  const void* data = attribute.Data();
  switch (attribute.GetType()) {
    case Type::Bool: return nb::cast(*static_cast<const bool*>(data));
    case Type::Int: return nb::cast(*static_cast<const int64_t*>(data));
    case Type::Float: return nb::cast(*static_cast<const float*>(data));
    case Type::String: return Text(static_cast<const char*>(data));
    case Type::ListBool: return ListOf<bool>(*static_cast<const gert::ContinuousVector*>(data));
    case Type::ListInt: return ListOf<int64_t>(*static_cast<const gert::ContinuousVector*>(data));
    case Type::ListFloat: return ListOf<float>(*static_cast<const gert::ContinuousVector*>(data));
    default: break;
  }
  nb::list lists;
  for (const auto& list : static_cast<const gert::ContinuousVectorVector*>(data)->lists)
    lists.append(ListOf<int64_t>(list));
  return lists;
}

class LoadedOperator {
 public:
  LoadedOperator(const fs::path& word, const std::string& name, const std::string& soc,
                 const std::vector<fs::path>& includes, bool debug) {
    NamedSource named = OpenNamed(word, includes, debug);
    source_ = std::move(named.source);
    absentTensors_ = source_->HowAbsentTensorsCount();
    op_ = source_->Find(name.empty() ? named.operatorName : name, soc.empty() ? source_->ChipToUse() : FindChip(soc));
  }

  // Each operator of the source, and the chip to test it on. That is empty if it lacks the one that was asked for.
  static auto OperatorsIn(const fs::path& word, const std::string& soc, const std::vector<fs::path>& includes,
                          bool debug) {
    const auto [source, only] = OpenNamed(word, includes, debug);
    std::vector<const Chip*> chips = {soc.empty() ? &source->ChipToUse() : &FindChip(soc)};
    for (const std::string& name : source->Defined().chips) {
      if (soc.empty() && System::Instance().ChosenChip() == nullptr) chips.push_back(&FindChip(name));
    }
    std::vector<std::tuple<std::string, std::string_view>> operators;
    for (const std::string& name : only.empty() ? source->DefinedNames(*chips[0]) : Arguments{only}) {
      OperatorSource& from = *source;
      const auto chip = std::ranges::find_if(chips, [&](const Chip* one) { return from.RunsOn(name, *one); });
      operators.emplace_back(name, chip != chips.end() ? (*chip)->name : std::string_view());
    }
    return operators;
  }

  std::string OverrideNote() const { return source_->OverrideNote(op_->chip); }

  // Compiles and links op_api/, and gives the vendor's functions that it uses and asctwin lacks.
  Arguments BuildLayer() const try {
    const Project& project = source_->TheProject();
    if (project.layerCode.empty()) return {};
    const std::set<std::string> missing = ReadLayer(project, source_->LayerBinary().path).missingFunctions;
    return {missing.begin(), missing.end()};
  } catch (const Error& error) {
    throw LayerFailure(error);
  }

  LoadedOperator Shrunk(uint32_t vectorCores, uint32_t ubBytes) const {
    LoadedOperator shrunk = *this;
    shrunk.op_ = source_->Find(op_->name, ShrunkForTiling(op_->chip, vectorCores, ubBytes));
    return shrunk;
  }

  // The types of each, and whether all of its formats are plain.
  auto Combinations() const {
    std::vector<std::tuple<std::vector<std::string_view>, bool>> all;
    for (const Combination& combination : op_->Combinations()) {
      auto& [names, isPlain] = all.emplace_back();
      for (const ElementType type : combination.types) names.push_back(NameOf(type));
      isPlain = std::ranges::all_of(combination.formats, IsPlain);
    }
    return all;
  }

  const Operator& Op() const { return *op_; }

  nb::list Parameters() const {
    nb::list parameters;
    for (size_t i = 0; i < op_->Parameters().size(); ++i) {
      const ops::OpParamDef& parameter = op_->Parameters()[i];
      parameters.append(nb::make_tuple(Text(parameter.name), op_->IsOutput(i), parameter.presence == ops::OPTIONAL,
                                       parameter.presence == ops::DYNAMIC,
                                       parameter.passing != ops::OpParamDef::Passing::Tensor, op_->InPlaceInput(i),
                                       parameter.shapeFromKernel));
    }
    return parameters;
  }

  nb::list Attributes() const {
    constexpr const char* kTypes[] = {"bool", "int", "float", "str", "bool[]", "int[]", "float[]", "int[][]"};
    nb::list attributes;
    for (const ops::OpAttrDef& attribute : op_->definition.attributes) {
      attributes.append(nb::make_tuple(Text(attribute.name), kTypes[static_cast<int>(attribute.value.GetType())],
                                       attribute.required && !attribute.value.HasValue(), ValueOf(attribute.value)));
    }
    return attributes;
  }

  // `counts` has, for each parameter, how many tensors to infer in place of its views.
  auto Infer(const Views& views, const nb::list& attributes, const std::vector<size_t>& counts) const {
    Call call = CallOf(views, attributes).call;
    std::vector<bool> hasShape(call.tensors.size());
    for (size_t i = 0; i < call.tensors.size(); ++i) {
      hasShape[i] = counts.at(i) == 0;
      for (size_t member = 0; member < counts[i]; ++member) call.tensors[i].emplace_back();
    }
    InferOutputs(*op_, call, hasShape);
    std::vector<std::vector<std::tuple<std::string_view, Dimensions>>> inferred(call.tensors.size());
    for (size_t i = 0; i < call.tensors.size(); ++i) {
      for (size_t member = 0; member < counts[i]; ++member)
        inferred[i].emplace_back(NameOf(call.tensors[i][member].type), call.tensors[i][member].shape);
    }
    return inferred;
  }

  // Null where there is nothing to tell. Otherwise the result, and the shapes that the kernel reported.
  nb::object Run(const Views& views, const nb::list& attributes, std::string_view check) const {
    DirectCall direct = CallOf(views, attributes);
    const CheckMode mode = ParseCheckMode(check, "check");
    const DirectResult result = [&] {
      const nb::gil_scoped_release released;
      return RunDirectly(op_, direct, mode);
    }();
    if (result.failure.empty() && result.findings.empty() && !op_->ReportsShapes()) return nb::none();
    nb::dict shapes;
    for (size_t i = 0; i < views.size(); ++i) {
      if (op_->Parameters()[i].shapeFromKernel && !views[i].empty())
        shapes[nb::cast(i)] = direct.call.tensors[i][0].shape;
    }
    return nb::make_tuple(ToPython(result), shapes);
  }

  // Runs it under the checker, and gives each access to GM: its addresses, whether it writes, its core and its line.
  auto Trace(const Views& views, const nb::list& attributes) const {
    DirectCall direct = CallOf(views, attributes);
    direct.isTraced = true;
    nb::list accesses;
    for (const auto& [begin, end, writes, core, site] : RunDirectly(op_, direct, CheckMode::Warn).trace)
      accesses.append(nb::make_tuple(begin, end, writes, core, Text(Describe(site))));
    return accesses;
  }

 private:
  DirectCall CallOf(const Views& views, const nb::list& attributes) const {
    DirectCall direct{Call(*op_), std::vector<std::vector<Contents>>(op_->Parameters().size())};
    direct.call.absentTensors = absentTensors_;
    for (size_t i = 0; i < direct.contents.size(); ++i) {
      for (const View& view : views.at(i)) {
        direct.call.tensors[i].push_back(TensorOf(view));
        direct.contents[i].push_back(static_cast<Contents>(std::get<int>(view)));
      }
    }
    for (size_t i = 0; i < direct.call.attributes.size(); ++i)
      direct.call.attributes[i] = AttributeOf(op_->definition.attributes[i].value.GetType(), attributes[i]);
    return direct;
  }

  std::shared_ptr<OperatorSource> source_;
  std::shared_ptr<const Operator> op_;
  AbsentTensors absentTensors_;
};

auto DeviceBytes(size_t count) {
  std::byte* memory = AllocateOnDevice(count).release();
  const nb::capsule owner(memory, [](void* address) noexcept { FreeDeviceMemory()(static_cast<std::byte*>(address)); });
  return nb::ndarray<nb::numpy, uint8_t>(memory, {count}, owner);
}

uintptr_t AddressOf(nb::handle array) {
  Py_buffer buffer;
  if (PyObject_GetBuffer(array.ptr(), &buffer, PyBUF_SIMPLE) != 0) throw nb::python_error();
  const auto address = reinterpret_cast<uintptr_t>(buffer.buf);
  PyBuffer_Release(&buffer);
  return address;
}

void Translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object type = nb::module_::import_("asctwin._errors").attr("Error");
    const nb::object raised = type(Text(error.what()));
    constexpr const char* kCauses[] = {"refusal", "crash", "bad tiling", "unknown shape"};
    raised.attr("code") = error.CodeOr(0);
    raised.attr("_cause") = kCauses[static_cast<int>(error.TheCause())];
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

}  // namespace

nb::str Text(std::string_view bytes) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(bytes.data(), std::ssize(bytes), "replace"));
}

nb::tuple ToPython(const DirectResult& result) {
  nb::list texts;
  for (const Finding& finding : result.findings) texts.append(Text(finding.Render(false)));
  return nb::make_tuple(Text(result.failure), ToJson(result.findings), texts);
}

}  // namespace asctwin

NB_MODULE(_native, module) {
  using namespace asctwin;
  // PyTorch's registry holds operators until the process ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(Translate);
  module.def("device_bytes", DeviceBytes);
  module.def("address_of", AddressOf);
  module.def("checker_notes", [] { return Reporter::Instance().Notes(); });
  module.def("destination_of", [](const fs::path& path) {
    const fs::path file = DestinationOf(path);
    return file.empty() ? std::nullopt : std::optional(file);
  });
  module.def("write_file", [](const fs::path& path, const nb::bytes& content) {
    WriteFile(path, {content.c_str(), content.size()});
  });
  BindKernels(module);
  BindMatmulTiling(module);
  nb::class_<LoadedOperator>(module, "Operator")
      .def(nb::init<fs::path, std::string, std::string, std::vector<fs::path>, bool>(),
           nb::call_guard<nb::gil_scoped_release>())
      .def_prop_ro("name", [](const LoadedOperator& self) { return self.Op().name; })
      .def_prop_ro("soc", [](const LoadedOperator& self) { return self.Op().chip.name; })
      .def_static("operators_in", &LoadedOperator::OperatorsIn)
      .def("override_note", &LoadedOperator::OverrideNote)
      .def("build_layer", &LoadedOperator::BuildLayer)
      .def("shrunk", &LoadedOperator::Shrunk)
      .def("combinations", &LoadedOperator::Combinations)
      .def("trace", &LoadedOperator::Trace)
      .def("parameters", &LoadedOperator::Parameters)
      .def("attributes", &LoadedOperator::Attributes)
      .def("infer", &LoadedOperator::Infer)
      .def("run", &LoadedOperator::Run);
}
