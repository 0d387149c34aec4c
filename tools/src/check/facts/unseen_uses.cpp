#include "check/facts/unseen_uses.hpp"

#include <algorithm>
#include <optional>

#include "os/files.hpp"
#include "text.hpp"
#include "words.hpp"

namespace cuport::detail {
namespace {

using Kind = LongFacts::Owner::Kind;

/// For each word in code that clang did not follow, its places in order.
std::map<std::string_view, std::vector<Place>> unseen_words(const Facts& facts) {
  std::map<std::string_view, std::vector<Place>> words;
  for (const SourceFile* file : facts.project().sources()) {
    for (const Token& token : file->code.items) {
      const Place place = {file, token.begin};
      // What Windows never compiles loses nothing by the change.
      if (!token.is_word() || !token.reach.on_windows || !file->reach.on_windows) continue;
      if (!facts.sight().has(place, Sight::kFollowed)) words[token.text].push_back(place);
    }
  }
  for (auto& [word, places] : words) std::sort(places.begin(), places.end());
  return words;
}

/// For each word in a binding that mentions `long`, that binding's path.
std::map<std::string, std::string> words_in_bindings(const Project& project) {
  std::map<std::string, std::string> words;
  for (const std::string& path :
       project.paths_with(".py .pyx .pxd .rs .jl .go .cs .f90 .lua .d .zig")) {
    const std::string source = read_file(path);
    const bool is_python = extension_of(path) == ".py";
    const bool binds = is_python ? contains(source, "c_long") || contains(source, "c_ulong") ||
                                       (contains(source, "cdef(") && contains(source, "long"))
                                 : contains(source, "long");
    if (!binds) continue;
    for (std::string& word : names_in(source)) words.emplace(std::move(word), path);
  }
  return words;
}

/// Where the scope of a local variable or a parameter ends.
Offset end_of_scope(const Place& declared) {
  const Tokens& code = declared.file->code;
  if (declared.file->directive_at(declared.offset) != nullptr) return declared.offset;
  int open = code[code.index_at(declared.offset)].parent;
  if (code[open] == "(") {
    open = code.next(open);
    while (open < code.size() && !code[open].in("{ ;")) open = code.next(open);
    if (code[open] == ";") return code[open].begin;
  }
  const int close = code.close_of(open);
  return close < code.size() ? code[close].begin : declared.file->text.size();
}

Place first_use(const Project& project, const LongFacts::Owner& owner,
                const std::vector<Place>& places) {
  if (owner.kind == Kind::local) {
    const auto next = std::upper_bound(places.begin(), places.end(), owner.declared);
    const bool is_in_scope = next != places.end() && next->file == owner.declared.file &&
                             next->offset < end_of_scope(owner.declared);
    return is_in_scope ? *next : Place();
  }
  for (const Place& place : places) {
    if (project.neighbours(*owner.keyword.file).count(place.file) != 0) return place;
    // A file that shares no unit with the owner has to declare it again.
    const Tokens& code = place.file->code;
    const int index = code.index_at(place.offset);
    if (owner.kind != Kind::field &&
        (code[index + 1].in("( <") || code[code.statement_start(index)] == "extern"))
      return place;
  }
  return {};
}

}  // namespace

std::map<Place, std::string> unseen_uses(const Facts& facts,
                                         const std::vector<LongFacts::Owner>& owners) {
  const auto unseen = unseen_words(facts);
  std::optional<std::map<std::string, std::string>> bound;
  std::map<Place, std::string> reasons;
  for (const LongFacts::Owner& owner : owners) {
    if (const auto places = unseen.find(owner.name); places != unseen.end()) {
      if (const Place use = first_use(facts.project(), owner, places->second)) {
        reasons.emplace(owner.keyword, text("`{}` is used at {}, which clang did not follow",
                                            owner.name, use.describe()));
      }
    }
    if (owner.kind != Kind::exported_to_c && owner.kind != Kind::field) continue;
    if (!bound) bound = words_in_bindings(facts.project());
    if (const auto binding = bound->find(owner.name); binding != bound->end()) {
      reasons.emplace(
          owner.keyword,
          text("{} names `{}` and has a C `long` (such as ctypes.c_long) that must change with it",
               display_path(binding->second), owner.name));
    }
  }
  // A macro that stands for the type declares nothing itself.
  for (const SourceFile* file : facts.project().sources()) {
    for (const Directive& define : file->directives) {
      const auto places = unseen.find(define.macro.text);
      if (define.name != "define" || places == unseen.end()) continue;
      for (const Token& token : define.tokens.items) {
        if (token != "long") continue;
        reasons.emplace(Place{file, token.begin},
                        text("`{}` is used at {}, which clang did not follow", define.macro.text,
                             places->second[0].describe()));
      }
    }
  }
  return reasons;
}

}  // namespace cuport::detail
