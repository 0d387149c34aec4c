#include "port/python_scripts.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>

#include "os/files.hpp"
#include "os/process.hpp"
#include "os/scratch.hpp"
#include "text.hpp"
#include "toolkit/finder.hpp"

namespace cuport::detail::port {

// The job is a JSON file with an object for each script. adopt.py edits a temporary copy of each,
// and replaces the job with a list of the results.
void adopt_in_scripts(std::vector<Script>& scripts, const std::string& copy, Changes& changes) {
  if (scripts.empty()) return;
  const std::optional<os::Path> python = toolkit::find_python();
  if (!python) {
    throw std::runtime_error(text(
        "editing {} needs Python 3.9 or later. Put it on the PATH, or name it in CUPORT_PYTHON.",
        display_path(scripts[0].path)));
  }
  const os::Scratch scratch;
  nlohmann::json job = nlohmann::json::array();
  for (const Script& script : scripts) {
    const std::string file = scratch.path_of(text("{}.txt", job.size()).c_str());
    write_file(file, changes.read(script.path));
    job.push_back({{"file", file},
                   {"copy", relative_path(copy, folder_of(script.path))},
                   {"is_setup", script.is_setup},
                   {"takes_setup", script.takes_setup}});
  }
  const std::string job_file = scratch.write("job.json", job.dump().c_str());
  const os::Outcome outcome =
      os::capture(*python, {"-I", scratch.write("adopt.py", adopting_script()), job_file});
  if (!outcome.succeeded) {
    throw std::runtime_error(text("{} could not edit the Python files; 3.9 or later is needed:\n{}",
                                  os::to_text(*python), outcome.output));
  }
  const nlohmann::json results = nlohmann::json::parse(read_file(job_file));
  for (std::size_t i = 0; i < scripts.size(); ++i) {
    scripts[i].names = results.at(i).at("names").get<Words>();
    scripts[i].is_adopted = results.at(i).at("is_adopted").get<bool>();
    scripts[i].refusal = results.at(i).at("refusal").get<std::string>();
    changes.write(scripts[i].path, read_file(job[i].at("file").get<std::string>()));
  }
}

}  // namespace cuport::detail::port
