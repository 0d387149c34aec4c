#include "check/facts/managed_access.hpp"

#include <set>
#include <string>
#include <utility>

#include "check/facts/expressions.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

constexpr std::string_view kCallsThatDoNotWait =
    "cudaGetLastError cudaPeekAtLastError cudaGetErrorString cudaEventRecord cudaMemPrefetchAsync "
    "cudaMemAdvise cudaMemsetAsync cudaConfigureCall __cudaPushCallConfiguration dim3";
constexpr std::string_view kCallsThatTouchMemory = "memcpy memmove memset memcmp fread fwrite";

bool is_declared_managed(const Node& variable) {
  const Place place =
      variable.kind() == CXCursor_VarDecl && variable.has_child(CXCursor_CUDADeviceAttr)
          ? variable.place()
          : Place();
  if (!place) return false;
  const Tokens& tokens = place.file->tokens_at(place.offset);
  const int name = tokens.index_at(place.offset);
  return tokens.has("__managed__", {tokens.statement_start(name), name});
}

/// clang leaves out of its tree a statement that it cannot follow, and that one may be a wait.
bool has_unseen_statement(const Node& before, const Node& after) {
  const Place end = before.end();
  const Place begin = after.shown_begin();
  if (!end || end.file != begin.file || end.file->directive_at(end.offset - 1) != nullptr)
    return false;
  const Tokens& code = end.file->code;
  // The first semicolon may be that of `before`.
  return code.has(";", {code.index_at(end.offset) + 1, code.index_at(begin.offset)});
}

bool is_a_launch(const Call& call) {
  return is_one_of(call.name, "cudaLaunchKernel cudaLaunchCooperativeKernel cudaLaunchKernelEx") ||
         (!call.candidates.empty() && call.candidates.front().has_child(CXCursor_CUDAGlobalAttr));
}

/// Only the C and C++ libraries, and a few of CUDA's calls, are known not to wait for the GPU.
bool may_wait(const Call& call) {
  if (is_one_of(call.name, kCallsThatDoNotWait)) return false;
  if (call.candidates.empty() || call.candidates.front().is_in_project()) return true;
  const Node& function = call.candidates.front();
  const bool is_standard = function.has_c_linkage() || is_in_std(function) || call.name == "printf";
  return !is_standard || starts_with(call.name, "cu") || starts_with(call.name, "nccl") ||
         call.name == "operator()";
}

/// Walks a function's statements in the order in which they run.
class Tracer {
 public:
  std::vector<Node> accesses;

  void walk(const Node& node) {
    const CXCursorKind kind = node.kind();
    // Neither sizeof nor a lambda runs its operand here, and `&x[i]` reads nothing.
    if (kind == CXCursor_UnaryExpr || kind == CXCursor_LambdaExpr ||
        node.unary_operator() == CXUnaryOperator_AddrOf)
      return;
    const std::vector<Node> children = node.children();
    if (kind == CXCursor_IfStmt) return walk_branches(children);
    const bool was_running = is_running_;
    for (std::size_t i = 0; i < children.size(); ++i) {
      if (kind == CXCursor_CompoundStmt && i > 0 && is_running_ &&
          has_unseen_statement(children[i - 1], children[i]))
        is_running_ = false;
      walk(children[i]);
    }
    if (kind == CXCursor_ForStmt || kind == CXCursor_WhileStmt || kind == CXCursor_DoStmt ||
        kind == CXCursor_CXXForRangeStmt) {
      if (is_running_ && !was_running) repeat(children.back());
    } else if (kind == CXCursor_ReturnStmt || kind == CXCursor_BreakStmt ||
               kind == CXCursor_ContinueStmt) {
      is_running_ = false;
    } else if (const std::optional<Call> call = as_call(node)) {
      follow(*call);
    } else if (node.binary_operator() == CXBinaryOperator_Assign) {
      pointers_.erase(children.front().as_written().referenced().identifier());
    } else if (kind == CXCursor_DeclRefExpr) {
      const bool is_scalar = canonical_kind(node.type()) != CXType_ConstantArray;
      if (is_running_ && is_scalar && is_declared_managed(node.referenced())) note(node);
    } else if (!children.empty() &&
               (kind == CXCursor_ArraySubscriptExpr || kind == CXCursor_MemberRefExpr ||
                node.unary_operator() == CXUnaryOperator_Deref)) {
      // An array in managed memory only gives its address.
      if (canonical_kind(node.type()) != CXType_ConstantArray) touch(children.front());
    }
  }

 private:
  /// A kernel runs afterwards if one branch launches it, or if it ran before and none waits.
  void walk_branches(const std::vector<Node>& parts) {
    auto part = parts.begin();
    while (part != parts.end() && part + 1 != parts.end()) {
      const bool is_condition = libclang().isExpression(part->kind()) != 0;
      walk(*part++);
      if (is_condition) break;
    }
    const bool before = is_running_;
    bool after = before;
    for (; part != parts.end(); ++part) {
      is_running_ = before;
      walk(*part);
      if (is_running_ != before) after = is_running_;
    }
    is_running_ = after;
  }

  /// A loop's second round meets the kernel of its first. Inner loops are not repeated again.
  void repeat(const Node& body) {
    if (std::exchange(is_repeating_, true)) return;
    walk(body);
    is_repeating_ = false;
  }

  void follow(const Call& call) {
    if (call.name == "cudaMallocManaged" && !call.arguments.empty()) {
      const Node address = without_casts(call.arguments.front());
      if (address.unary_operator() == CXUnaryOperator_AddrOf &&
          names_a_variable(address.operands().front().as_written()))
        pointers_.insert(address.operands().front().as_written().referenced().identifier());
    } else if (is_a_launch(call)) {
      is_running_ = true;
    } else if (is_one_of(call.name, kCallsThatTouchMemory)) {
      for (const Node& argument : call.arguments) touch(argument);
    } else if (may_wait(call)) {
      is_running_ = false;
    }
  }

  void touch(const Node& pointer) {
    if (!is_running_) return;
    const Node name = without_casts(pointer);
    if (names_a_variable(name) && (pointers_.count(name.referenced().identifier()) != 0 ||
                                   is_declared_managed(name.referenced())))
      note(name);
  }

  // One wait cures the accesses that follow too.
  void note(const Node& name) {
    accesses.push_back(name);
    is_running_ = false;
  }

  std::set<std::string> pointers_;
  bool is_running_ = false;
  bool is_repeating_ = false;
};

}  // namespace

std::vector<Node> accesses_beside_a_kernel(const Node& function) {
  Tracer tracer;
  tracer.walk(function);
  return std::move(tracer.accesses);
}

}  // namespace cuport::detail
