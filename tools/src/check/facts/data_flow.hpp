// The host's code in one translation unit: its functions and calls, and what each variable is
// given.
#ifndef CUPORT_TOOLS_CHECK_FACTS_DATA_FLOW_HPP
#define CUPORT_TOOLS_CHECK_FACTS_DATA_FLOW_HPP

#include <unordered_map>
#include <vector>

#include "check/clang/node.hpp"

namespace cuport::detail {

struct NodeHash {
  std::size_t operator()(const Node& node) const { return libclang().hashCursor(node.cursor()); }
};
template <class Value>
using NodeMap = std::unordered_map<Node, Value, NodeHash>;

/// It takes no account of the order in which statements run.
class DataFlow {
 public:
  void visit(const Visit& visit);

  /// The definitions of functions, of templates' instances and of lambdas.
  const std::vector<Node>& functions() const { return functions_; }
  const std::vector<Call>& calls() const { return calls_; }
  /// The built-in operators that have two operands.
  const std::vector<Node>& operations() const { return operations_; }
  /// A variable's initializer and what is assigned to it, the arguments that a parameter is
  /// passed, or what a function returns.
  const std::vector<Node>& values_of(const Node& declaration) const;

 private:
  void give(const Node& declaration, const Node& value);
  void visit_call(const Call& call);
  void visit_function(const Node& function);

  std::vector<Node> functions_;
  std::vector<Call> calls_;
  std::vector<Node> operations_;
  NodeMap<std::vector<Node>> values_;
};

}  // namespace cuport::detail

#endif
