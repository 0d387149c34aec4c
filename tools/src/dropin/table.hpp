// The rows of math/gcc-to-msvc.txt, which describes its own format.
#ifndef CUPORT_TOOLS_DROPIN_TABLE_HPP
#define CUPORT_TOOLS_DROPIN_TABLE_HPP

#include <string>
#include <string_view>
#include <vector>

namespace cuport::detail::dropin {

struct Row {
  std::string pattern;
  std::vector<std::string> result;
};

const std::vector<Row>& rows_of(const char* section);
/// The first row that matches, or null.
const Row* find_row(const char* section, std::string_view option);

}  // namespace cuport::detail::dropin

#endif
