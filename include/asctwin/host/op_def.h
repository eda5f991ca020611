// An operator's prototype. Each class is a builder over plain fields, which the framework reads.
#pragma once

#include <deque>

#include "asctwin/host/registry.h"

namespace ge {
class Operator;
}  // namespace ge

// With these, the vendor's graph compiler chooses between the AI core and the AI CPU. Only the first is here.
#define FUNC_CHECK_SUPPORTED "check_supported"
namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator& op, ge::AscendString& result);
struct OpCheckFuncHelper {
  OpCheckFuncHelper(const char*, const char*, OP_CHECK_FUNC) {}
};
}  // namespace optiling

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope : uint32_t { ALL, TILING };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
  template <class Number>
  ScalarVar(ScalarType, Number number) : value(number) {}
  long double value;
};

#define ASCTWIN_SETTER(Name, parameters, ...) \
  auto& Name parameters {                     \
    __VA_ARGS__;                              \
    return *this;                             \
  }

struct OpParamDef {
  enum class Passing { Tensor, Array, Scalar, ScalarList };

  explicit OpParamDef(const char* parameterName);
  ASCTWIN_DECLARE_COPIES(OpParamDef);

  ASCTWIN_SETTER(ParamType, (Option option), presence = option)
  ASCTWIN_SETTER(DataType, (std::vector<ge::DataType> list), types = std::move(list))
  ASCTWIN_SETTER(DataTypeList, (std::vector<ge::DataType> list), types = std::move(list), anyType = true)
  ASCTWIN_SETTER(Format, (std::vector<ge::Format> list), formats = std::move(list))
  ASCTWIN_SETTER(FormatList, (std::vector<ge::Format> list), formats = std::move(list), anyFormat = true)
  ASCTWIN_SETTER(Follow, (const char* input, FollowType what = FollowType::ALL), follows = input, followed = what)
  ASCTWIN_SETTER(ValueDepend, (Option option, DependScope scope = DependScope::ALL),
                 passing = option == IGNORE ? passing : Passing::Array, dependScope = scope)
  ASCTWIN_SETTER(Scalar, (), passing = Passing::Scalar)
  ASCTWIN_SETTER(ScalarList, (), passing = Passing::ScalarList)
  ASCTWIN_SETTER(To, (ge::DataType type), toType = type)
  ASCTWIN_SETTER(To, (const char* input), toTypeOf = input)
  ASCTWIN_SETTER(Version, (uint32_t number), version = number)
  ASCTWIN_SETTER(IgnoreContiguous, (), takesStrides = true)
  ASCTWIN_SETTER(OutputShapeDependOnCompute, (), shapeFromKernel = true)
  OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
  OpParamDef& InitValue(const ScalarVar& value);
  OpParamDef& InitValue(const std::vector<ScalarVar>& values);
  // Tensors are always made contiguous, and the rest only concern graphs, binaries and documentation.
  ASCTWIN_SETTER(AutoContiguous, (), )
  ASCTWIN_SETTER(UnknownShapeFormat, (const std::vector<ge::Format>&), )
  ASCTWIN_SETTER(DataTypeForBinQuery, (const std::vector<ge::DataType>&), )
  ASCTWIN_SETTER(FormatForBinQuery, (const std::vector<ge::Format>&), )
  ASCTWIN_SETTER(Comment, (const char*), )

  std::string name;
  Option presence = REQUIRED;
  // Entry i belongs to combination i, unless the list combines with everything.
  std::vector<ge::DataType> types;
  std::vector<ge::Format> formats;
  bool anyType = false;
  bool anyFormat = false;
  std::string follows;
  FollowType followed = FollowType::ALL;
  Passing passing = Passing::Tensor;
  DependScope dependScope = DependScope::ALL;
  ge::DataType toType = ge::DT_UNDEFINED;
  std::string toTypeOf;
  uint32_t version = 0;
  bool takesStrides = false;
  bool shapeFromKernel = false;
  std::vector<ScalarVar> initialValues;
};

struct OpAttrDef {
  using Value = asctwin::Attribute;

  explicit OpAttrDef(const char* attributeName) : name(attributeName) {}

#define ASCTWIN_ATTRIBUTE_TYPE(Name, Default, Stored)        \
  ASCTWIN_SETTER(Name, (), value = Value(Value::Type::Name)) \
  ASCTWIN_SETTER(Name, (Default given), value = Value(static_cast<Stored>(given)))

  ASCTWIN_ATTRIBUTE_TYPE(Bool, bool, bool)
  ASCTWIN_ATTRIBUTE_TYPE(Int, int64_t, int64_t)
  ASCTWIN_ATTRIBUTE_TYPE(Float, float, float)
  ASCTWIN_ATTRIBUTE_TYPE(String, const char*, std::string)
  ASCTWIN_ATTRIBUTE_TYPE(ListBool, const std::vector<bool>&, const std::vector<bool>&)
  ASCTWIN_ATTRIBUTE_TYPE(ListInt, const std::vector<int64_t>&, const std::vector<int64_t>&)
  ASCTWIN_ATTRIBUTE_TYPE(ListFloat, const std::vector<float>&, const std::vector<float>&)
  ASCTWIN_ATTRIBUTE_TYPE(ListListInt, const std::vector<std::vector<int64_t>>&,
                         const std::vector<std::vector<int64_t>>&)
#undef ASCTWIN_ATTRIBUTE_TYPE

  ASCTWIN_SETTER(AttrType, (Option option), required = option == REQUIRED)
  ASCTWIN_SETTER(Version, (uint32_t number), version = number)
  ASCTWIN_SETTER(Comment, (const char*), )
  bool IsRequired() const { return required; }

  std::string name;
  bool required = true;
  Value value;
  uint32_t version = 0;
};

struct ParameterLists {
  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);

  std::deque<OpParamDef> inputs;
  std::deque<OpParamDef> outputs;
};

// Its inputs and outputs replace those of the same names on one family of chips.
struct OpAICoreConfig : ParameterLists {
  OpAICoreConfig();
  explicit OpAICoreConfig(const char*) : OpAICoreConfig() {}
  ASCTWIN_DECLARE_COPIES(OpAICoreConfig);

  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);
  // These steer the vendor's graph compiler.
  ASCTWIN_SETTER(DynamicCompileStaticFlag, (bool), )
  ASCTWIN_SETTER(DynamicFormatFlag, (bool), )
  ASCTWIN_SETTER(DynamicRankSupportFlag, (bool), )
  ASCTWIN_SETTER(DynamicShapeSupportFlag, (bool), )
  ASCTWIN_SETTER(NeedCheckSupportFlag, (bool), )
  ASCTWIN_SETTER(PrecisionReduceFlag, (bool), )

  std::map<std::string, std::string> settings;
};

struct OpAICoreDef {
  ASCTWIN_SETTER(SetTiling, (ge::graphStatus(*function)(gert::TilingContext*)), tiling = function)
  OpAICoreDef& AddConfig(const char* chip, const OpAICoreConfig& config = {});
  ASCTWIN_SETTER(LaunchWithZeroEleOutputTensors, (bool launches), launchesWhenEmpty = launches)
  ASCTWIN_SETTER(SetCheckSupport, (optiling::OP_CHECK_FUNC function), checkSupport = function)
  optiling::OP_CHECK_FUNC GetCheckSupport() const { return checkSupport; }
  // These steer the vendor's graph compiler.
  ASCTWIN_SETTER(SetOpSelectFormat, (optiling::OP_CHECK_FUNC), )
  ASCTWIN_SETTER(SetOpSupportInfo, (optiling::OP_CHECK_FUNC), )
  ASCTWIN_SETTER(SetOpSpecInfo, (optiling::OP_CHECK_FUNC), )

  ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
  std::vector<std::pair<std::string, OpAICoreConfig>> configs;
  bool launchesWhenEmpty = false;
  optiling::OP_CHECK_FUNC checkSupport = nullptr;
};

enum class FormatCheckOption { DEFAULT, STRICT };

class OpDef : public ParameterLists {
 public:
  explicit OpDef(const char*);
  ASCTWIN_DECLARE_COPIES(OpDef);

  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return aiCore; }
  ASCTWIN_SETTER(EnableFallBack, (), )
  ASCTWIN_SETTER(FormatMatchMode, (FormatCheckOption option), keepsFormats = option == FormatCheckOption::STRICT)
  ASCTWIN_SETTER(SetInferShape, (ge::graphStatus(*function)(gert::InferShapeContext*)), functions.inferShape = function)
  ASCTWIN_SETTER(SetInferShapeRange, (ge::graphStatus(*function)(gert::InferShapeRangeContext*)),
                 functions.inferShapeRange = function)
  ASCTWIN_SETTER(SetInferDataType, (ge::graphStatus(*function)(gert::InferDataTypeContext*)),
                 functions.inferDataType = function)

  std::deque<OpAttrDef> attributes;
  OpAICoreDef aiCore;
  asctwin::HostFunctions functions;
  bool keepsFormats = false;  // A tensor in NCHW or the like is not relabelled as ND.
};

#undef ASCTWIN_SETTER

}  // namespace ops

#ifdef ASCTWIN_DEPENDENCY
// A dependency lends its code to a project, but not its operators.
#define OP_ADD(Class, ...) static_assert(sizeof(Class) != 0)
#else
// The definition is made later, where a failure in its constructor can be reported.
#define OP_ADD(Class, ...)                                           \
  ASCTWIN_AT_LOAD = ::asctwin::ThisLibrarysRegistry().AddDefinition( \
      #Class, [](const char* name) -> ::ops::OpDef* { return new Class(name); })
#endif
