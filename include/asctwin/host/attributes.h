// An operator's attributes, as its host code reads them.
#pragma once

#include "asctwin/host/ge_types.h"

// These are compiled once in the library, since g++ would compile them, and their containers, for every host source.
#define ASCTWIN_DECLARE_COPIES(Class) \
  Class(const Class&);                \
  Class& operator=(const Class&);     \
  ~Class()

namespace gert {

class ContinuousVector {
 public:
  ContinuousVector() = default;
  ContinuousVector(const void* elements, size_t count, size_t elementBytes)
      : words_(count * elementBytes / sizeof(uint64_t) + 1), count_(count), capacity_(count) {
    if (count != 0) std::memcpy(words_.data(), elements, count * elementBytes);
  }

  // An empty vector and then its room, in one block.
  template <class T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity) {
    return Create(capacity, sizeof(T));
  }

  size_t GetSize() const { return count_; }
  size_t GetCapacity() const { return capacity_; }
  ge::graphStatus SetSize(size_t count) {
    if (count > capacity_) return ge::GRAPH_FAILED;
    count_ = count;
    return ge::GRAPH_SUCCESS;
  }
  const void* GetData() const { return words_.empty() ? static_cast<const void*>(this + 1) : words_.data(); }
  void* MutableData() { return const_cast<void*>(GetData()); }

 private:
  static std::unique_ptr<uint8_t[]> Create(size_t capacity, size_t elementBytes);

  std::vector<uint64_t> words_;
  size_t count_ = 0;
  size_t capacity_ = 0;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
  T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

struct ContinuousVectorVector {
  size_t GetSize() const { return lists.size(); }
  const ContinuousVector* Get(size_t index) const { return index < lists.size() ? &lists[index] : nullptr; }

  std::vector<ContinuousVector> lists;
};

}  // namespace gert

namespace asctwin {

// The type that host code reads an attribute as. That of a list is the type of its elements.
struct ReadAs {
  enum class Kind { Unknown, Bool, Char, Integer, Real, ListOfLists };

  Kind kind;
  size_t bytes = 0;
  bool isList = false;
};

template <class T>
constexpr ReadAs ReadAsPointee(const T*) {
  if constexpr (std::is_same_v<T, bool>) return {ReadAs::Kind::Bool, 1};
  if constexpr (std::is_same_v<T, char>) return {ReadAs::Kind::Char, 1};
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) return {ReadAs::Kind::Integer, sizeof(T)};
  if constexpr (std::is_floating_point_v<T>) return {ReadAs::Kind::Real, sizeof(T)};
  if constexpr (std::is_same_v<T, gert::ContinuousVectorVector>) return {ReadAs::Kind::ListOfLists};
  return {ReadAs::Kind::Unknown, 0, std::is_same_v<T, gert::ContinuousVector>};
}
template <class T>
constexpr ReadAs ReadAsPointee(const gert::TypedContinuousVector<T>*) {
  return {ReadAsPointee(static_cast<const T*>(nullptr)).kind, sizeof(T), true};
}

class Attribute {
 public:
  enum class Type { Bool, Int, Float, String, ListBool, ListInt, ListFloat, ListListInt };

  // Without a value.
  explicit Attribute(Type type = Type::Int) : type_(type), hasValue_(false) {}
  explicit Attribute(bool value) : type_(Type::Bool), scalar_(value ? 1 : 0) {}
  explicit Attribute(int64_t value) : type_(Type::Int), scalar_(value) {}
  explicit Attribute(float value) : type_(Type::Float) { std::memcpy(&scalar_, &value, sizeof value); }
  explicit Attribute(std::string value) : type_(Type::String), text_(std::move(value)) {}
  explicit Attribute(const std::vector<bool>& values);
  explicit Attribute(const std::vector<int64_t>& values);
  explicit Attribute(const std::vector<float>& values);
  explicit Attribute(const std::vector<std::vector<int64_t>>& lists);
  ASCTWIN_DECLARE_COPIES(Attribute);

  Type GetType() const { return type_; }
  bool HasValue() const { return hasValue_; }
  // What GetAttrPointer points at.
  const void* Data() const;
  // The same, for host code. The checker hears of a type that is not the attribute's.
  const void* DataAs(ReadAs type, size_t index) const;

 private:
  Type type_;
  bool hasValue_ = true;
  int64_t scalar_ = 0;
  std::string text_;
  gert::ContinuousVector list_;
  gert::ContinuousVectorVector lists_;
};

}  // namespace asctwin

namespace gert {

struct RuntimeAttrs {
  size_t GetAttrNum() const { return values.size(); }
  template <class T>
  const T* GetAttrPointer(size_t index) const {
    constexpr asctwin::ReadAs kType = asctwin::ReadAsPointee(static_cast<const T*>(nullptr));
    return index < values.size() ? static_cast<const T*>(values[index].DataAs(kType, index)) : nullptr;
  }

  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }
  const ContinuousVectorVector* GetListListInt(size_t index) const {
    return GetAttrPointer<ContinuousVectorVector>(index);
  }

  std::vector<asctwin::Attribute> values;
};

}  // namespace gert
