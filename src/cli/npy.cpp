#include "cli/npy.h"

#include <fmt/ranges.h>

#include <bit>
#include <charconv>

#include "base/error.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

using E = ElementType;

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::pair<std::string_view, ElementType> kCodes[] = {
    {"f2", E::Float16},    {"f4", E::Float32},   {"f8", E::Float64},   {"i1", E::Int8},        {"i2", E::Int16},
    {"i4", E::Int32},      {"i8", E::Int64},     {"u1", E::UInt8},     {"u2", E::UInt16},      {"u4", E::UInt32},
    {"u8", E::UInt64},     {"b1", E::Bool},      {"c8", E::Complex64}, {"c16", E::Complex128}, {"V2", E::BFloat16},
    {"V1", E::Float8E4M3}, {"f1", E::Float8E5M2}};

// The header is a Python dictionary. This gives the text from the value of `key` on.
std::string_view ValueOf(std::string_view header, std::string_view key) {
  const size_t start = header.find_first_not_of(": ", header.find(':', header.find(key)));
  if (start == std::string_view::npos) throw Error("its header has no {}", key);
  return header.substr(start);
}

Dimensions ShapeOf(std::string_view text) {
  if (!text.starts_with('(') || text.find(')') == std::string_view::npos) throw Error("its shape is not a tuple");
  Dimensions shape;
  for (size_t at = 1; at = text.find_first_not_of(" ,L", at), text[at] != ')';) {
    const auto [end, error] = std::from_chars(&text[at], text.end(), shape.emplace_back());
    if (error != std::errc())
      throw Error("its shape {} is not a tuple of whole numbers", text.substr(0, text.find(')') + 1));
    at = end - text.begin();
  }
  return shape;
}

ElementType TypeOfRawBytes(TypeSet likely) {
  // ml_dtypes gives e5m2 a code of its own, but WriteNpy cannot.
  const TypeSet candidates = likely & (types::kFloats8 | types::kFp4 | types::kI4);
  if (candidates == 0 || (candidates & SetOf(E::Float8E4M3)) != 0) return E::Float8E4M3;
  const auto first = static_cast<ElementType>(std::countr_zero(candidates));
  if (std::has_single_bit(candidates)) return first;
  throw Error("its raw bytes may be {} or {}, so --dtype must say which", NameOf(first),
              NameOf(static_cast<ElementType>(std::bit_width(candidates) - 1)));
}

// An int8 file holds int4 values as numbers, and any other holds bit patterns.
TensorArgument Packed(const TensorArgument& bytes, ElementType type) {
  const int lowest = bytes.type == E::Int8 && type == E::Int4 ? -8 : 0;
  std::vector<uint8_t> pairs(BytesOf(type, bytes.Count()));
  for (uint64_t i = 0, count = bytes.Count(); i < count; ++i) {
    const int value = bytes.type == E::Int8 ? static_cast<int8_t>(bytes.Data()[i]) : static_cast<int>(bytes.Data()[i]);
    if (value < lowest || value > lowest + 15)
      throw Error("{} takes one element in each byte, from {} to {}, but element {} is {}", NameOf(type), lowest,
                  lowest + 15, i, value);
    pairs[i / 2] |= (value & 0xF) << (i % 2 * 4);
  }
  return TensorArgument::OnHost(type, bytes.shape, pairs.data());
}

std::string Unpacked(const TensorArgument& tensor) {
  std::string bytes(tensor.Count(), '\0');
  for (size_t i = 0; i < bytes.size(); ++i)
    bytes[i] = static_cast<char>(tensor.Data()[i / 2] >> (i % 2 * 4) & std::byte{0xF});
  return bytes;
}

}  // namespace

TensorArgument ParseNpy(std::string file, std::optional<ElementType> as, TypeSet likely) {
  if (!file.starts_with(kMagic) || file.size() < kMagic.size() + 6)
    throw Error("it does not start as a .npy file does");
  const size_t lengthBytes = file[kMagic.size()] == 1 ? 2 : 4;
  const size_t headerStart = kMagic.size() + 2 + lengthBytes;
  size_t headerBytes = 0;
  std::memcpy(&headerBytes, &file[headerStart - lengthBytes], lengthBytes);
  if (headerBytes > file.size() - headerStart) throw Error("it ends within its header");
  const std::string_view header = std::string_view(file).substr(headerStart, headerBytes);

  std::string_view description = ValueOf(header, "descr");
  description = description.substr(1, description.find(description[0], 1) - 1);
  const auto* code = std::find_if(std::begin(kCodes), std::end(kCodes), [&](const auto& entry) {
    return description.size() > 1 && entry.first == description.substr(1);
  });
  if (code == std::end(kCodes))
    throw Error("its elements must be numbers, but their type is '{}'", description.substr(0, 40));
  const ElementType type = as ? *as : code->first == "V1" ? TypeOfRawBytes(likely) : code->second;
  const bool packs = BitsOf(type) == 4;
  if ((packs ? 8 : BitsOf(type)) != BitsOf(code->second))
    throw Error("its elements are {}, which cannot be taken as {}", NameOf(code->second), NameOf(type));

  TensorArgument view = TensorArgument::Dense(packs ? code->second : type, ShapeOf(ValueOf(header, "shape")));
  const std::span data = std::span(file).subspan(headerStart + headerBytes);
  if (data.size() != view.Bytes())
    throw Error("{} takes {} bytes, but it has {}", Describe(view), view.Bytes(), data.size());
  const size_t unit = BytesOf(view.type) / (description[1] == 'c' ? 2 : 1);
  for (size_t at = 0; description[0] == '>' && at < data.size(); at += unit) std::reverse(&data[at], &data[at] + unit);

  TensorArgument tensor = TensorArgument::OnHost(view.type, view.shape, data.data());
  if (ValueOf(header, "fortran_order").starts_with("True")) {
    view.strides = TensorArgument::Dense(view.type, {view.shape.rbegin(), view.shape.rend()}).strides;
    std::reverse(view.strides.begin(), view.strides.end());
    view.storage = data.data();
    view.CopyTo(tensor.Data());
  }
  if (packs) return Packed(tensor, type);
  return tensor;
}

constexpr OutputKind kNpyFile{"a .npy file", [](const fs::path& file) { return StartsWith(file, kMagic); }};

TensorArgument ReadNpy(const fs::path& path, std::optional<ElementType> as, TypeSet likely) {
  std::string file = ReadFile(path);
  try {
    return ParseNpy(std::move(file), as, likely);
  } catch (const Error& error) {
    throw Error("cannot read {}: {}", path.string(), error.what());
  }
}

void WriteNpy(const fs::path& path, const TensorArgument& tensor) {
  if (BitsOf(tensor.type) < 4)
    throw Error("cannot write {}: a .npy file cannot hold {}", path.string(), NameOf(tensor.type));
  // NumPy itself cannot load the code that ml_dtypes gives e5m2.
  const auto* code = std::find_if(std::begin(kCodes), std::end(kCodes), [&](const auto& entry) {
    return entry.second == tensor.type && entry.first != "f1";
  });
  std::string header =
      fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  code != std::end(kCodes) ? std::string(code->first) : fmt::format("V{}", BytesOf(tensor.type)),
                  fmt::join(tensor.shape, ", "), tensor.shape.size() == 1 ? "," : "");
  constexpr size_t kAlignment = 64;
  header.append(kAlignment - 1 - (kMagic.size() + 4 + header.size()) % kAlignment, ' ') += '\n';
  const char versionAndLength[] = {1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
  std::string_view data(reinterpret_cast<const char*>(tensor.Data()), tensor.Bytes());
  std::string unpacked;
  if (BitsOf(tensor.type) == 4) data = unpacked = Unpacked(tensor);
  const std::string_view parts[] = {kMagic, {versionAndLength, sizeof versionAndLength}, header, data};
  WriteFile(path, parts);
}

}  // namespace asctwin
