#include "front/pyproject.hpp"

#include <toml++/toml.h>

#include "text.hpp"

namespace cuport::detail::front {
namespace {

/// Adds the strings of a list, or of each list in a table.
void add_requirements(const toml::node* node, bool is_for_building, Pyproject& project) {
  if (node == nullptr) return;
  if (const toml::table* groups = node->as_table()) {
    for (const auto& [name, group] : *groups) {
      if (group.is_array()) add_requirements(&group, is_for_building, project);
    }
  }
  if (!node->is_array()) return;
  for (const toml::node& each : *node->as_array()) {
    if (!each.is_string()) continue;
    const toml::source_position at = each.source().begin;
    project.requirements.push_back({each.as_string()->get(), static_cast<int>(at.line),
                                    static_cast<int>(at.column), is_for_building});
  }
}

}  // namespace

Pyproject read_pyproject(std::string_view contents) {
  Pyproject project;
  toml::table document;
  try {
    document = toml::parse(contents);
  } catch (const toml::parse_error& error) {
    project.error = text("line {} is not TOML: {}", error.source().begin.line, error.description());
    return project;
  }
  add_requirements(document.at_path("build-system.requires").node(), true, project);
  for (const char* path :
       {"project.dependencies", "project.optional-dependencies", "dependency-groups"})
    add_requirements(document.at_path(path).node(), false, project);
  const std::string backend = document.at_path("build-system.build-backend").value_or("");
  project.has_extensions = contains(backend, "scikit_build_core") ||
                           document.at_path("tool.scikit-build") ||
                           document.at_path("tool.setuptools.ext-modules");
  project.has_build_ext = document.at_path("tool.setuptools.cmdclass.build_ext").is_string();
  return project;
}

}  // namespace cuport::detail::front
