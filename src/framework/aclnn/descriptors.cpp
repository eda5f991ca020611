// Making, reading and destroying aclnn's tensors, scalars, arrays and lists.
#include "framework/aclnn/descriptors.h"

#include "asctwin/acl/runtime.h"

using namespace asctwin;

namespace {

constexpr uint64_t kMostValues = 1 << 24;

template <class Make>
ASCTWIN_INLINE auto Create(const char* name, Make make) {
  decltype(Publish(make())) handle = nullptr;
  GuardAclnn(name, [&] { handle = Publish(make()); });
  return handle;
}

template <class T>
std::vector<T> Values(const T* values, uint64_t count, const char* name, uint64_t limit = kMostValues) {
  if (count > limit) throw Error("the {} has at most {} entries, but got {}", name, limit, count);
  if (count != 0 && values == nullptr) throw Error("the {} must not be null", name).WithCode(ACLNN_ERR_PARAM_NULLPTR);
  return std::vector<T>(values, values + count);
}

ElementType TypeOf(aclDataType type) {
  if (type < 0 || type >= kElementTypeLimit || BitsOf(static_cast<ElementType>(type)) == 0)
    throw Error("type {} is not supported", static_cast<int>(type));
  return static_cast<ElementType>(type);
}

TensorArgument MakeTensor(const int64_t* shape, uint64_t rank, aclDataType type, const int64_t* strides, int64_t offset,
                          aclFormat format, const int64_t* storageShape, uint64_t storageRank, void* data) {
  TensorArgument tensor = TensorArgument::Dense(TypeOf(type), Values(shape, rank, "shape", TensorArgument::kMaxRank));
  if (strides != nullptr) tensor.strides.assign(strides, strides + rank);
  if (storageShape != nullptr)
    tensor.storageShape = Values(storageShape, storageRank, "storage shape", TensorArgument::kMaxRank);
  tensor.offset = offset;
  tensor.format = format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_ND : static_cast<ge::Format>(format);
  tensor.storage = data;
  tensor.Validate();
  return tensor;
}

template <class Member>
std::vector<const Member*> Members(const Member* const* members, uint64_t count) {
  auto list = Values(members, count, "list");
  for (const Member* member : list) {
    if (member != nullptr) Resolve(member);
  }
  return list;
}

// As with free, a null handle is nothing to destroy.
template <class T>
ASCTWIN_INLINE aclnnStatus Destroy(const char* name, const T* handle) {
  return GuardAclnn(name, [&] {
    if (handle == nullptr) return;
    if constexpr (std::is_same_v<T, aclTensorList> || std::is_same_v<T, aclScalarList>) {
      const auto list = Resolve(handle);
      for (const auto* member : list->values)
        Handles<std::remove_cvref_t<decltype(*member)>>::Instance().TryDestroy(member);
    }
    Handles<T>::Instance().Destroy(handle);
  });
}

template <class T>
T& Result(T* pointer) {
  return NotNull(pointer, "the result", ACLNN_ERR_PARAM_NULLPTR);
}

void CopyOut(const Dimensions& dimensions, int64_t** values, uint64_t* count) {
  Result(count) = dimensions.size();
  int64_t*& result = Result(values);
  result = new int64_t[dimensions.size()];
  std::copy(dimensions.begin(), dimensions.end(), result);
}

}  // namespace

gert::Shape asctwin::ToShape(const Dimensions& dimensions) {
  gert::Shape shape;
  for (const int64_t dimension : dimensions) shape.AppendDim(dimension);
  return shape;
}

aclTensor::aclTensor(TensorArgument view, std::shared_ptr<TensorMemory> memory)
    : value_(std::move(view)),
      memory_(memory ? std::move(memory) : std::make_shared<TensorMemory>(TensorMemory{value_.storage})),
      view_(ToShape(value_.shape)),
      storage_(ToShape(value_.storageShape)),
      original_(view_),
      viewFormat_(value_.format),
      originalFormat_(value_.format) {}

void aclTensor::SetViewShape(const op::Shape& shape) {
  view_ = shape;
  value_.shape = op::ToShapeVector(shape);
  value_.strides = TensorArgument::Dense(ElementType::UInt8, value_.shape).strides;
}

void aclTensor::SetStorageShape(const op::Shape& shape) const {
  storage_ = shape;
  value_.storageShape = op::ToShapeVector(shape);
}

TensorArgument aclTensor::Value() const {
  TensorArgument value = value_;
  value.storage = memory_->address;
  return value;
}

// Packages load on first use, so these have nothing to prepare.
aclnnStatus aclnnInit(const char*) { return ACLNN_SUCCESS; }

aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType type, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* storageShape, uint64_t storageRank,
                           void* data) {
  return Create(__func__, [&] {
    return aclTensor{MakeTensor(shape, rank, type, strides, offset, format, storageShape, storageRank, data)};
  });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* shape, uint64_t rank, aclDataType type,
                          const int64_t* strides, int64_t offset, aclFormat format, const int64_t* storageShape,
                          uint64_t storageRank, void* data) {
  return GuardAclnn(__func__, [&] {
    *Resolve(tensor) =
        aclTensor(MakeTensor(shape, rank, type, strides, offset, format, storageShape, storageRank, data),
                  Resolve(tensor)->Memory());
    tensor->SetStorageAddr(data);
  });
}

aclScalar* aclCreateScalar(void* value, aclDataType type) {
  return Create(__func__, [&] {
    return aclScalar{TensorArgument::OnHost(TypeOf(type), {}, &NotNull(static_cast<char*>(value), "the value"))};
  });
}

aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count) {
  return Create(__func__, [&] { return aclIntArray{Values(values, count, "array")}; });
}

aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count) {
  return Create(__func__, [&] { return aclFloatArray{Values(values, count, "array")}; });
}

aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count) {
  return Create(__func__,
                [&] { return aclBoolArray{Values(reinterpret_cast<const uint8_t*>(values), count, "array")}; });
}

aclTensorList* aclCreateTensorList(const aclTensor* const* tensors, uint64_t count) {
  return Create(__func__, [&] { return aclTensorList{Members(tensors, count)}; });
}

aclScalarList* aclCreateScalarList(const aclScalar* const* scalars, uint64_t count) {
  return Create(__func__, [&] { return aclScalarList{Members(scalars, count)}; });
}

#define ASCTWIN_DESTROY(Kind) \
  aclnnStatus aclDestroy##Kind(const acl##Kind* handle) { return Destroy(__func__, handle); }
#define ASCTWIN_DESTROY_AND_SIZE(Kind)                                                    \
  ASCTWIN_DESTROY(Kind)                                                                   \
  aclnnStatus aclGet##Kind##Size(const acl##Kind* handle, uint64_t* count) {              \
    return GuardAclnn(__func__, [&] { Result(count) = Resolve(handle)->values.size(); }); \
  }

ASCTWIN_DESTROY(Tensor)
ASCTWIN_DESTROY(Scalar)
ASCTWIN_DESTROY_AND_SIZE(IntArray)
ASCTWIN_DESTROY_AND_SIZE(FloatArray)
ASCTWIN_DESTROY_AND_SIZE(BoolArray)
ASCTWIN_DESTROY_AND_SIZE(TensorList)
ASCTWIN_DESTROY_AND_SIZE(ScalarList)

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** values, uint64_t* count) {
  return GuardAclnn(__func__, [&] { CopyOut(Resolve(tensor)->Value().shape, values, count); });
}

aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** values, uint64_t* count) {
  return GuardAclnn(__func__, [&] { CopyOut(Resolve(tensor)->Value().storageShape, values, count); });
}

aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** values, uint64_t* count) {
  return GuardAclnn(__func__, [&] { CopyOut(Resolve(tensor)->Value().strides, values, count); });
}

aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return GuardAclnn(__func__, [&] { Result(offset) = Resolve(tensor)->Value().offset; });
}

aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return GuardAclnn(__func__, [&] { Result(format) = static_cast<aclFormat>(Resolve(tensor)->Value().format); });
}

aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* type) {
  return GuardAclnn(__func__, [&] { Result(type) = static_cast<aclDataType>(Resolve(tensor)->Value().type); });
}

aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** address) {
  return GuardAclnn(__func__, [&] { Result(address) = Resolve(tensor)->Value().storage; });
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* address) {
  return GuardAclnn(__func__, [&] { Resolve(tensor)->SetStorageAddr(address); });
}
