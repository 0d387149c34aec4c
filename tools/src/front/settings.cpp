#include "front/settings.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <stdexcept>
#include <utility>

#include "front/git.hpp"
#include "front/table.hpp"
#include "os/files.hpp"
#include "text.hpp"

namespace cuport::detail::front {
namespace {

Words setting_names() {
  Words names = {"paths"};
  for (const Option& option : all_options()) {
    if (!option.setting.empty()) names.push_back(option.setting);
  }
  return names;
}

class Settings {
 public:
  /// Nothing if it is a pyproject.toml with no table of cuport's.
  static std::optional<Settings> read(const std::string& path) {
    const std::string bytes = read_file(path);
    const bool is_shared = name_of(path) == "pyproject.toml";
    // Another tool's mistakes are not ours to report.
    if (is_shared && !contains(bytes, "cuport")) return std::nullopt;
    Settings settings(path);
    try {
      settings.document_ = toml::parse(bytes);
    } catch (const toml::parse_error& error) {
      settings.fail(error.source(), error.description());
    }
    const toml::node* own = settings.document_["tool"]["cuport"].node();
    if (own != nullptr && !own->is_table())
      settings.fail(own->source(), "tool.cuport must be a table");
    if (own == nullptr && is_shared) return std::nullopt;
    return settings;
  }

  void apply_to(Options& options) const {
    const std::string names = join(setting_names(), " ");
    for (const auto& [name, value] : table()) {
      if (is_one_of(name.str(), names)) continue;
      fail(name.source(),
           text("there is no setting `{}`. The settings are: {}", name.str(), names));
    }
    const Options given = options;
    Words paths = list("paths");
    for (std::string& path : paths) path = from_here(path);
    if (options.paths.empty()) options.paths = paths;
    for (const Option& option : all_options()) {
      if (!option.setting.empty() && table().contains(option.setting)) apply(option, options);
    }
    if (options.diff) options.format = given.format;
    keep_definitions(given, options.undefinitions);
    options.settings = path_;
  }

 private:
  explicit Settings(std::string path) : path_(std::move(path)) {}

  void apply(const Option& option, Options& options) const {
    const char* const name = option.setting.c_str();
    if (bool* const flag = option.in<bool>(options)) {
      *flag = get<bool>(name, "true or false") || *flag;
    } else if (int* const number = option.in<int>(options)) {
      const int own = count(name);
      if (*number == 0) *number = own;
    } else if (std::string* const word = option.in<std::string>(options)) {
      const char* const kind = option.meaning == Meaning::path ? "a path" : "a string, in quotes";
      const std::string own =
          value_for(option, option.choices.empty() ? get<std::string>(name, kind)
                                                   : choice(name, option.choices));
      if (word->empty()) *word = own;
    } else {
      Words own = items_of(option, list(name));
      for (std::string& item : own) item = value_for(option, item);
      Words& words = *option.in<Words>(options);
      // A second version would mean a second build, so the command line's replace the settings'.
      if (option.meaning != Meaning::version || words.empty())
        words.insert(words.begin(), own.begin(), own.end());
    }
  }

  /// The item as the command line would have it.
  std::string value_for(const Option& option, const std::string& item) const {
    if (item.empty()) return item;
    if (const std::string fault = fault_in(option, item); !fault.empty())
      fail(table().get(option.setting)->source(), fault);
    // A name alone matches at any depth, as on the command line.
    const bool has_folder = item.find('/') < item.find_last_not_of('/') && !starts_with(item, "*");
    const bool is_path = option.meaning == Meaning::path ||
                         (option.meaning == Meaning::path_or_url && !contains(item, "://")) ||
                         (option.meaning == Meaning::pattern && has_folder);
    return is_path ? from_here(item) : item;
  }

  /// Every -U comes after every -D, so the settings' would otherwise beat the command line's.
  static void keep_definitions(const Options& given, Words& undefinitions) {
    for (const std::string& definition : given.definitions) {
      const std::string name = definition.substr(0, definition.find('='));
      const auto end =
          undefinitions.end() - static_cast<std::ptrdiff_t>(given.undefinitions.size());
      undefinitions.erase(std::remove(undefinitions.begin(), end, name), end);
    }
  }

  [[noreturn]] void fail(const toml::source_region& place, std::string_view message) const {
    throw std::invalid_argument(text("{}:{}: {}", display_path(path_), place.begin.line, message));
  }

  /// cuport.toml may have its settings at the top.
  const toml::table& table() const {
    const toml::table* own = document_["tool"]["cuport"].as_table();
    return own != nullptr ? *own : document_;
  }

  /// The table must have the setting.
  template <class Value>
  Value get(const char* name, const char* kind) const {
    const toml::node* node = table().get(name);
    const std::optional<Value> value = node->value_exact<Value>();
    if (!value) fail(node->source(), text("`{}` must be {}", name, kind));
    return *value;
  }

  int count(const char* name) const {
    const auto number = get<std::int64_t>(name, "a whole number");
    if (number < 1 || number > std::numeric_limits<int>::max()) {
      fail(table().get(name)->source(), text("`{}` must be 1 or more", name));
    }
    return static_cast<int>(number);
  }

  std::string choice(const char* name, const Words& choices) const {
    const std::string kind = "one of " + join(choices, ", ");
    std::string word = get<std::string>(name, kind.c_str());
    if (!is_one_of(word, join(choices, " "))) {
      fail(table().get(name)->source(), text("`{}` must be {}", name, kind));
    }
    return word;
  }

  Words list(const char* name) const {
    const toml::node* node = table().get(name);
    if (node == nullptr) return {};
    const std::string complaint = text("`{}` must be a list of strings that are not empty", name);
    if (!node->is_array()) fail(node->source(), complaint);
    Words words;
    for (const toml::node& element : *node->as_array()) {
      words.push_back(element.value_exact<std::string>().value_or(""));
      if (words.back().empty()) fail(element.source(), complaint);
    }
    return words;
  }

  std::string from_here(const std::string& path) const { return real_path(path, folder_of(path_)); }

  std::string path_;
  toml::table document_;
};

/// The nearest at or above `start`, up to the top of its repository.
std::optional<Settings> find_settings(const std::string& start) {
  for (std::string folder = is_folder(start) ? start : folder_of(start);;
       folder = folder_of(folder)) {
    for (const char* name : {"cuport.toml", "pyproject.toml"}) {
      const std::string path = real_path(name, folder);
      if (!is_file(path)) continue;
      if (std::optional<Settings> settings = Settings::read(path)) return settings;
    }
    if (is_top_of_repository(folder) || folder == folder_of(folder)) return std::nullopt;
  }
}

}  // namespace

Options with_settings(Options options) {
  if (options.no_settings && !options.settings.empty()) {
    throw std::invalid_argument("--settings cannot go with --no-settings");
  }
  if (options.no_settings) return options;
  const std::optional<Settings> settings =
      options.settings.empty()
          ? find_settings(real_path(options.paths.empty() ? "." : options.paths.front()))
          : Settings::read(real_path(options.settings));
  if (!settings && !options.settings.empty()) {
    throw std::invalid_argument(
        text("--settings: {} has no table [tool.cuport]", options.settings));
  }
  if (settings) settings->apply_to(options);
  return options;
}

}  // namespace cuport::detail::front
