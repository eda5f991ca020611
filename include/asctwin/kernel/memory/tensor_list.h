// Reads the argument that a dynamic input or output arrives as. In 64-bit words, it holds the byte offset of the data
// pointers, then each tensor's header (its rank in the low half) and dimensions, and then the pointers.
#pragma once

#include "asctwin/kernel/memory/tensors.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = copy_ = shape; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
  T* GetDataPtr() const { return data_; }
  GlobalTensor<T> GetDataObj() const {
    uint64_t count = 1;
    for (uint32_t axis = 0; axis < rank_; ++axis) count *= shape_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, count);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint64_t* shape_ = nullptr;
  uint64_t* copy_ = nullptr;
  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* list, uint32_t = ~0U, uint32_t = ~0U) { Init(list); }
  void Init(void* list, uint32_t = ~0U, uint32_t = ~0U) { words_ = static_cast<uint64_t*>(list); }

  uint32_t GetSize() const {
    uint32_t count = 0;
    for (const uint64_t* header = words_ + 1; header < Pointers(); header = Next(header)) ++count;
    return count;
  }

  template <class T>
  T* GetDataPtr(uint32_t index) const {
    return reinterpret_cast<T*>(Pointers()[index]);
  }

  template <class T>
  ASCTWIN_INLINE void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    if (index >= GetSize()) asctwin::Refuse("GetDesc: the index is past the end of the tensor list");
    uint64_t* header = words_ + 1;
    for (uint32_t i = 0; i < index; ++i) header = Next(header);
    desc.rank_ = static_cast<uint32_t>(*header);
    desc.index_ = index;
    desc.data_ = GetDataPtr<T>(index);
    desc.shape_ = header + 1;
    for (uint32_t axis = 0; desc.copy_ != nullptr && axis < desc.rank_; ++axis) desc.copy_[axis] = desc.shape_[axis];
  }

 private:
  const uint64_t* Pointers() const { return words_ + words_[0] / sizeof(uint64_t); }
  // A tensor of rank 0 has one filler word.
  template <class Word>
  static Word* Next(Word* header) {
    return header + 1 + Std::max(static_cast<uint32_t>(*header), 1U);
  }

  uint64_t* words_ = nullptr;
};

}  // namespace AscendC
