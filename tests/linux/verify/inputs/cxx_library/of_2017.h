#pragma once

#include <any>
#include <array>
#include <charconv>
#include <cstring>
#include <execution>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory_resource>
#include <optional>
#include <set>
#include <string_view>
#include <variant>

#include "show.h"

inline void file_system() {
  namespace fs = std::filesystem;
  const fs::path root = "tree";
  fs::remove_all(root);
  SHOW(fs::create_directories(root / "a b" / "c"));
  std::ofstream(root / "a b" / "one.txt", std::ios::binary) << "12345";
  fs::copy(root / "a b", root / "copy", fs::copy_options::recursive);
  fs::rename(root / "copy" / "one.txt", root / "two.dat");
  fs::resize_file(root / "two.dat", 3);
  std::set<std::string> found;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    found.insert(entry.path().generic_string() + ':' +
                 (entry.is_directory() ? "folder" : std::to_string(entry.file_size())));
  }
  SHOW(listed(found));
  SHOW(fs::relative(fs::canonical(root / "copy" / ".." / "two.dat")).generic_string());
  SHOW(fs::equivalent(fs::current_path() / root, root));
  const auto earlier = fs::last_write_time(root / "two.dat") - std::chrono::hours(24);
  fs::last_write_time(root / "two.dat", earlier);
  SHOW(fs::last_write_time(root / "two.dat") == earlier);
  const fs::path greek = root / u"\u03b1\u03b2.txt";
  std::ofstream(greek) << 1;
  SHOW(fs::file_size(greek));
  try {
    (void)fs::file_size(root / "missing");
  } catch (const fs::filesystem_error& error) {
    SHOW(error.code() == std::errc::no_such_file_or_directory);
    SHOW(error.path1().filename());
  }
  SHOW(fs::remove_all(root));

  // Wine has no symbolic links, and Windows may not allow one.
  std::error_code refusal;
  fs::create_symlink("lines.txt", "link", refusal);
  SHOW(refusal || fs::remove("link"));
}

template <class Real>
std::string parsed(std::string_view text, std::chars_format format) {
  Real value = 42;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, format);
  std::uint64_t bits = 0;
  if (value == value) std::memcpy(&bits, &value, sizeof value);
  return std::to_string(end - text.data()) +
         (error == std::errc{}                   ? " read "
          : error == std::errc::invalid_argument ? " invalid "
                                                 : " beyond ") +
         std::to_string(bits);
}

inline void real_conversions() {
  using Format = std::chars_format;
  const std::string halfway = "1.00000000000000011102230246251565404236316680908203125";
  std::vector<std::string> texts = {"",
                                    "-",
                                    "+1",
                                    " 1",
                                    ".",
                                    "-.5",
                                    "5.",
                                    "1e",
                                    "1e+",
                                    "1e+-2",
                                    "1E3x",
                                    "0x10",
                                    "-0",
                                    "inf",
                                    "-INFINITY",
                                    "infinit",
                                    "nan",
                                    "nan(a_1)",
                                    "nan(",
                                    "1e999",
                                    "1e-999",
                                    "0e99999999999999999999",
                                    "4.9e-324",
                                    "1.7976931348623158e308",
                                    "1.7976931348623159e308",
                                    "1.8p1",
                                    "fp-2",
                                    halfway,
                                    halfway + std::string(900, '0') + '1',
                                    "0." + std::string(6000, '0') + "1e6001"};
  std::mt19937_64 engine(2);
  for (int i = 0; i < 300; ++i) {
    std::string text;
    for (auto length = engine() % 12; length > 0; --length)
      text += "0123456789012345..e-"[engine() % 20];
    texts.push_back(text);
  }
  for (const std::string& text : texts) {
    for (const Format format : {Format::general, Format::fixed, Format::scientific, Format::hex}) {
      std::cout << text.substr(0, 60) << ": " << parsed<float>(text, format) << ", "
                << parsed<double>(text, format) << '\n';
    }
  }
  for (int i = 0; i < 300; ++i) {
    const double value =
        std::ldexp(static_cast<double>(engine() >> 11), static_cast<int>(engine() % 2000) - 1060);
    std::array<char, 64> buffer{};
    char* const end = buffer.data() + buffer.size();
    const std::string shortest(buffer.data(), std::to_chars(buffer.data(), end, value).ptr);
    const std::string rounded(
        buffer.data(), std::to_chars(buffer.data(), end, value, Format::scientific, i % 25).ptr);
    const std::string integer(buffer.data(),
                              std::to_chars(buffer.data(), end, engine(), 2 + i % 35).ptr);
    std::cout << shortest << ' ' << rounded << ' ' << integer << ' '
              << parsed<double>(rounded, Format::general) << '\n';
  }
  for (const std::string_view text :
       {"18446744073709551615", "18446744073709551616", "99999999999999999999"}) {
    std::uint64_t value = 0;
    SHOW(std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc{});
  }
}

struct CountingResource : std::pmr::memory_resource {
  std::size_t held = 0;
  void* do_allocate(std::size_t size, std::size_t alignment) override {
    held += size;
    return std::pmr::new_delete_resource()->allocate(size, alignment);
  }
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
    held -= size;
    std::pmr::new_delete_resource()->deallocate(block, size, alignment);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

template <class Resource>
void memory_resource() {
  CountingResource upstream;
  {
    Resource resource(&upstream);
    std::pmr::map<int, std::pmr::string> names(&resource);
    for (int i = 0; i < 500; ++i) names[i * i % 101].append(i % 9, 'x');
    SHOW(names[4].size());
    SHOW(reinterpret_cast<std::uintptr_t>(resource.allocate(512, 256)) % 256);
    SHOW(upstream.held > 0);
  }
  SHOW(upstream.held);
}

inline void memory_resources() {
  memory_resource<std::pmr::monotonic_buffer_resource>();
  memory_resource<std::pmr::unsynchronized_pool_resource>();
  memory_resource<std::pmr::synchronized_pool_resource>();
  SHOW(thrown<std::bad_alloc>([] { (void)std::pmr::null_memory_resource()->allocate(1); }).empty());
}

inline void parallel_algorithms() {
  std::mt19937 engine(3);
  std::vector<int> numbers = random_numbers(engine, 30, 100);
  std::vector<int> results(numbers.size());
  std::sort(std::execution::par, numbers.begin(), numbers.end(), std::greater<>());
  std::for_each(std::execution::par_unseq, numbers.begin(), numbers.end(), [](int& x) { ++x; });
  std::exclusive_scan(std::execution::seq, numbers.begin(), numbers.end(), results.begin(), 1);
  SHOW(listed(results));
  std::move(std::execution::par, numbers.begin(), numbers.begin() + 9, results.begin());
  SHOW(std::transform_reduce(std::execution::par, numbers.begin(), numbers.end(), results.begin(),
                             0));
}

inline void vocabulary() {
  const std::variant<int, std::string> either = "text";
  SHOW(std::visit([](const auto& value) { return sizeof value > 4; }, either));
  SHOW(thrown<std::bad_variant_access>([&] { (void)std::get<int>(either); }).empty());
  SHOW(thrown<std::bad_optional_access>([] { (void)std::optional<int>().value(); }).empty());
  SHOW(thrown<std::bad_any_cast>([] { (void)std::any_cast<int>(std::any(1.5)); }).empty());
  SHOW(std::any_cast<std::string>(std::any(std::string("any"))));
  SHOW(std::hypot(2, 3.0F, 6.0));
  SHOW(std::lround(std::hypot(2e300, 3e300, 6e300) / 1e300));
}
