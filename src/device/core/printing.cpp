// printf, DumpTensor and assertions in kernels.
#include "device/core/printing.h"

#include <cstdio>
#include <cstring>
#include <fstream>

#include "device/core/core.h"
#include "numerics/elements.h"

namespace asctwin {
namespace {

using PrintKind = PrintArgument::Kind;

template <class Value>
std::string FormatAs(const std::string& conversion, Value value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

std::string FormatArgument(const std::string& flags, char letter, const PrintArgument& argument) {
  const auto whole =
      argument.kind == PrintKind::Float ? static_cast<int64_t>(argument.real) : static_cast<int64_t>(argument.whole);
  if (std::strchr("aAeEfFgG", letter) != nullptr)
    return FormatAs(flags + letter, argument.kind == PrintKind::Float ? argument.real : static_cast<double>(whole));
  if (letter == 'c') return FormatAs(flags + letter, static_cast<int>(whole));
  if (letter == 's' && argument.kind == PrintKind::Text)
    return FormatAs(flags + letter, argument.pointer != nullptr ? argument.pointer : "(null)");
  if (letter == 'p' || letter == 's') return FormatAs(flags + 'p', argument.pointer);
  if (std::strchr("ouxX", letter) == nullptr) return FormatAs(flags + "lld", whole);
  return FormatAs(flags + "ll" + letter, argument.bytes < sizeof whole ? static_cast<uint32_t>(whole) : whole);
}

void Emit(Core* core, const std::string& text) {
  // A core's text waits for the end of the launch, so that cores print in order, unless there is very much of it.
  constexpr size_t kMostKept = 1 << 20;
  std::string direct;
  std::string& pending = core != nullptr ? core->printed : direct;
  pending += text;
  if (core != nullptr && pending.size() < kMostKept) return;
  std::fwrite(pending.data(), 1, pending.size(), stdout);
  pending.clear();
}

struct DumpedElements {
  // One that the shape has but the dump lacks shows as "-", and an undefined one as "?".
  std::string Next() {
    if (next == count) return "-";
    const uint64_t index = next++, first = index * BitsOf(type) / 8;
    for (uint64_t at = first; at < std::min<uint64_t>(first + BytesOf(type, 1), isUndefined.size()); ++at) {
      if (isUndefined[at]) return "?";
    }
    return FormatElement(values, type, index);
  }

  const std::byte* values;
  ElementType type;
  uint64_t count;
  std::vector<bool> isUndefined = {};  // By byte.
  uint64_t next = 0;
};

// Nested brackets, one innermost row to a line.
std::string FormatNested(DumpedElements& elements, std::span<const uint32_t> shape) {
  if (shape.empty()) return elements.Next();
  std::string text = "[";
  for (uint32_t i = 0; i < shape[0]; ++i)
    text += (i == 0 ? "" : shape.size() == 1 ? "," : ",\n") + FormatNested(elements, shape.subspan(1));
  return text + "]";
}

// With the number that GetBlockIdx gives there.
std::string NameOfCore(const Core& core) {
  return fmt::format("{}{}", core.role.isAic ? "AIC" : "AIV", block_idx * core.role.subBlocks + core.role.subBlock);
}

}  // namespace

std::string Format(const PrintCall& call) {
  const std::span arguments(call.arguments, call.count);
  std::string text;
  size_t next = 0;
  for (const char* at = call.format; *at != '\0'; ++at) {
    if (*at != '%' || *++at == '%') {
      text += *at;
      continue;
    }
    std::string flags = "%";
    for (; *at != '\0' && std::strchr("+-# .*0123456789hlLjzt", *at) != nullptr; ++at) {
      if (*at == '*' && next < arguments.size()) flags += std::to_string(static_cast<int>(arguments[next++].whole));
      if (std::strchr("*hlLjzt", *at) == nullptr) flags += *at;
    }
    if (*at == '\0') break;
    text += next < arguments.size() ? FormatArgument(flags, *at, arguments[next++]) : flags + *at;
  }
  return text;
}

int Print(const PrintCall& call) {
  Core* core = currentCore != nullptr ? &Enter() : nullptr;
  const std::string text = Format(call);
  Emit(core, text);
  return static_cast<int>(text.size());
}

void PrintTensor(const Place& place, ElementType type, uint32_t label, uint32_t count, const uint32_t* shape,
                 int rank) {
  constexpr double kMostElements = 1 << 24;
  Core& core = Enter();
  // Each kind of core only prints its own memories.
  if (place.space == Space::Local && core.block->IsMixed() && (place.memory == OnChip::UB) == core.role.isAic) return;
  core.RequireReachable(place, 0, static_cast<int64_t>(BytesOf(type, count)), "DumpTensor", false);
  const auto dimensions = rank > 0 ? std::span(shape, rank) : std::span<const uint32_t>(&count, 1);
  double elements = 1;
  for (const uint32_t dimension : dimensions) elements *= std::max(dimension, 1U);
  if (elements > kMostElements)
    core.Fail(FaultKind::BadArgument, "DumpTensor prints at most {} elements, but got {}", kMostElements, elements);

  const bool local = place.space == Space::Local;
  const std::string_view position = !local                         ? "GM"
                                    : place.memory == OnChip::Bias ? "BIAS"
                                    : place.memory == OnChip::Fix  ? "FIXBUF"
                                                                   : NameOf(place.memory);
  DumpedElements dumped{place.address, type, count, std::vector<bool>(BytesOf(type, count))};
  core.Tell(kBrokenRules, &CoreObserver::OnDump, place, &dumped.isUndefined);
  Emit(&core, fmt::format("DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}, core={}\n{}\n",
                          label, place.address - (local ? core.StartOf(place.memory) : nullptr), NameOf(type), position,
                          count, NameOfCore(core), FormatNested(dumped, dimensions)));
}

void PrintRegister(const void* value, uint32_t bytes, ElementType type, uint32_t label, uint32_t count) {
  Core& core = Enter();
  if (BytesOf(type, count) > bytes)
    core.Fail(FaultKind::BadArgument, "asc_dump: the register has {} bytes, too few for {} elements of {}", bytes,
              count, NameOf(type));
  DumpedElements dumped{static_cast<const std::byte*>(value), type, count};
  Emit(&core, fmt::format("DumpTensor: desc={}, data_type={}, position=REG, dump_size={}, core={}\n{}\n", label,
                          NameOf(type), count, NameOfCore(core), FormatNested(dumped, {&count, 1})));
}

int WriteTensorFile(const Place& place, uint32_t bytes, const char* path) {
  Enter().RequireMapped(place, 0, bytes, "ToFile", false);
  std::ofstream file(path, std::ios::binary);
  return file.write(reinterpret_cast<const char*>(place.address), bytes).flush() ? 0 : -1;
}

void FailAssertion(const char* condition, const PrintCall& call) {
  std::string message =
      fmt::format("assertion `{}` failed{}{}", condition, *call.format != '\0' ? ": " : "", Format(call));
  if (message.ends_with('\n')) message.pop_back();
  if (currentCore == nullptr) {
    // Host code in a kernel's file gets the kernel's assert.
    fmt::print(stderr, "{}: {}\n", Describe(__builtin_return_address(0)), message);
    std::abort();
  }
  Core& core = Enter();
  core.Fail({FaultKind::BadArgument, core.site, std::move(message)});
}

}  // namespace asctwin
