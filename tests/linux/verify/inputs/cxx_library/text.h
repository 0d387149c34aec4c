#pragma once

#include <codecvt>
#include <ctime>
#include <cwctype>
#include <fstream>
#include <iomanip>
#include <locale>
#include <map>
#include <regex>
#include <unordered_map>

#include "show.h"

inline void streams() {
  std::cout << std::setw(8) << std::left << 42 << std::hex << std::showbase << 255 << std::dec
            << ' ' << std::boolalpha << true << std::noboolalpha << ' ' << std::quoted("a\"b")
            << ' ' << std::scientific << 1234.5 << ' ' << std::fixed << 0.1F << ' ' << 2.5L
            << std::endl;
  std::printf("printf and cout share a buffer\n");
  std::string line;
  int number = 0;
  std::cin >> number >> std::ws;
  std::getline(std::cin, line);
  SHOW(std::to_string(number) + line + std::to_string(1.5));

  std::mt19937_64 engine(1);
  int survivors = 0;
  for (int i = 0; i < 1000; ++i) {
    const double real =
        std::ldexp(static_cast<double>(engine() >> 11), static_cast<int>(engine() % 600) - 300);
    const auto integer = static_cast<long long>(engine());
    std::stringstream text;
    text << std::setprecision(17) << real << ' ' << integer;
    double real_again = 0;
    long long integer_again = 0;
    text >> real_again >> integer_again;
    survivors += real == real_again && integer == integer_again ? 1 : 0;
  }
  SHOW(survivors);
  std::wostringstream wide;
  wide << L"wide " << 1.25 << std::to_wstring(7);
  SHOW(wide.str() == L"wide 1.257");

  std::unordered_map<std::string, int> counts;
  for (int i = 0; i < 1000; ++i) ++counts[std::to_string(i * i % 7)];
  for (const auto& entry : std::map<std::string, int>(counts.begin(), counts.end()))
    SHOW(entry.second);
}

inline void files() {
  std::ofstream("lines.txt") << "one\ntwo 2\n";
  std::ifstream lines("lines.txt");
  for (std::string line; std::getline(lines, line);) SHOW(line);
  SHOW(std::ifstream("missing.txt").fail());

  // A seek past the end writes nothing, so this takes no space.
  std::fstream file("large.bin", std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
  file.write("abcdef", 6);
  file.seekg(-2, std::ios::cur);
  SHOW(file.get());
  SHOW(file.seekp(5000000000).tellp());
}

struct Thousands : std::numpunct<char> {
  char do_thousands_sep() const override { return '.'; }
  char do_decimal_point() const override { return ','; }
  std::string do_grouping() const override { return "\3"; }
};

inline void locales() {
  std::ostringstream text;
  text.imbue(std::locale(std::locale::classic(), new Thousands));
  std::tm time{};
  std::istringstream("2024-02-29 13:05") >> std::get_time(&time, "%Y-%m-%d %H:%M");
  text << 1234567 << ' ' << 1234.5 << ' ' << std::put_time(&time, "%d %b %Y, %H.%M");
  SHOW(text.str());
  const std::locale classic("C");
  std::string classes;
  for (const char c : std::string("aZ5 \t\n_\x7f")) {
    classes += listed(std::vector<bool>{std::isalpha(c, classic), std::isupper(c, classic),
                                        std::isxdigit(c, classic), std::isspace(c, classic),
                                        std::ispunct(c, classic), std::isprint(c, classic)});
  }
  SHOW(std::iswdigit(L'7') != 0 && std::towupper(L'a') == L'A');
  SHOW(classes + std::toupper('q', classic));
  SHOW(thrown<std::runtime_error>([] { std::locale("no such locale"); }).empty());
  SHOW(std::wstring_convert<std::codecvt_utf8_utf16<char16_t>, char16_t>().to_bytes(
      u"\u00e9\U0001F600"));
}

inline void patterns() {
  const std::string text = "Width=640, height=480;\tdepth=3";
  const std::regex setting(R"(([a-z]+)=(\d+)[,;]?\s*)", std::regex::icase);
  for (std::sregex_iterator match(text.begin(), text.end(), setting), end; match != end; ++match) {
    SHOW(match->str(2) + match->str(1));
  }
  SHOW(std::regex_replace(text, std::regex(R"(\b(\w)\w*=)"), "$1:"));
  SHOW(std::regex_match("a_b", std::regex("[[:alpha:]]+")));
  SHOW(thrown<std::regex_error>([] { std::regex("("); }).empty());
}
