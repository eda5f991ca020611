// How unit tests find the host functions of the operators that they are linked with.
#pragma once

#include "asctwin/host/registry.h"

namespace gert {

struct OpImplKernelRegistry {
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
  using KernelFunc = ge::graphStatus (*)(KernelContext*);
  using GenSimplifiedKeyKernelFunc = ge::graphStatus (*)(TilingContext*, ge::char_t*);

  struct OpImplFunctions {
    InferShapeKernelFunc infer_shape;
    InferShapeRangeKernelFunc infer_shape_range;
    InferDataTypeKernelFunc infer_datatype;
    TilingKernelFunc tiling;
    KernelFunc tiling_parse;
    void* (*compile_info_creator)();
    GenSimplifiedKeyKernelFunc gen_simplifiedkey;
  };
  using OpImplFunctionsV2 = OpImplFunctions;
};

class OpImplSpaceRegistryV2 {
 public:
  // Null for an operator that has registered nothing.
  const OpImplKernelRegistry::OpImplFunctions* GetOpImpl(const ge::char_t* type) const;

 private:
  const asctwin::HostRegistry* registry_ = &asctwin::ThisLibrarysRegistry();
  mutable std::map<std::string, OpImplKernelRegistry::OpImplFunctions> found_;
};

class __attribute__((visibility("hidden"))) DefaultOpImplSpaceRegistryV2 {
 public:
  static DefaultOpImplSpaceRegistryV2& GetInstance() {
    static DefaultOpImplSpaceRegistryV2 instance;
    return instance;
  }

  std::shared_ptr<OpImplSpaceRegistryV2> GetSpaceRegistry() const { return registry_; }
  ge::graphStatus SetSpaceRegistry(std::shared_ptr<OpImplSpaceRegistryV2> registry) {
    registry_ = std::move(registry);
    return ge::GRAPH_SUCCESS;
  }

 private:
  std::shared_ptr<OpImplSpaceRegistryV2> registry_ = std::make_shared<OpImplSpaceRegistryV2>();
};

}  // namespace gert
