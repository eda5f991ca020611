#include "cli/tiling_fields.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <optional>

#include "numerics/elements.h"

namespace asctwin {
namespace {

using Bytes = std::span<const std::byte>;

std::vector<Dwarf_Die> ChildrenOf(Dwarf_Die parent) {
  std::vector<Dwarf_Die> children;
  Dwarf_Die child;
  for (int status = dwarf_child(&parent, &child); status == 0; status = dwarf_siblingof(&child, &child))
    children.push_back(child);
  return children;
}

std::optional<Dwarf_Die> TypeOf(Dwarf_Die entry) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &type) == nullptr ||
      dwarf_peel_type(&type, &type) != 0)
    return std::nullopt;
  return type;
}

std::optional<Dwarf_Word> NumberOf(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  return dwarf_formudata(dwarf_attr(&entry, name, &attribute), &value) == 0 ? std::optional(value) : std::nullopt;
}

size_t SizeOf(Dwarf_Die type) {
  Dwarf_Word size = 0;
  dwarf_aggregate_size(&type, &size);
  return size;
}

std::string NameOfEntry(Dwarf_Die entry) { return dwarf_diename(&entry) != nullptr ? dwarf_diename(&entry) : ""; }

std::string FormatNumber(Dwarf_Die type, Bytes bytes) {
  const Dwarf_Word encoding = NumberOf(type, DW_AT_encoding).value_or(DW_ATE_signed);
  const char* family = encoding == DW_ATE_float                                      ? "float"
                       : encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? "int"
                                                                                     : "uint";
  const auto element = ElementTypeNamed(fmt::format("{}{}", family, 8 * SizeOf(type)));
  if (!element || SizeOf(type) > bytes.size()) return "?";
  return encoding == DW_ATE_float ? fmt::format("{:g}", LoadNumber(bytes.data(), *element))
                                  : FormatElement(bytes.data(), *element, 0);
}

bool IsStruct(Dwarf_Die type) {
  return dwarf_tag(&type) == DW_TAG_structure_type || dwarf_tag(&type) == DW_TAG_class_type;
}

void AddFields(Dwarf_Die type, const std::string& name, Bytes bytes, Arguments& lines) {
  constexpr size_t kMostElements = 64;
  if (IsStruct(type)) {
    for (const Dwarf_Die& member : ChildrenOf(type)) {
      const auto offset = NumberOf(member, DW_AT_data_member_location);
      const auto memberType = TypeOf(member);
      const std::string dot = name.empty() || NameOfEntry(member).empty() ? "" : ".";
      if (offset && memberType && *offset < bytes.size())
        AddFields(*memberType, name + dot + NameOfEntry(member), bytes.subspan(*offset), lines);
    }
    return;
  }
  const auto element = dwarf_tag(&type) == DW_TAG_array_type ? TypeOf(type) : std::nullopt;
  if (!element) return lines.push_back(fmt::format("{} = {}", name, FormatNumber(type, bytes)));
  const size_t step = std::max<size_t>(SizeOf(*element), 1);
  const size_t count = std::min(SizeOf(type), bytes.size()) / step;
  Arguments values;
  for (size_t i = 0; i < std::min(count, kMostElements); ++i) {
    if (IsStruct(*element))
      AddFields(*element, fmt::format("{}[{}]", name, i), bytes.subspan(i * step), lines);
    else
      values.push_back(FormatNumber(*element, bytes.subspan(i * step)));
  }
  if (!values.empty())
    lines.push_back(fmt::format("{} = [{}{}]", name, fmt::join(values, ", "), count > kMostElements ? ", ..." : ""));
}

// The kernel reads its tiling through asctwin::LoadTiling, whose result is the struct.
std::optional<Dwarf_Die> FindLoadedStruct(Dwarf_Die scope, size_t bytes) {
  for (Dwarf_Die& child : ChildrenOf(scope)) {
    const auto found = dwarf_tag(&child) == DW_TAG_namespace          ? FindLoadedStruct(child, bytes)
                       : NameOfEntry(child).starts_with("LoadTiling") ? TypeOf(child)
                                                                      : std::nullopt;
    if (found && SizeOf(*found) == bytes) return found;
  }
  return std::nullopt;
}

}  // namespace

Arguments DescribeTilingData(const fs::path& kernel, Bytes data) {
  Arguments lines;
  const int file = open(kernel.c_str(), O_RDONLY | O_CLOEXEC);
  Dwarf* debug = dwarf_begin(file, DWARF_C_READ);
  Dwarf_Die unit;
  for (Dwarf_CU* at = nullptr;
       debug != nullptr && lines.empty() && dwarf_get_units(debug, at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
    if (const auto type = FindLoadedStruct(unit, data.size())) AddFields(*type, "", data, lines);
  }
  dwarf_end(debug);
  close(file);
  if (!lines.empty()) return lines;
  for (size_t word = 0; word < data.size() / sizeof(int32_t); ++word)
    lines.push_back(fmt::format("word {} = {}", word, FormatElement(data.data(), ElementType::Int32, word)));
  return lines;
}

}  // namespace asctwin
