// Has clang read a unit before some edits and after them. This is no proof: it finds what GCC's
// code cannot show, which is what the edits do to Windows, and to types that the unit does not use.
#ifndef CUPORT_TOOLS_CHECK_FIX_CLANG_TRIAL_HPP
#define CUPORT_TOOLS_CHECK_FIX_CLANG_TRIAL_HPP

#include <optional>
#include <string>
#include <vector>

#include "check/clang/parsing.hpp"
#include "check/fix/sifting.hpp"

namespace cuport::detail {

class ClangTrial {
 public:
  /// `precompiled` is the header that the parse takes on Linux; it may be empty.
  ClangTrial(const CompileFlags& flags, const Parse& parse, std::string precompiled)
      : flags_(flags), parse_(parse), precompiled_(std::move(precompiled)) {}

  /// An error that the edits add, or a size, alignment or offset that they change.
  std::optional<Complaint> on_linux(const Groups& groups);
  /// An error that they add, or a call that they send to another of the project's functions.
  std::optional<Complaint> on_windows(const Groups& groups);

  /// Something that clang says of a line. Its places are in the text as it is.
  struct Remark {
    /// What is compared: the start of the line, and what is said of it.
    std::pair<Place, std::string> key;
    std::string message;
    std::vector<Place> places;
  };
  struct Remarks {
    std::vector<Remark> errors;
    std::vector<Remark> layouts;
    std::vector<Remark> calls;
  };

 private:
  Remarks read(const Rewriting& rewriting, bool is_for_windows) const;
  const Remarks& before(bool is_for_windows);

  const CompileFlags& flags_;
  const Parse& parse_;
  std::string precompiled_;
  std::optional<Remarks> before_[2];
};

}  // namespace cuport::detail

#endif
