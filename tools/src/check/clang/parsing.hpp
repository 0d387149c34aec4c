// Has clang parse every checked file, each inside a file that includes it if there is one, and runs
// the detectors on the trees.
#ifndef CUPORT_TOOLS_CHECK_CLANG_PARSING_HPP
#define CUPORT_TOOLS_CHECK_CLANG_PARSING_HPP

#include <map>
#include <set>
#include <string>
#include <vector>

#include "check/clang/runner.hpp"
#include "check/clang/shared_headers.hpp"
#include "check/facts/facts.hpp"
#include "check/facts/long_flow.hpp"
#include "check/rules/rule.hpp"

namespace cuport::detail {

/// Where a function of the project's is named, and where it is declared.
using Reference = std::pair<Place, Place>;
std::optional<Reference> as_reference(const Node& node);

/// One parse, which is one configuration for the proof of an edit.
struct Parse {
  Job job;
  std::vector<const SourceFile*> files_read;
  std::vector<Unit::Skipped> skipped;
  std::set<Reference> references;
};

/// What the trees showed, and what they could not.
struct Parsed {
  std::vector<Finding> findings;
  Sight sight;
  LongFacts long_facts;
  /// Each with a place that asks for it.
  std::map<std::string, Place> missing_headers;
  std::map<Place, std::string> errors;
  /// The files that clang could not parse at all, each with a sentence about why.
  std::map<const SourceFile*, std::string> refusals;
  std::vector<Parse> parses;
  /// Every file that they read, those of the models included.
  std::set<std::string> paths_read;

  bool has_read_from(std::string_view folder) const;
  void merge(Parsed other);
};

Parsed parse_project(const Facts& facts, const CompileFlags& flags, SharedHeaders& shared,
                     bool uses_cache);

/// The directives that open branches of `file` with code for both platforms that no parse entered.
std::vector<const Directive*> unseen_branches(const SourceFile& file, const Sight& sight);

}  // namespace cuport::detail

#endif
