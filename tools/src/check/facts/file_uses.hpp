// How the file in a variable is used, in its own function and in those that it is handed to.
#ifndef CUPORT_TOOLS_CHECK_FACTS_FILE_USES_HPP
#define CUPORT_TOOLS_CHECK_FACTS_FILE_USES_HPP

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "check/source/source_file.hpp"

namespace cuport::detail {

class Facts;

struct Uses {
  bool as_bytes = false;
  bool as_text = false;
  /// What it holds is no text, whatever else is done with it.
  bool for_numbers = false;

  bool need_binary_mode() const { return for_numbers || (as_bytes && !as_text); }
};

class FileUses {
 public:
  explicit FileUses(const Facts& facts);

  /// From the token that names the variable, until another file is opened in it.
  Uses of_variable(const SourceFile& file, const Tokens& tokens, int named);
  /// Of what the call at this token gives, whether that is assigned, returned or passed on.
  Uses of_result(const SourceFile& file, const Tokens& tokens, int call);

 private:
  struct Function {
    const SourceFile* file;
    const Declaration* declaration;
  };
  /// A name in a file; a null file stands for the whole project.
  using Name = std::pair<const SourceFile*, std::string_view>;
  /// In place of a parameter's position.
  static constexpr int kResult = -1;
  static constexpr int kEveryUse = -2;

  const std::vector<int>& occurrences(const Tokens& tokens, std::string_view name);
  Uses in_range(const SourceFile& file, const Tokens& tokens, std::string_view name,
                TokenRange range, bool stops_at_opening);
  Uses at(const SourceFile& file, const Tokens& tokens, TokenRange value);
  Uses by_callee(const SourceFile& file, const Tokens& tokens, TokenRange argument);
  Uses by_callers(const SourceFile& file, int statement);
  template <class Search>
  Uses once(const Name& name, int position, const Search& search);

  const Facts& facts_;
  std::map<Name, std::vector<Function>> functions_;
  std::map<const Tokens*, std::map<std::string_view, std::vector<int>>> occurrences_;
  std::map<std::pair<Name, int>, Uses> known_;
  int depth_ = 0;
};

}  // namespace cuport::detail

#endif
