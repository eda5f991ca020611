// Tiling structs that are declared with macros. The kernel gets a plain struct, generated from the fields listed here.
#pragma once

#include <memory>

#include "asctwin/host/registry.h"

// Tiling code counts on this namespace and these names, which the vendor's header brings.
namespace AscendC {}
using std::string, std::vector;

namespace optiling {

class TilingDef {
 public:
  struct Field {
    size_t Bytes() const { return elementBytes * std::max<size_t>(arrayLength, 1); }

    const char* name;
    const char* type;
    size_t elementBytes;  // 0 for a nested struct.
    size_t arrayLength;   // 0 for a single value.
    ptrdiff_t offset;     // From this object, so that copies of it stay right.
  };

  // A member of this type lists the member before it.
  struct Listing {
    Listing(TilingDef* owner, const char* name, const char* type, void* member, size_t elementBytes,
            size_t arrayLength);
  };

  explicit TilingDef(const char* name) : name_(name) {}
  // What is set in a copy also reaches the original. Shipped operators count on that, and save only the original.
  TilingDef(const TilingDef& other);
  TilingDef& operator=(const TilingDef& other);
  // The registry hands each struct over as this class.
  virtual ~TilingDef();

  // Each field is aligned to its own size, and nested structs and the end to 8 bytes.
  size_t GetDataSize() const;
  void SaveToBuffer(void* buffer, size_t capacity) const;
  // Moves the fields into the buffer, where they are set and read from then on.
  void SetDataPtr(void* buffer);

  const char* StructName() const { return name_; }
  const std::vector<Field>& Fields() const { return fields_; }
  const TilingDef& Nested(const Field& field) const {
    return *reinterpret_cast<const TilingDef*>(reinterpret_cast<const char*>(this) + field.offset);
  }

 protected:
  template <class T>
  T* Current(T* member) const {
    return data_ == nullptr ? member : static_cast<T*>(InData(member));
  }
  void Set(void* member, const void* value, size_t bytes);

 private:
  // Calls `visit` with each field and its offset in the saved data, and returns the size of that.
  template <class Visit>
  size_t LayOut(Visit visit) const;
  void Serialize(char* buffer) const;
  void* InData(const void* member) const;

  const char* name_;
  std::vector<Field> fields_;
  char* data_ = nullptr;
  // Each holds null once its struct is gone.
  std::shared_ptr<TilingDef*> self_ = std::make_shared<TilingDef*>(this);
  std::shared_ptr<TilingDef*> original_ = self_;
};

}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(Name)           \
  class Name : public ::optiling::TilingDef { \
   public:                                    \
    Name() : TilingDef(#Name) {}

#define TILING_DATA_FIELD_DEF(Type, name)                                                             \
  Type name##Value_{};                                                                                \
  Listing name##Listing_{this, #name, ::asctwin::SpellingOf<Type>(), &name##Value_, sizeof(Type), 0}; \
  void set_##name(Type value) { Set(&name##Value_, &value, sizeof value); }                           \
  Type get_##name() const { return *Current(&name##Value_); }

#define TILING_DATA_FIELD_DEF_ARR(Type, length, name)                                     \
  Type name##Value_[length]{};                                                            \
  Listing name##Listing_{this,         #name,        ::asctwin::SpellingOf<Type>(),       \
                         name##Value_, sizeof(Type), static_cast<size_t>(length)};        \
  void set_##name(const Type* values) { Set(name##Value_, values, sizeof name##Value_); } \
  Type* get_##name() { return Current(name##Value_); }

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
  Type name;                                     \
  Listing name##Listing_{this, #name, #Type, static_cast<TilingDef*>(&name), 0, 0};

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define REGISTER_TILING_DATA_CLASS(operatorName, Class)                \
  ASCTWIN_AT_LOAD = ::asctwin::ThisLibrarysRegistry().AddTilingStruct( \
      #operatorName, []() -> ::optiling::TilingDef* { return new Class; });

namespace asctwin {

// The kernel does not see the host's aliases, so a field's type is spelled from what it is.
template <class T>
constexpr const char* SpellingOf() {
  if (std::is_same_v<T, bool>) return "bool";
  if (std::is_floating_point_v<T>) return sizeof(T) == sizeof(float) ? "float" : "double";
  constexpr const char* kSigned[] = {"int8_t", "int16_t", "int32_t", "int64_t"};
  constexpr const char* kUnsigned[] = {"uint8_t", "uint16_t", "uint32_t", "uint64_t"};
  return (std::is_signed_v<T> ? kSigned : kUnsigned)[__builtin_ctz(sizeof(T))];
}

}  // namespace asctwin
