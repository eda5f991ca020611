#include "python/loaded_operator.h"

#include "base/error.h"
#include "framework/operator/formats.h"
#include "framework/operator/recording.h"
#include "numerics/elements.h"
#include "packages/package.h"

namespace asctwin {
namespace {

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

nb::object ValueOf(const Attribute& attribute) {
  if (!attribute.HasValue()) return nb::none();
  return WithValueOf(attribute, []<class T>(const T& value) -> nb::object {
    if constexpr (std::is_same_v<T, std::string>) return Text(value);
    return nb::cast(value);
  });
}

nb::list Parameters(const LoadedOperator& self) {
  nb::list parameters;
  for (size_t i = 0; i < self.op->Parameters().size(); ++i) {
    const ops::OpParamDef& parameter = self.op->Parameters()[i];
    parameters.append(nb::make_tuple(Text(parameter.name), self.op->IsOutput(i), parameter.presence == ops::OPTIONAL,
                                     parameter.presence == ops::DYNAMIC,
                                     parameter.passing != ops::OpParamDef::Passing::Tensor, self.op->InPlaceInput(i),
                                     parameter.shapeFromKernel));
  }
  return parameters;
}

nb::list Attributes(const LoadedOperator& self) {
  constexpr const char* kTypes[] = {"bool", "int", "float", "str", "bool[]", "int[]", "float[]", "int[][]"};
  nb::list attributes;
  for (const ops::OpAttrDef& attribute : self.op->definition.attributes) {
    attributes.append(nb::make_tuple(Text(attribute.name), kTypes[static_cast<int>(attribute.value.GetType())],
                                     attribute.required && !attribute.value.HasValue(), ValueOf(attribute.value)));
  }
  return attributes;
}

LoadedOperator InFormats(LoadedOperator self, const Arguments& formats) {
  self.formats.assign(self.op->Parameters().size(), ge::FORMAT_ND);
  for (size_t i = 0; i < formats.size(); ++i) self.formats.at(i) = FormatNamed(formats[i]);
  return self;
}

// `counts` has, for each parameter, how many tensors to infer in place of its views.
auto Infer(const LoadedOperator& self, const Views& views, const nb::list& attributes,
           const std::vector<size_t>& counts) {
  Call call = self.CallOf(views, attributes).call;
  std::vector<bool> hasShape(call.tensors.size());
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    hasShape[i] = counts.at(i) == 0;
    for (size_t member = 0; member < counts[i]; ++member)
      call.tensors[i].emplace_back().format = self.formats.empty() ? ge::FORMAT_ND : self.formats[i];
  }
  InferOutputs(*self.op, call, hasShape);
  std::vector<std::vector<std::tuple<std::string_view, Dimensions>>> inferred(call.tensors.size());
  for (size_t i = 0; i < call.tensors.size(); ++i) {
    for (size_t member = 0; member < counts[i]; ++member)
      inferred[i].emplace_back(NameOf(call.tensors[i][member].type), call.tensors[i][member].shape);
  }
  return inferred;
}

// Null where there is nothing to tell. Otherwise the result, the shapes that the kernel reported, and whether it ran
// to its end.
nb::object Run(const LoadedOperator& self, const Views& views, const nb::list& attributes, std::string_view check) {
  DirectCall direct = self.CallOf(views, attributes);
  const CheckMode mode = ParseCheckMode(check, "check");
  const DirectResult result = [&] {
    const nb::gil_scoped_release released;
    return RunDirectly(self.op, direct, mode);
  }();
  if (result.failure.empty() && result.findings.empty() && !self.op->ReportsShapes()) return nb::none();
  nb::dict shapes;
  for (size_t i = 0; i < views.size(); ++i) {
    if (self.op->Parameters()[i].shapeFromKernel && !views[i].empty())
      shapes[nb::cast(i)] = direct.call.tensors[i][0].shape;
  }
  return nb::make_tuple(ToPython(result), shapes, result.completed);
}

}  // namespace

LoadedOperator::LoadedOperator(const fs::path& word, const std::string& name, const std::string& soc,
                               const std::vector<fs::path>& includes, bool debug) {
  NamedSource named = OpenNamed(word, includes, debug);
  source = std::move(named.source);
  absentTensors = source->HowAbsentTensorsCount();
  op = source->Find(name.empty() ? named.operatorName : name, soc.empty() ? source->ChipToUse() : FindChip(soc));
}

DirectCall LoadedOperator::CallOf(const Views& views, const nb::list& attributes) const {
  DirectCall direct{Call(*op), std::vector<std::vector<Contents>>(op->Parameters().size())};
  direct.call.absentTensors = absentTensors;
  for (size_t i = 0; i < direct.contents.size(); ++i) {
    for (const View& view : views.at(i)) {
      direct.call.tensors[i].push_back(TensorOf(view));
      if (!formats.empty()) SetFormat(direct.call.tensors[i].back(), formats[i]);
      direct.contents[i].push_back(static_cast<Contents>(std::get<int>(view)));
    }
  }
  for (size_t i = 0; i < direct.call.attributes.size(); ++i)
    direct.call.attributes[i] = AttributeOf(op->definition.attributes[i].value.GetType(), attributes[i]);
  return direct;
}

nb::class_<LoadedOperator> BindOperator(nb::module_& module) {
  return nb::class_<LoadedOperator>(module, "Operator")
      .def(nb::init<fs::path, std::string, std::string, std::vector<fs::path>, bool>(),
           nb::call_guard<nb::gil_scoped_release>())
      .def_prop_ro("name", [](const LoadedOperator& self) { return self.op->name; })
      .def_prop_ro("soc", [](const LoadedOperator& self) { return self.op->chip.name; })
      .def("parameters", Parameters)
      .def("attributes", Attributes)
      .def("in_formats", InFormats)
      .def("infer", Infer)
      .def("run", Run);
}

}  // namespace asctwin
