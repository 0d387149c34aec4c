// Collects what is found in all the builds, and puts it in order.
#ifndef CUPORT_TOOLS_JUDGE_NOTEBOOK_HPP
#define CUPORT_TOOLS_JUDGE_NOTEBOOK_HPP

#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "judge/project.hpp"
#include "report/report.hpp"

namespace cuport::detail::judging {

class Notebook {
 public:
  explicit Notebook(const IsExcluded& excluded) : is_excluded(excluded) {}

  const IsExcluded& is_excluded;

  /// The finding has its rule's severity and advice. It is dropped if its file is excluded.
  report::Finding& add(std::string_view rule, const Place& place, std::string message);
  void add_gap(std::string kind, const Place& place, std::string message);
  /// A gap in what should have been built, which leaves the run without a verdict.
  void add_failure(std::string kind, const Place& place, std::string message);
  void add_note(std::string sentence);
  /// Says that a missing header is Linux's own or a stand-in's, and so belongs to no dependency.
  void rule_out_dependency(const std::string& header) { no_dependencies_.insert(header); }
  /// The engine's advice, but for the sentences about such headers.
  Words advice_that_holds(const Words& advice) const;
  /// Adds each of the sentences that hold as a note.
  void add_advice(const Words& advice);

  /// How many errors and failures there have been, with repeats, outside excluded files.
  std::size_t faults() const;
  bool is_incomplete() const { return !failures_.empty(); }

  /// Each finding, gap and note once, with paths as the user would write them.
  report::Report as_report(Texts& texts) const;

 private:
  std::deque<report::Finding> findings_;
  std::size_t errors_ = 0;
  std::vector<report::Gap> failures_;
  std::vector<report::Gap> gaps_;
  Words notes_;
  std::set<std::string> no_dependencies_;
};

}  // namespace cuport::detail::judging

#endif
