#include "check/build/build_file.hpp"
#include "check/rules/rule.hpp"
#include "text.hpp"

namespace cuport::detail {
namespace {

void check(Context& context, const SourceFile& file) {
  if (!contains(file.text, "lib64") || contains(file.text, "x64")) return;
  for (const build::Mention& value : build::values_in(context.facts, file)) {
    if (!value.reach.is_shared() || !contains(value.text, "lib64")) continue;
    const Place place = build::place_of(file, value, "lib64");
    const std::string line =
        lower_case(file.slice(file.line_start(place.offset), file.line_end(place.offset)));
    if (contains(line, "cuda") && !contains(line, "rpath"))
      context.report(place, "on Windows the toolkit's libraries are in lib/x64, not in lib64");
  }
}

Rule describe() {
  Rule rule;
  rule.name = "library-folder";
  rule.severity = Severity::warning;
  rule.summary = "The toolkit's lib64 folder, which Windows does not have";
  rule.why =
      "There the libraries are in `lib/x64` below `CUDA_PATH`. PyTorch's `CUDAExtension` and "
      "CMake's `FindCUDAToolkit` find them without help.";
  rule.advice =
      "Leave the folder to PyTorch or to CMake's CUDA:: targets, or name lib/x64 on Windows.";
  rule.symptoms = {{"LNK1104 LNK1181", R"(\b(cudart|cublas|cuda|curand|cusparse|cufft)\.lib\b)",
                    "LINK : fatal error LNK1181: cannot open input file 'cudart.lib'"}};
  rule.example.file = "setup.py";
  rule.example.before = R"(
import os
folder = os.path.join(cuda_home, "lib64")
)";
  rule.example.after = R"(
import os
folder = os.path.join(cuda_home, "lib/x64" if os.name == "nt" else "lib64")
)";
  rule.on_build_file = check;
  return rule;
}

const Registration kRegistration(describe());

}  // namespace
}  // namespace cuport::detail
