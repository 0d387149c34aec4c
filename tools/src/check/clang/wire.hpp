// Carries what a parse found out of the process that ran it. Both sides have the same files and
// rules at the same addresses, so a pointer travels as it is; the cache says where they have moved.
#ifndef CUPORT_TOOLS_CHECK_CLANG_WIRE_HPP
#define CUPORT_TOOLS_CHECK_CLANG_WIRE_HPP

#include <cstdint>
#include <cstring>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "check/source/source_file.hpp"

namespace cuport::detail {

// A struct that is not plain bytes has a function `parts(value)`, found beside it, that returns a
// std::tie of its members. Of the plain ones, only Place may hold a pointer.

class WireWriter {
 public:
  std::string bytes;

  template <class T>
  void put(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      bytes.append(reinterpret_cast<const char*>(&value),
                   sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    } else {
      std::apply([this](const auto&... part) { (put(part), ...); }, parts(const_cast<T&>(value)));
    }
  }
  void put(const std::string& value) {
    put(value.size());
    bytes += value;
  }
  template <class A, class B>
  void put(const std::pair<A, B>& value) {
    put(value.first);
    put(value.second);
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put_all(items);
  }
  template <class T>
  void put(const std::set<T>& items) {
    put_all(items);
  }
  template <class Key, class T>
  void put(const std::map<Key, T>& items) {
    put_all(items);
  }

 private:
  template <class Container>
  void put_all(const Container& items) {
    put(items.size());
    for (const auto& item : items) put(item);
  }
};

class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : bytes_(bytes) {}

  /// For bytes of another run, the present address of each thing that they point to.
  std::map<const void*, const void*> moved;

  template <class T>
  void get(const T*& pointer) {
    std::uintptr_t bits = 0;
    get(bits);
    std::memcpy(static_cast<void*>(&pointer), &bits, sizeof bits);
    if (const auto now = moved.find(pointer); now != moved.end())
      pointer = static_cast<const T*>(now->second);
  }
  void get(Place& place) {
    get(place.file);
    get(place.offset);
  }
  template <class T>
  void get(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      std::memcpy(static_cast<void*>(&value), take(sizeof(T)).data(),
                  sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    } else {
      std::apply([this](auto&... part) { (get(part), ...); }, parts(value));
    }
  }
  void get(std::string& value) { value = take(count()); }
  template <class A, class B>
  void get(std::pair<A, B>& value) {
    get(value.first);
    get(value.second);
  }
  template <class T>
  void get(std::vector<T>& items) {
    get_all<T>(items);
  }
  template <class T>
  void get(std::set<T>& items) {
    get_all<T>(items);
  }
  template <class Key, class T>
  void get(std::map<Key, T>& items) {
    get_all<std::pair<Key, T>>(items);
  }

 private:
  std::string_view take(std::size_t size) {
    const std::string_view front = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return front;
  }
  std::size_t count() {
    std::size_t size = 0;
    get(size);
    return size;
  }
  template <class Item, class Container>
  void get_all(Container& items) {
    for (std::size_t left = count(); left > 0; --left) {
      Item item{};
      get(item);
      items.insert(items.end(), std::move(item));
    }
  }

  std::string_view bytes_;
};

}  // namespace cuport::detail

#endif
