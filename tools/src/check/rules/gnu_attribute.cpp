#include <algorithm>
#include <cstdlib>
#include <optional>

#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

// A program means the same without these, so MSVC may ignore them.
constexpr std::string_view kHints =
    "unused used always_inline noinline flatten hot cold pure const format nonnull malloc nothrow "
    "warn_unused_result noreturn deprecated fallthrough optimize";
// A program means something else without these.
constexpr std::string_view kEssentials =
    "packed aligned vector_size mode scalar_storage_order constructor destructor init_priority "
    "cleanup weak alias section";
// GCC ignores `aligned` below a type's own alignment, where alignas is an error.
constexpr long kLeastSafeAlignment = 8;

struct Attribute {
  std::string name;
  /// With their parentheses.
  std::string arguments;
};

/// `packed`, given that or `__packed__`.
std::string plain_name(std::string_view spelled) {
  const bool is_wrapped = starts_with(spelled, "__") && spelled.size() > 4;
  return std::string(is_wrapped ? spelled.substr(2, spelled.size() - 4) : spelled);
}

class Rewriter {
 public:
  Rewriter(const SourceFile& file, const Tokens& tokens, int keyword)
      : file_(file), tokens_(tokens), whole_{keyword, tokens.next(keyword + 1)} {
    for (const TokenRange& item : tokens.arguments(keyword + 2)) {
      attributes_.push_back(
          {plain_name(tokens[item.begin].text), tokens.spell({item.begin + 1, item.end})});
    }
  }

  std::string spelling() const { return tokens_.spell(whole_); }

  /// C has neither `alignas` on a struct nor `[[...]]`.
  std::vector<Edit> edits(bool is_for_c) const {
    if (attributes_.empty() || tokens_[whole_.end - 1] != ")" || file_.is_utf16()) return {};
    if (const Directive* define = file_.directive_at(tokens_[whole_.begin].begin)) {
      if (is_all_of_the_macro()) return define_for_msvc(*define);
    }
    if (is_for_c) return {};
    const int key = class_key();
    return key != Token::kNone ? on_class(key) : on_declaration();
  }

 private:
  bool is_all_of_the_macro() const {
    for (int i = 0; i < tokens_.size(); i = tokens_.next(i)) {
      if (!whole_.holds(i) && !tokens_[i].in("inline static __inline__ __host__ __device__")) {
        return false;
      }
    }
    return true;
  }

  /// Where such a macro stands in a declaration is up to its users, so MSVC gets its own.
  std::vector<Edit> define_for_msvc(const Directive& define) const {
    for (const Attribute& attribute : attributes_) {
      if (!is_one_of(attribute.name, kHints)) return {};
    }
    const Offset begin = file_.line_start(define.begin);
    const Offset end = file_.line_end(define.end);
    if (contains(file_.slice(define.end, end), "/*")) return {};
    std::string plain = file_.slice(define.begin, tokens_[whole_.begin].begin);
    plain.erase(plain.find_last_not_of(" \t\r\n\\") + 1);
    plain += file_.slice(tokens_[whole_.end - 1].end(), define.end);
    const std::string newline = file_.newline(begin);
    return {{begin, begin, text("#ifdef _MSC_VER{0}{1}{0}#else{0}", newline, plain)},
            {end, end, newline + "#endif"}};
  }

  /// The `struct`, `class` or `union` that the attribute belongs to, if any.
  int class_key() const {
    const Token& before = tokens_[whole_.begin - 1];
    if (before.in("struct class union")) return whole_.begin - 1;
    if (before != "}" || before.partner == Token::kNone) return Token::kNone;
    int key = Token::kNone;
    for (int i = tokens_.statement_start(before.partner); i < before.partner; i = tokens_.next(i)) {
      if (tokens_[i].in("struct class union")) key = i;
      if (tokens_[i].in("enum (")) return Token::kNone;
    }
    return key;
  }

  static std::optional<std::string> as_alignas(const Attribute& attribute) {
    if (attribute.name != "aligned" || attribute.arguments.empty()) return {};
    const long literal = std::strtol(attribute.arguments.c_str() + 1, nullptr, 0);
    if (literal > 0 && literal < kLeastSafeAlignment) return {};
    return "alignas" + attribute.arguments;
  }

  Edit removal() const {
    const Offset begin = tokens_[whole_.begin].begin;
    const Offset end = tokens_[whole_.end - 1].end();
    const Offset previous = file_.text.find_last_not_of(" \t", begin - 1) + 1;
    const bool starts_line = previous <= file_.line_start(begin);
    const bool parts_two_words = file_.text.find_first_of(" \t\r\n;,)", end) != end;
    if (!starts_line && !parts_two_words) return {previous, end, ""};
    return {begin, std::min(file_.text.find_first_not_of(" \t", end), file_.text.size()), ""};
  }

  std::vector<Edit> on_class(int key) const {
    const int open = tokens_.find("{ ;", {key, tokens_.size()});
    if (tokens_[open] != "{") return {};
    std::string specifiers;
    std::vector<Edit> edits = {removal()};
    for (const Attribute& attribute : attributes_) {
      if (const auto alignment = as_alignas(attribute)) {
        specifiers += " " + *alignment;
      } else if (attribute.name != "packed" || !add_pack_pragmas(key, open, edits)) {
        return {};
      }
    }
    if (key == whole_.begin - 1) {
      edits[0].replacement = specifiers + (edits[0].begin > tokens_[key].end() ? " " : "");
    } else if (!specifiers.empty()) {
      edits.push_back({tokens_[key].end(), tokens_[key].end(), specifiers});
    }
    return edits;
  }

  /// #pragma pack also reaches nested classes, bases and members' own alignment; `packed` does not.
  bool add_pack_pragmas(int key, int open, std::vector<Edit>& edits) const {
    const int close = tokens_.close_of(open);
    const int first = tokens_[key - 1] == "typedef" ? key - 1 : key;
    const int last = tokens_.find(";", {close, tokens_.size()});
    if (&tokens_ != &file_.code || last == Token::kNone || first != tokens_.statement_start(key) ||
        tokens_.has(":", {key, open}) || tokens_[key].parent != Token::kNone ||
        tokens_.has("{ : __attribute__ alignas __align__ std virtual", {open + 1, close})) {
      return false;
    }
    const Offset begin = file_.line_start(tokens_[first].begin);
    const Offset end = file_.line_end(tokens_[last].begin);
    const bool has_its_lines = file_.text.find_first_not_of(" \t", begin) == tokens_[first].begin &&
                               (last + 1 == tokens_.size() || tokens_[last + 1].begin > end) &&
                               !contains(file_.slice(tokens_[last].begin, end), "/*");
    if (!has_its_lines) return false;
    const std::string newline = file_.newline(begin);
    edits.push_back({begin, begin, "#pragma pack(push, 1)" + newline});
    edits.push_back({end, end, newline + "#pragma pack(pop)"});
    return true;
  }

  /// Where a standard attribute may stand: the start of the declaration or the parameter.
  int declaration_start() const {
    const int list = tokens_[whole_.begin].parent;
    if (tokens_[list] == "(") {
      for (const TokenRange& parameter : tokens_.arguments(list)) {
        if (parameter.holds(whole_.begin)) return parameter.begin;
      }
    }
    int start = tokens_.statement_start(whole_.begin);
    if (tokens_[start] != "template") return start;
    while (++start <= whole_.begin) {
      const bool ends_header = tokens_[start - 1].in("> >>") &&
                               tokens_[tokens_.angle_open_of(start - 1) - 1] == "template";
      if (ends_header && tokens_[start] != "template") return start;
    }
    return Token::kNone;
  }

  bool is_simple_declaration(int start) const {
    constexpr std::string_view kOthers =
        "struct class union enum namespace extern friend using case default else do if for while "
        "return : , =";
    const bool follows_a_body = tokens_[start - 1] == "}" && start == whole_.begin &&
                                tokens_.has(";", {whole_.end, whole_.end + 2});
    if (start == Token::kNone || follows_a_body) return false;
    // In a macro, what comes before the replacement is unknown unless it is a whole typedef.
    if (&tokens_ != &file_.code && start == 0 && !tokens_.has("typedef ; {")) return false;
    // An unknown macro, or a directive, may hide where the declaration starts.
    if (start < whole_.begin &&
        (is_in_capitals(tokens_[start].text) || has_directive_from(start))) {
      return false;
    }
    const bool is_parameter = tokens_[tokens_[start].parent] == "(";
    if (is_parameter && tokens_[tokens_[start].parent - 1].in("for if while")) return false;
    for (int i = start; i < tokens_.size() && !tokens_[i].in("; { )"); i = tokens_.next(i)) {
      if (i > whole_.begin && (tokens_[i] == "=" || (is_parameter && tokens_[i] == ","))) break;
      const bool is_dynamic_shared = tokens_[i] == "extern" && tokens_[i + 1].is_word();
      if (tokens_[i].in(kOthers) && !is_dynamic_shared) return false;
    }
    return true;
  }

  bool has_directive_from(int start) const {
    return contains(file_.slice(tokens_[start].begin, tokens_[whole_.begin].begin), "#");
  }

  std::vector<Edit> on_declaration() const {
    const int start = declaration_start();
    if (!is_simple_declaration(start)) return {};
    const int end = tokens_.find("; {", {start, tokens_.size()});
    int parentheses = 0;
    for (int i = start; i < end; i = tokens_.next(i)) parentheses += tokens_[i] == "(";
    const bool is_object = parentheses == 1 && !tokens_.has("typedef * , :", {start, end}) &&
                           tokens_[tokens_[start].parent] != "(";
    std::string specifiers;
    for (const Attribute& attribute : attributes_) {
      const auto alignment = as_alignas(attribute);
      if (alignment && is_object) {
        specifiers += *alignment + " ";
      } else if (attribute.name == "unused") {
        specifiers += "[[maybe_unused]] ";
      } else if (is_one_of(attribute.name, kHints)) {
        specifiers += text("[[gnu::{}{}]] ", attribute.name, attribute.arguments);
      } else {
        return {};
      }
    }
    const Offset at = tokens_[start].begin;
    if (start < whole_.begin) return {{at, at, specifiers}, removal()};
    specifiers.pop_back();
    return {{at, tokens_[whole_.end - 1].end(), specifiers}};
  }

  const SourceFile& file_;
  const Tokens& tokens_;
  TokenRange whole_;
  std::vector<Attribute> attributes_;
};

/// Whether the project makes attributes vanish on Windows, and this file asks for no layout.
bool are_defined_away(const Facts& facts, const SourceFile& file) {
  return facts.defines(file, "__attribute__") && !contains(file.text, "aligned") &&
         !contains(file.text, "packed");
}

/// Finds those in `[[gnu::name]]` and `[[using gnu: name]]` that MSVC must not ignore.
void check_standard_syntax(Context& context, const SourceFile& file) {
  file.for_each("gnu __gnu__", [&](const Tokens& tokens, int i) {
    const int list = tokens[i].parent;
    if (tokens[list] != "[" || tokens[list - 1] != "[") return;
    const int end = tokens[i - 1] == "using" ? tokens.close_of(list) : i + 3;
    for (int name = i + 2; name < end; name = tokens.next(name)) {
      if (!is_one_of(plain_name(tokens[name].text), kEssentials)) continue;
      Finding& finding = context.report(file, tokens[name],
                                        text("MSVC ignores `gnu::{}` (C5030)", tokens[name].text));
      finding.severity = Severity::warning;
      finding.advice = "Use alignas, #pragma pack or standard C++, or add a branch for _MSC_VER.";
    }
  });
}

void check(Context& context, const SourceFile& file) {
  check_standard_syntax(context, file);
  if (are_defined_away(context.facts, file)) return;
  file.for_each("__attribute__ __attribute", [&](const Tokens& tokens, int i) {
    if (tokens[i + 2] != "(") return;
    const Rewriter rewriter(file, tokens, i);
    context
        .report({&file, tokens[i].begin},
                text("`{}` is GCC's, and MSVC rejects it", rewriter.spelling()))
        .edits = rewriter.edits(context.facts.languages(file).c);
  });
}

Rule describe() {
  Rule rule;
  rule.name = "gnu-attribute";
  rule.summary = "__attribute__, which MSVC rejects";
  rule.why =
      "`--fix` writes `alignas`, `#pragma pack` or a standard attribute where that means the same"
      " to GCC, and gives MSVC an empty definition of a macro that holds only hints. MSVC takes "
      "`[[gnu::packed]]` and its kin, and ignores them; those that change a layout or what runs "
      "are warnings.";
  rule.advice = "Use a standard attribute, or add a branch for _MSC_VER with its __declspec.";
  rule.symptoms = {{"", R"(\b(__attribute__)\b)",
                    "a.cpp(1): error C2065: '__attribute__': undeclared identifier"}};
  rule.example.file = "a.cpp";
  rule.example.before = R"(
struct __attribute__((aligned(16))) Point { float x, y, z; };
)";
  rule.example.after = R"(
struct alignas(16) Point { float x, y, z; };
)";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
