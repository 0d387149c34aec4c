#include <algorithm>

#include "check/clang/node.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/syntax.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool is_member_of_path(const Node& function) {
  return function.is_function() && function.parent().name() == "path" &&
         contains(function.identifier(), "filesystem") && !function.is_in_project();
}

/// The nearest ancestor that is no implicit conversion.
const Node* user_of(const Visit& visit) {
  const auto found =
      std::find_if(visit.ancestors.rbegin(), visit.ancestors.rend(), [](const Node& node) {
        return node.kind() != CXCursor_UnexposedExpr && node.kind() != CXCursor_ParenExpr;
      });
  return found == visit.ancestors.rend() ? nullptr : &*found;
}

/// Whether the type is written as path's own string_type or value_type, or is made of them.
bool is_native_text(const Node& node, CXType type) {
  const std::vector<CXCursor> typedefs = typedefs_of(type);
  return contains_any(spelling_of(type), "path::string_type path::value_type") ||
         std::any_of(typedefs.begin(), typedefs.end(), [&node](CXCursor alias) {
           return node.with(alias).parent().name() == "path";
         });
}

/// Whether the call takes `argument` as native text, or as a type that a template of the project's
/// deduces.
bool takes_native_text(const Node& node, const Node& argument) {
  const std::optional<Call> call = as_call(node);
  if (!call || call->candidates.empty()) return false;
  const Node& function = call->candidates.front();
  const auto is_argument = [&argument](const Node& each) {
    return each.as_written() == argument.as_written();
  };
  const auto is_native = [&](const Node& each) {
    return !is_argument(each) && is_native_text(each, each.as_written().type());
  };
  if (starts_with(call->name, "operator"))
    return std::any_of(call->arguments.begin(), call->arguments.end(), is_native);
  if (!function.is_in_project()) {
    const std::vector<Node> object = call->callee.operands();
    return function.kind() == CXCursor_CXXMethod &&
           std::any_of(object.begin(), object.end(), is_native);
  }
  const Node pattern =
      function.is_instantiated()
          ? function.with(libclang().getSpecializedCursorTemplate(function.cursor()))
          : function;
  const std::vector<Node> parameters = pattern.parameters();
  const std::size_t position =
      std::find_if(call->arguments.begin(), call->arguments.end(), is_argument) -
      call->arguments.begin();
  return position < parameters.size() &&
         (is_native_text(pattern, parameters[position].type()) ||
          (pattern.kind() == CXCursor_FunctionTemplate &&
           contains(spelling_of(innermost(parameters[position].type())), "type-parameter")));
}

/// Whether the text goes where its type follows the platform's.
bool stays_native(const Visit& visit) {
  const Node* value = &visit.node;
  for (auto user = visit.ancestors.rbegin(); user != visit.ancestors.rend(); value = &*user++) {
    if (user->kind() == CXCursor_UnexposedExpr || user->kind() == CXCursor_ParenExpr) continue;
    if (user->is_variable() || user->is_cast()) return is_native_text(*user, user->type());
    if (user->binary_operator() == CXBinaryOperator_Assign)
      return is_native_text(*user, user->operands().front().type());
    if (user->kind() == CXCursor_ReturnStmt) {
      const auto function = std::find_if(user, visit.ancestors.rend(),
                                         [](const Node& node) { return node.is_function(); });
      return function != visit.ancestors.rend() &&
             is_native_text(*function, libclang().getCursorResultType(function->cursor()));
    }
    if (user->kind() != CXCursor_CallExpr) return false;
    const Node function = user->referenced();
    if (function.kind() != CXCursor_Constructor ||
        !is_one_of(function.parent().name(), "basic_string basic_string_view"))
      return takes_native_text(*user, *value);
    if (is_native_text(*user, user->type())) return true;
  }
  return false;
}

void check_conversion(Context& context, const Node& call) {
  const Place begin = call.begin();
  const Place end = call.end();
  if (!begin || end.file != begin.file || end.offset <= begin.offset) return;
  Finding& finding =
      context.report(begin, "on Windows a `path` converts to std::wstring, not to std::string");
  const Tokens& tokens = begin.file->tokens_at(begin.offset);
  if (&tokens != &begin.file->tokens_at(end.offset - 1)) return;
  const bool is_simple =
      start_of_operand(tokens, tokens.index_at(end.offset - 1)) == tokens.index_at(begin.offset);
  if (!is_simple) finding.suggestion = {inserting(begin.offset, "(")};
  finding.suggestion.push_back(inserting(end.offset, is_simple ? ".string()" : ").string()"));
}

void check(Context& context, const Visit& visit) {
  if (visit.node.kind() != CXCursor_CallExpr) return;
  const Node function = visit.node.referenced();
  const bool is_conversion = function.kind() == CXCursor_ConversionFunction;
  if ((!is_conversion && !(visit.call && is_one_of(visit.call->name, "c_str native"))) ||
      !is_member_of_path(function) || stays_native(visit))
    return;
  if (is_conversion) return check_conversion(context, visit.node);
  const Node* user = user_of(visit);
  const Place place = visit.call->callee.place();
  if (user == nullptr || !place) return;
  const std::string taker =
      user->kind() == CXCursor_CallExpr ? user->referenced().parent().name() : "";
  // These take wide text too, and `auto` or a member such as size() follows the type.
  if (taker == "path" || ends_with(taker, "fstream") || taker == "basic_filebuf" ||
      taker == "filesystem" || user->is_deduced() || user->kind() == CXCursor_MemberRefExpr)
    return;
  const std::string name = function.name();
  Finding& finding = context.report(place, text("on Windows a path's `{}()` is wide text", name));
  if (place.file->text.compare(place.offset, name.size(), name) != 0) return;
  // Any other user of the pointer may keep it for longer than the temporary string lasts.
  if (name == "c_str" &&
      (user->kind() != CXCursor_CallExpr || !user->referenced().has_c_linkage() ||
       contains(spelling_of(user->type()), "char *")))
    return;
  finding.suggestion = {
      {place.offset, place.offset + name.size(), name == "native" ? "string" : "string().c_str"}};
}

Rule describe() {
  Rule rule;
  rule.name = "path-as-string";
  rule.summary = "A std::filesystem::path that is used as a narrow string";
  rule.why =
      "On Windows a path holds `wchar_t`. It does not convert to `std::string`, and its "
      "`c_str()` does not suit `fopen`, and prints as one letter with `%s`. Text that goes to a "
      "`path::string_type`, a `path::value_type` or a parameter of the project's template is "
      "not reported. It suggests `string()`, whose result is a temporary.";
  rule.advice = "Call string(), and keep the result for as long as its c_str() is used.";
  rule.symptoms = {
      {"C2440 C2664 C2665 C2679", "filesystem::path",
       "a.cpp(3): error C2440: 'return': cannot convert from 'std::filesystem::path' to "
       "'std::string'"},
      {"", R"(no suitable user-defined conversion from "(?:const )?std::filesystem::path")",
       R"(k.cu(3): error: no suitable user-defined conversion from "std::filesystem::path" to "std::string" exists)"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
#include <filesystem>
std::string weights(std::filesystem::path folder) { return folder / "weights.bin"; }
)";
  rule.example.after = R"(
#include <filesystem>
std::string weights(std::filesystem::path folder) { return (folder / "weights.bin").string(); }
)";
  rule.on_node = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
