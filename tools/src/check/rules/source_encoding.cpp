#include <algorithm>

#include "check/facts/facts.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

bool is_ascii(std::string_view words) {
  return std::all_of(words.begin(), words.end(), [](unsigned char c) { return c < 0x80; });
}

/// Whether the last byte would begin a character of two in code page 936, 949 or 950, or in 932.
bool takes_what_follows(std::string_view bytes) {
  if (is_ascii(bytes) || as_valid_utf8(std::string(bytes)) != bytes) return false;
  for (const bool is_japanese : {false, true}) {
    std::size_t at = 0;
    while (at < bytes.size()) {
      const unsigned char byte = bytes[at];
      const bool is_katakana = is_japanese && byte >= 0xA0 && byte < 0xE0;
      at += byte > 0x80 && !is_katakana ? 2 : 1;
    }
    if (at > bytes.size()) return true;
  }
  return false;
}

void report_fault(Context& context, const SourceFile& file, const Token& token,
                  const char* message) {
  context.report(file, token, message).is_cured_by_dropin = context.facts.dropin_has_flag("/utf-8");
}

void check_comment(Context& context, const SourceFile& file, const Token& comment) {
  const bool is_block = starts_with(comment.text, "/*");
  if (!takes_what_follows(comment.text.substr(0, comment.text.size() - (is_block ? 2 : 0)))) return;
  const Offset next = file.next_line(comment.begin);
  const Offset first = file.text.find_first_not_of(" \t", next);
  // Losing a carriage return, a blank line or another comment does no harm.
  const bool loses_code = file.text[comment.end()] == '\n' && first < file.line_end(next) &&
                          file.text.compare(first, 2, "//") != 0;
  if (is_block || loses_code)
    report_fault(
        context, file, comment,
        "in a Chinese, Japanese or Korean code page, this comment swallows the code after it");
}

void check(Context& context, const SourceFile& file) {
  if (file.mark_size() > 0 || context.facts.has_flag(file, "/utf-8")) return;
  for (const Token& comment : file.comments) check_comment(context, file, comment);
  for (const Tokens* run : file.token_runs()) {
    for (const Token& token : run->items) {
      // A narrow literal's bytes come out as they went in; a wide one is converted.
      const bool is_converted = token.kind == Token::Kind::string && token.text.front() != '"' &&
                                token.text.front() != 'R';
      if (is_converted && !is_ascii(token.text)) {
        report_fault(context, file, token,
                     "MSVC converts this literal from the system's code page, not from UTF-8");
      } else if (token.kind == Token::Kind::string &&
                 takes_what_follows(token.text.substr(0, token.text.size() - 1))) {
        report_fault(
            context, file, token,
            "in a Chinese, Japanese or Korean code page, this literal swallows its closing quote");
      }
    }
  }
}

Rule describe() {
  Rule rule;
  rule.name = "source-encoding";
  rule.severity = Severity::warning;
  rule.summary = "Non-ASCII text that MSVC reads in the system's code page";
  rule.why =
      "Without a byte order mark or `/utf-8`, MSVC converts a wide or Unicode literal from the "
      "system's code page. Where that has characters of two bytes, the last byte of a comment can "
      "take the line end with it, and the next line is lost. The drop-in passes `/utf-8`.";
  rule.advice = "Pass /utf-8.";
  rule.symptoms = {
      {"C4819", "",
       "a.cpp(1): warning C4819: The file contains a character that cannot be represented", true}};
  rule.example.file = "a.cpp";
  rule.example.before = "\nconst wchar_t* name = L\"caf\xC3\xA9\";\n";
  rule.example.after = "\nconst wchar_t* name = L\"caf\\xE9\";\n";
  rule.on_source = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
