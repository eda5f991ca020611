// The parts of OpDef and the registry that use the standard containers. Every host source includes their headers, and
// would otherwise compile the containers again.
#include "asctwin/host/op_def.h"

#define ASCTWIN_DEFINE_COPIES(Class)               \
  Class::Class(const Class&) = default;            \
  Class& Class::operator=(const Class&) = default; \
  Class::~Class() = default

namespace asctwin {

ASCTWIN_DEFINE_COPIES(Attribute);

HostRegistry& HostRegistry::Create() { return *new HostRegistry; }
HostFunctions& HostRegistry::FunctionsOf(const char* name) { return functions[name]; }
bool HostRegistry::AddDefinition(const char* name, ops::OpDef* (*make)(const char*)) {
  return definitions.insert_or_assign(name, make).second;
}
bool HostRegistry::AddTilingStruct(const char* name, optiling::TilingDef* (*make)()) {
  return tilingStructs.insert_or_assign(name, make).second;
}

}  // namespace asctwin

namespace gert {
namespace {

uint64_t BitsOfInputs(std::initializer_list<int32_t> inputs) {
  uint64_t bits = 0;
  for (const int32_t input : inputs) bits |= input >= 0 && input < 64 ? uint64_t{1} << input : 0;
  return bits;
}

}  // namespace

OpImplRegisterV2& OpImplRegisterV2::InputsDataDependency(std::initializer_list<int32_t> inputs) {
  functions_->dataDependencies |= BitsOfInputs(inputs);
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::TilingInputsDataDependency(std::initializer_list<int32_t> inputs) {
  functions_->tilingDataDependencies |= BitsOfInputs(inputs);
  return *this;
}

OpImplRegisterV2& OpImplRegisterV2::AddPrivate(const asctwin::Attribute& value) {
  // The registrations of infershape and tiling may both list them.
  functions_->privateAttributes.resize(privateCount_++);
  functions_->privateAttributes.push_back(value);
  return *this;
}

}  // namespace gert

namespace ops {
namespace {

template <class Definition>
Definition& FindOrAdd(std::deque<Definition>& list, const char* name) {
  const auto found = std::ranges::find(list, name, &Definition::name);
  return found != list.end() ? *found : list.emplace_back(name);
}

}  // namespace

ASCTWIN_DEFINE_COPIES(OpParamDef);
ASCTWIN_DEFINE_COPIES(OpAICoreConfig);
ASCTWIN_DEFINE_COPIES(OpDef);

OpParamDef::OpParamDef(const char* parameterName) : name(parameterName) {}

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& values) {
  initialValues = values;
  return *this;
}
OpParamDef& OpParamDef::InitValue(const ScalarVar& value) { return InitValue(std::vector{value}); }

OpParamDef& ParameterLists::Input(const char* name) { return FindOrAdd(inputs, name); }
OpParamDef& ParameterLists::Output(const char* name) { return FindOrAdd(outputs, name); }

OpAICoreConfig::OpAICoreConfig() = default;

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
  settings[key] = value;
  return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* chip, const OpAICoreConfig& config) {
  configs.emplace_back(chip, config);
  return *this;
}

OpDef::OpDef(const char*) {}
OpAttrDef& OpDef::Attr(const char* name) { return FindOrAdd(attributes, name); }

}  // namespace ops

#undef ASCTWIN_DEFINE_COPIES
