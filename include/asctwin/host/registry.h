// How host code registers its functions. Each library has a registry of its own, so operators of one name can share a
// process.
#pragma once

#include "asctwin/host/contexts.h"
#include "asctwin/host/securec.h"

namespace ops {
class OpDef;
}  // namespace ops
namespace optiling {
class TilingDef;
}  // namespace optiling

namespace asctwin {

struct HostFunctions {
  ge::graphStatus (*inferShape)(gert::InferShapeContext*) = nullptr;
  ge::graphStatus (*inferShapeRange)(gert::InferShapeRangeContext*) = nullptr;
  ge::graphStatus (*inferDataType)(gert::InferDataTypeContext*) = nullptr;
  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  ge::graphStatus (*tilingParse)(gert::TilingParseContext*) = nullptr;
  void* (*newCompileInfo)() = nullptr;
  // Only unit tests call this, since kernels are found by their types and key here.
  ge::graphStatus (*simplifiedKey)(gert::TilingContext*, ge::char_t*) = nullptr;
  std::vector<Attribute> privateAttributes;  // They follow the OpDef's.
  // A bit for each input whose values all host code may read, and for each that only tiling may.
  uint64_t dataDependencies = 0;
  uint64_t tilingDataDependencies = 0;
};

struct HostRegistry {
  static HostRegistry& Create();
  HostFunctions& FunctionsOf(const char* name);
  bool AddDefinition(const char* name, ops::OpDef* (*make)(const char*));
  bool AddTilingStruct(const char* name, optiling::TilingDef* (*make)());

  std::map<std::string, ops::OpDef* (*)(const char*)> definitions;
  std::map<std::string, HostFunctions> functions;
  // By the operator's name, which may have "_<tiling key>" after it.
  std::map<std::string, optiling::TilingDef* (*)()> tilingStructs;
};

__attribute__((visibility("hidden"))) inline HostRegistry& ThisLibrarysRegistry() {
  static HostRegistry& registry = HostRegistry::Create();
  return registry;
}

}  // namespace asctwin

extern "C" __attribute__((visibility("default"), used)) inline asctwin::HostRegistry* asctwinHostRegistry() {
  return &asctwin::ThisLibrarysRegistry();
}

#define ASCTWIN_JOIN_EXPANDED(first, second) first##second
#define ASCTWIN_JOIN(first, second) ASCTWIN_JOIN_EXPANDED(first, second)
// clangd restarts the counter after a file's includes, so the name has the line too.
#define ASCTWIN_AT_LOAD \
  [[maybe_unused]] static const auto ASCTWIN_JOIN(ASCTWIN_JOIN(asctwinAtLine, __LINE__), ASCTWIN_JOIN(No, __COUNTER__))

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  explicit OpImplRegisterV2(asctwin::HostFunctions& functions) : functions_(&functions) {}

  OpImplRegisterV2& InferShape(ge::graphStatus (*function)(InferShapeContext*)) {
    return Set(functions_->inferShape, function);
  }
  OpImplRegisterV2& InferShapeRange(ge::graphStatus (*function)(InferShapeRangeContext*)) {
    return Set(functions_->inferShapeRange, function);
  }
  OpImplRegisterV2& InferDataType(ge::graphStatus (*function)(InferDataTypeContext*)) {
    return Set(functions_->inferDataType, function);
  }
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput() {
    return InferDataType([](InferDataTypeContext* context) {
      for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i)
        context->SetOutputDataType(i, context->GetInputDataType(0));
      return ge::GRAPH_SUCCESS;
    });
  }
  // The tiling buffer is larger than any size that may be asked for here.
  OpImplRegisterV2& Tiling(ge::graphStatus (*function)(TilingContext*), size_t = 0) {
    return Set(functions_->tiling, function);
  }
  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(ge::graphStatus (*function)(TilingParseContext*)) {
    functions_->newCompileInfo = []() -> void* { return new CompileInfo(); };
    return Set(functions_->tilingParse, function);
  }
  OpImplRegisterV2& GenSimplifiedKey(ge::graphStatus (*function)(TilingContext*, ge::char_t*)) {
    return Set(functions_->simplifiedKey, function);
  }

  OpImplRegisterV2& PrivateAttr(const char*) { return AddPrivate(asctwin::Attribute()); }
  OpImplRegisterV2& PrivateAttr(const char*, const char* value) {
    return AddPrivate(asctwin::Attribute(std::string(value)));
  }
  template <class Value>
  OpImplRegisterV2& PrivateAttr(const char*, const Value& value) {
    constexpr bool kIsWhole = std::is_integral_v<Value> && !std::is_same_v<Value, bool>;
    return AddPrivate(asctwin::Attribute(static_cast<std::conditional_t<kIsWhole, int64_t, Value>>(value)));
  }

  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs);
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs);
  // Tiling always runs on the host here.
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                               std::initializer_list<TilingPlacement>) {
    return TilingInputsDataDependency(inputs);
  }
  // The OpDef says this too, and is what counts.
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t>) { return *this; }

 private:
  OpImplRegisterV2& AddPrivate(const asctwin::Attribute& value);
  template <class Function>
  OpImplRegisterV2& Set(Function& slot, Function function) {
    slot = function;
    return *this;
  }

  asctwin::HostFunctions* functions_;
  size_t privateCount_ = 0;
};

}  // namespace gert

#define IMPL_OP(name) ASCTWIN_AT_LOAD = gert::OpImplRegisterV2(::asctwin::ThisLibrarysRegistry().FunctionsOf(#name))
#define IMPL_OP_INFERSHAPE(name) IMPL_OP(name)
#define IMPL_OP_OPTILING(name) IMPL_OP(name)
// A device would run a copy of the host's tiling function. Here the host always runs its own.
#define DEVICE_IMPL_OP_OPTILING(name) ASCTWIN_AT_LOAD = gert::OpImplRegisterV2(*new ::asctwin::HostFunctions)
#define VAR_UNUSED __attribute__((unused))
