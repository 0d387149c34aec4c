#include "check/build/options.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "check/facts/facts.hpp"
#include "text.hpp"

namespace cuport::detail::build {
namespace {

using dropin::GccOption;
using dropin::Tool;
using Fate = GccOption::Fate;

Fault describe(Reader reader, const GccOption& gccs) {
  const std::string& option = gccs.spelling;
  if (reader == Reader::library) {
    return {gccs.word, option,
            text("`{0}` is a library of Linux's: link stops for want of {0}.lib (LNK1181)", option),
            true};
  }
  // cl reads any -Wword that it does not know as a warning level.
  const bool is_fatal = reader != Reader::linker && starts_with(option, "-W") &&
                        option.size() > 3 &&
                        std::islower(static_cast<unsigned char>(option[2])) != 0;
  std::string message =
      text("`{}` is GCC's: {}", option,
           is_fatal ? "cl stops at it (D8021)" : "MSVC ignores it with a warning");
  if (gccs.fate == Fate::replaced) message += text(", and needs `{}`", join(gccs.equivalent, " "));
  if (gccs.fate == Fate::lost) message += ", and has no equivalent";
  return {gccs.word, option, std::move(message), is_fatal};
}

}  // namespace

std::vector<Change> changes_for(Reader reader, const Words& words) {
  std::vector<Change> changes;
  for (dropin::Rewrite& rewrite : dropin::rewrites(reader, words)) {
    std::vector<Fault> faults;
    for (const GccOption& option : rewrite.options) {
      if (reader == Reader::linker || !dropin::cl_also_takes(option.spelling))
        faults.push_back(describe(reader, option));
    }
    changes.push_back({rewrite.first, rewrite.last, std::move(rewrite.words), std::move(faults),
                       rewrite.goes_last, rewrite.is_forwarded});
  }
  return changes;
}

bool is_surely_gccs(std::string_view option) {
  if (contains(option, " ") || option.size() <= 3) return false;
  const std::vector<dropin::Rewrite> rewrites = dropin::rewrites(Tool::nvcc, {std::string(option)});
  if (rewrites.empty() || !rewrites[0].is_forwarded || starts_with(option, "-g")) return false;
  // Many programs have options that start with -f or -m.
  return rewrites[0].options[0].fate != Fate::lost || starts_with(option, "-W") ||
         starts_with(option, "-march=") || starts_with(option, "-fno-");
}

Reporter::Reporter(Context& context, const SourceFile& file, const std::vector<Edit>& edits)
    : context_(context), file_(file) {
  // Joined, those at one place keep their order.
  for (const Edit& edit : edits) {
    if (edits_.empty() || edits_.back().end != edit.begin) {
      edits_.push_back(edit);
    } else {
      edits_.back().end = edit.end;
      edits_.back().replacement += edit.replacement;
    }
  }
}

void Reporter::add(Offset begin, std::string_view word, const Fault& fault,
                   const std::string& obstacle) {
  const std::size_t within = word.find(fault.option);
  Finding& finding = context_.report(
      {&file_, begin + (within == std::string_view::npos ? 0 : within)}, fault.message);
  if (fault.is_fatal) finding.severity = Severity::error;
  if (!obstacle.empty()) {
    finding.withhold(obstacle);
  } else if (file_.is_utf16()) {
    finding.withhold("neither Python nor CMake reads UTF-16; save the file as UTF-8");
  } else {
    // The first finding carries the edits, and each later one an edit that changes nothing.
    finding.edits = std::exchange(edits_, {Edit{file_.text.size(), file_.text.size(), ""}});
    finding.group = {&file_, 0};
  }
}

bool is_silenced(const Context& context, Place place) {
  return context.facts.is_silenced("gcc-flag", place);
}

std::string edited_slice(const SourceFile& file, Offset begin, Offset end,
                         const std::vector<Edit>& edits) {
  std::string result;
  for (const Edit& edit : edits) {
    result += file.slice(begin, std::max(begin, edit.begin)) + edit.replacement;
    begin = edit.end;
  }
  return result + file.slice(begin, end);
}

std::string indented(std::string_view lines, std::string_view indentation) {
  std::string result;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    result += lines[i];
    const bool ends_line = lines[i] == '\n' || lines[i] == '\r';
    if (ends_line && i + 1 < lines.size() && lines[i + 1] != '\n' && lines[i + 1] != '\r')
      result += indentation;
  }
  return result;
}

}  // namespace cuport::detail::build
