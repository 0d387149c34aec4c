// from_chars for real numbers. It finds the number's end, and leaves the rounding to the C runtime.
#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

namespace std {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_hex_digit(char c) { return is_digit(c) || (lower(c) >= 'a' && lower(c) <= 'f'); }
bool is_in_name(char c) { return is_digit(c) || c == '_' || (lower(c) >= 'a' && lower(c) <= 'z'); }

/// Takes `word` from the front of `text` if it is there, in either case.
bool take(string_view& text, string_view word) {
  const bool is_there = ranges::equal(text.substr(0, word.size()), word, {}, lower);
  if (is_there) text.remove_prefix(word.size());
  return is_there;
}

string_view take_while(string_view& text, bool (*belongs)(char)) {
  const string_view taken(text.begin(), ranges::find_if_not(text, belongs));
  text.remove_prefix(taken.size());
  return taken;
}

/// Takes `letter`, a sign and digits, or nothing if the digits are missing.
bool take_exponent(string_view& text, string_view letter, int64_t& exponent) {
  // No text is long enough for its digits to make up for an exponent of this size.
  constexpr int64_t kHuge = int64_t{1} << 50;
  string_view rest = text;
  if (!take(rest, letter)) return false;
  const bool is_negative = !take(rest, "+") && take(rest, "-");
  const string_view digits = take_while(rest, is_digit);
  if (digits.empty()) return false;
  for (const char digit : digits) exponent = min((exponent * 10) + (digit - '0'), kHuge);
  if (is_negative) exponent = -exponent;
  text = rest;
  return true;
}

/// The number with no decimal point, which strtod would read by the locale.
string without_point(string_view whole, string_view fraction, int64_t exponent, bool is_hex) {
  // strtod reads no more digits than these, which any number halfway between two doubles fits in.
  constexpr size_t kMostDigits = 768;
  constexpr int64_t kOutOfRange = 5000;
  string digits = string(whole).append(fraction);
  digits.erase(0, digits.find_first_not_of('0'));
  int64_t shift = -ssize(fraction);
  if (digits.size() > kMostDigits) {
    const bool is_exact = digits.find_first_not_of('0', kMostDigits) == string::npos;
    shift += static_cast<int64_t>(digits.size() - kMostDigits);
    digits.resize(kMostDigits);
    // A halfway number ends in one of these two, and what was cut off puts this number above it.
    if (!is_exact && (digits.back() == '0' || digits.back() == '5')) ++digits.back();
  }
  if (digits.empty()) return "0";
  exponent = clamp(exponent + (shift * (is_hex ? 4 : 1)), -kOutOfRange, kOutOfRange);
  return (is_hex ? "0x" + digits + 'p' : digits + 'e') + to_string(exponent);
}

template <class Real>
from_chars_result read(string_view text, Real& value, chars_format format,
                       Real (*convert)(const char*, char**)) {
  const auto here = [&text](errc error) {
    return from_chars_result{to_address(text.begin()), error};
  };
  const from_chars_result invalid = here(errc::invalid_argument);
  const Real sign = take(text, "-") ? -1 : 1;
  if (take(text, "infinity") || take(text, "inf")) {
    value = sign * numeric_limits<Real>::infinity();
    return here(errc{});
  }
  if (take(text, "nan")) {
    string_view rest = text;
    if (take(rest, "(")) {
      take_while(rest, is_in_name);
      if (take(rest, ")")) text = rest;
    }
    value = copysign(numeric_limits<Real>::quiet_NaN(), sign);
    return here(errc{});
  }

  const bool is_hex = format == chars_format::hex;
  const auto belongs = is_hex ? is_hex_digit : is_digit;
  const string_view whole = take_while(text, belongs);
  const string_view fraction = take(text, ".") ? take_while(text, belongs) : "";
  if (whole.empty() && fraction.empty()) return invalid;
  int64_t exponent = 0;
  const bool has_exponent =
      format != chars_format::fixed && take_exponent(text, is_hex ? "p" : "e", exponent);
  if (format == chars_format::scientific && !has_exponent) return invalid;

  const string plain = without_point(whole, fraction, exponent, is_hex);
  const int callers_errno = errno;
  const Real magnitude = convert(plain.c_str(), nullptr);
  errno = callers_errno;
  if (isinf(magnitude) || (magnitude == 0 && plain != "0")) return here(errc::result_out_of_range);
  value = sign * magnitude;
  return here(errc{});
}

}  // namespace

from_chars_result from_chars(const char* first, const char* last, float& value,
                             chars_format format) {
  return read({first, last}, value, format, strtof);
}

from_chars_result from_chars(const char* first, const char* last, double& value,
                             chars_format format) {
  return read({first, last}, value, format, strtod);
}

from_chars_result from_chars(const char* first, const char* last, long double& value,
                             chars_format format) {
  return read({first, last}, value, format, strtold);
}

}  // namespace std
