#include "check/clang/sight.hpp"

namespace cuport::detail {

void Sight::mark(Place place, unsigned marks) {
  if (!place || place.offset >= place.file->text.size()) return;
  std::string& known = files[place.file];
  known.resize(place.file->text.size());
  known[place.offset] = static_cast<char>(known[place.offset] | marks);
}

bool Sight::has(Place place, Mark mark) const {
  const auto known = files.find(place.file);
  return known != files.end() && place.offset < known->second.size() &&
         (known->second[place.offset] & mark) != 0;
}

bool Sight::covers(Place place, Mark mark) const {
  const SourceFile& file = *place.file;
  const Directive* directive = file.directive_at(place.offset);
  return has({&file, directive != nullptr ? directive->begin
                                          : file.code[file.code.index_at(place.offset)].begin},
             mark);
}

bool Sight::is_member_of_a_tensor(Place name) const {
  return members.count({name, true}) != 0 && members.count({name, false}) == 0;
}

void Sight::merge(const Sight& other) {
  members.insert(other.members.begin(), other.members.end());
  for (const auto& [file, theirs] : other.files) {
    std::string& ours = files[file];
    ours.resize(theirs.size());
    for (std::size_t i = 0; i < theirs.size(); ++i)
      ours[i] = static_cast<char>(ours[i] | theirs[i]);
  }
}

}  // namespace cuport::detail
