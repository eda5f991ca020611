#include "graph/node.h"

#include <fmt/ranges.h>

#include <atomic>
#include <charconv>

#include "base/error.h"

namespace asctwin {
namespace {

std::string NameOrDefault(std::string name, const std::string& type) {
  static std::atomic<uint64_t> unnamed = 0;
  return name.empty() ? fmt::format("{}_{}", type, unnamed++) : std::move(name);
}

// Which member of the port has this name.
std::optional<size_t> MemberNamed(const Port& port, const std::string& name) {
  if (!name.starts_with(port.name)) return std::nullopt;
  size_t member = 0;
  std::from_chars(name.data() + port.name.size(), name.data() + name.size(), member);
  return member < port.members.size() && port.NameOf(member) == name ? std::optional(member) : std::nullopt;
}

[[noreturn]] void RefusePort(const Ports& ports, const std::string& wanted) {
  std::vector<std::string> names;
  names.reserve(ports.all.size());
  for (const Port& port : ports.all)
    names.push_back(port.kind == PortKind::List ? fmt::format("{} (a list of {})", port.name, port.members.size())
                                                : port.name);
  throw Error("it has no {} {}, only [{}]", ports.side, wanted, fmt::join(names, ", "));
}

}  // namespace

Port* Ports::Named(const std::string& name) {
  const auto found = std::ranges::find(all, name, &Port::name);
  return found != all.end() ? &*found : nullptr;
}

Port& Ports::Declare(const std::string& name, PortKind kind) {
  if (Port* known = Named(name)) return *known;
  const bool isSingle = kind != PortKind::List;
  return all.emplace_back(Port{name, kind, isSingle, std::vector<Port::Member>(isSingle ? 1 : 0)});
}

size_t Ports::MemberCount() const {
  size_t count = 0;
  for (const Port& port : all) count += port.members.size();
  return count;
}

size_t Ports::IndexOf(const PortKey& key) const {
  if (const size_t* index = std::get_if<size_t>(&key)) {
    if (*index >= MemberCount()) RefusePort(*this, std::to_string(*index));
    return *index;
  }
  size_t first = 0;
  for (const Port& port : all) {
    if (const auto member = MemberNamed(port, std::get<std::string>(key))) return first + *member;
    first += port.members.size();
  }
  RefusePort(*this, "'" + std::get<std::string>(key) + "'");
}

size_t Ports::IndexOf(const std::string& list, size_t member) const {
  size_t first = 0;
  for (const Port& port : all) {
    if (port.name == list && member < port.members.size()) return first + member;
    first += port.members.size();
  }
  RefusePort(*this, fmt::format("{}[{}]", list, member));
}

const Port::Member& Ports::At(size_t index) const {
  size_t rest = index;
  for (const Port& port : all) {
    if (rest < port.members.size()) return port.members[rest];
    rest -= port.members.size();
  }
  RefusePort(*this, std::to_string(index));
}

GraphNode::GraphNode(std::string name, std::string type)
    : name(NameOrDefault(std::move(name), type)), type(std::move(type)) {}

// The outermost destructor frees a whole chain in a loop, where recursion would overflow the stack.
GraphNode::~GraphNode() {
  static thread_local std::vector<NodePointer>* outermost = nullptr;
  std::vector<NodePointer> pending = Predecessors();
  inputs.all.clear();
  controls.clear();
  if (outermost != nullptr) {
    std::ranges::move(pending, std::back_inserter(*outermost));
    return;
  }
  outermost = &pending;
  while (!pending.empty()) {
    const NodePointer last = std::move(pending.back());
    pending.pop_back();
  }
  outermost = nullptr;
}

std::string GraphNode::Label() const { return fmt::format("node '{}' ({})", name, type); }

const NodeAttribute* GraphNode::FindAttribute(const std::string& attributeName) const {
  const auto found = std::ranges::find(attributes, attributeName, &NodeAttribute::name);
  return found != attributes.end() ? &*found : nullptr;
}

NodeAttribute& GraphNode::AttributeNamed(const std::string& attributeName) {
  const auto found = std::ranges::find(attributes, attributeName, &NodeAttribute::name);
  return found != attributes.end() ? *found : attributes.emplace_back(NodeAttribute{attributeName});
}

std::vector<NodePointer> GraphNode::Predecessors() const {
  std::vector<NodePointer> nodes;
  for (const Port& port : inputs.all) {
    for (const Port::Member& member : port.members) {
      if (member.edge.producer) nodes.push_back(member.edge.producer);
    }
  }
  nodes.insert(nodes.end(), controls.begin(), controls.end());
  return nodes;
}

}  // namespace asctwin
