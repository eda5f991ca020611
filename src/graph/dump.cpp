// A graph as text, for people to read. It shows what was built, whether or not that can run.
#include <fmt/format.h>

#include "asctwin/graph/graph.h"
#include "base/files.h"
#include "graph/api_call.h"
#include "graph/descriptions.h"
#include "graph/order.h"

namespace asctwin {
namespace {

template <class T>
std::string Spell(const T& value) {
  return fmt::format("{}", value);
}
std::string Spell(const std::string& text) { return '"' + text + '"'; }
std::string Spell(ge::DataType type) { return ge::TypeUtils::DataTypeToSerialString(type); }
std::string Spell(const ge::Tensor& tensor) { return Describe(tensor.GetTensorDesc()); }
template <class T>
std::string Spell(const std::vector<T>& values) {
  std::string text;
  for (const T& value : values) text += (text.empty() ? "" : ", ") + Spell(value);
  return '[' + text + ']';
}

std::string SpellAttribute(const ge::AttrValue& attribute) {
#define ASCTWIN_KIND(Kind, Held) \
  if (Held value{}; attribute.GetValue(value) == ge::GRAPH_SUCCESS) return Spell(value);
  ASCTWIN_ATTRIBUTE_KINDS(ASCTWIN_KIND)
#undef ASCTWIN_KIND
  return "nothing";
}

std::string SpellOutput(const GraphNode& node, const PortKey& key) {
  return std::visit([&](const auto& output) { return fmt::format("{}:{}", node.name, output); }, key);
}

std::string SpellPorts(const Ports& ports) {
  std::string text;
  for (const Port& port : ports.all) {
    for (size_t i = 0; i < port.members.size(); ++i) {
      const auto& [declared, edge] = port.members[i];
      text += fmt::format("  {} {}{}{}\n", ports.side, port.NameOf(i), declared ? " " + Describe(*declared) : "",
                          edge.producer ? " <- " + SpellOutput(*edge.producer, edge.output) : "");
    }
  }
  return text;
}

std::string SpellGraph(const GraphRoots& roots) {
  std::string text = fmt::format("graph '{}'\n", roots.name);
  for (const NodePointer& node : OrderNodes(roots).nodes) {
    text += node->Label() + '\n' + SpellPorts(node->inputs) + SpellPorts(node->outputs);
    for (const NodeAttribute& attribute : node->attributes)
      text += fmt::format("  attribute {} = {}\n", attribute.name, SpellAttribute(attribute.value));
    for (const NodePointer& control : node->controls) text += fmt::format("  after {}\n", control->name);
  }
  for (const auto& [node, key] : roots.outputs) {
    if (node) text += fmt::format("result {}\n", key ? SpellOutput(*node, *key) : node->name);
  }
  for (const NodePointer& node : roots.targets) {
    if (node) text += fmt::format("target {}\n", node->name);
  }
  return text;
}

}  // namespace
}  // namespace asctwin

ge::graphStatus ge::aclgrphDumpGraph(const Graph& graph, const char* file, size_t fileLength) {
  return asctwin::GuardGraph(__func__, [&] {
    asctwin::NotNull(file, "the file's name");
    const std::string path(file, strnlen(file, fileLength));
    if (path.empty()) throw asctwin::Error("the file's name must not be empty");
    asctwin::WriteFile(path + ".txt", asctwin::SpellGraph(graph.Roots()));
  });
}
