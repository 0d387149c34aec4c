// The call of a converted module.
#include <unordered_set>
#include <vector>

#include "context.hpp"
#include "entries.hpp"
#include "habits.hpp"
#include "module.hpp"

namespace nb = nanobind;

namespace cuport::detail::python {
namespace {

nb::dict attributes_of(nb::handle module) {
  PyObject* found = PyObject_GenericGetDict(module.ptr(), nullptr);
  if (found == nullptr) throw nb::python_error();
  return nb::steal<nb::dict>(found);
}

bool has_entries(nb::handle table) { return table.is_valid() && nb::len(table) > 0; }

// A hook from register_backward_hook gets the gradients of one autograd node's inputs.
bool has_old_hook(nb::handle root) {
  const nb::handle registry = python().module_registry;
  if (has_entries(registry.attr("_global_backward_hooks")) &&
      !is_true(registry.attr("_global_is_full_backward_hook"))) {
    return true;
  }
  std::vector<nb::object> left{nb::borrow(root)};
  std::unordered_set<PyObject*> parents;
  while (!left.empty()) {
    const nb::object module = std::move(left.back());
    left.pop_back();
    if (module.is_none()) continue;
    const nb::dict attributes = attributes_of(module);
    if (has_entries(entry(attributes, names().backward_hooks)) &&
        !is_true(module.attr("_is_full_backward_hook"))) {
      return true;
    }
    const nb::handle children = entry(attributes, names().children);
    if (!has_entries(children) || !PyDict_Check(children.ptr()) ||
        !parents.insert(module.ptr()).second) {
      continue;
    }
    for (const auto child : nb::borrow<nb::dict>(children))
      left.push_back(nb::borrow(child.second));
  }
  return false;
}

// Returns null to have the class's forward method called.
nb::object run(nb::handle owner, nb::handle module, const nb::tuple& args,
               const nb::dict& keywords) {
  const nb::object runner = nb::inst_ptr<record>(owner)->runner;
  if (runner.is_none()) return {};
  const bool is_layer = is_true(runner);
  if (!is_layer && !PyTuple_CheckExact(runner.ptr()))
    return runner(owner, module, *args, **keywords);
  if (args.size() != 1 || keywords.size() != 0) return {};
  const nb::handle x = args[0];
  if (!is_layer && !x.type().is(python().pending_class)) return {};
  nb::object y = is_layer
                     ? normalize_as(owner, module, x)
                     : activate_directly(x, nb::borrow<nb::tuple>(runner), attributes_of(module));
  return y.is_none() ? nb::object() : y;
}

nb::object run_outermost(nb::handle owner, nb::handle module, const nb::tuple& args,
                         const nb::dict& keywords) {
  begin_outermost(is_true(python().is_grad_enabled()) && has_old_hook(module));
  nb::object output;
  try {
    output = run(owner, module, args, keywords);
    if (!output.is_valid()) output = module.type().attr(names().forward)(module, *args, **keywords);
  } catch (...) {
    end_outermost();
    throw;
  }
  end_outermost();
  return output;
}

// Returns `otherwise` to have the class's forward method called, with no C++ frame below it.
nb::object enter(nb::handle module, const nb::tuple& args, const nb::dict& keywords,
                 nb::handle otherwise) {
  const nb::object frame_hook = python().set_frame_hook(nb::none());
  if (!frame_hook.is_none()) {  // torch.compile is about to take over.
    try {
      close_everything(nb::str("its result goes to compiled code"));
    } catch (...) {
      python().set_frame_hook(frame_hook);
      throw;
    }
    python().set_frame_hook(frame_hook);
    return nb::borrow(otherwise);
  }
  // Other code may have kept the method of a module that has since been reverted.
  const nb::object site = nb::borrow(entry(attributes_of(module), names().site));
  const nb::object owner =
      site.is_valid() ? nb::getattr(site, names().record, nb::none()) : nb::none();
  if (owner.is_none()) return nb::borrow(otherwise);
  const nb::object forward = module.type().attr(names().forward);
  if (auto& known = nb::cast<record&>(owner); !known.forward.is(forward)) {
    known.runner = site.attr("runner")();
    known.forward = forward;
  }
  if (!is_running()) return run_outermost(owner, module, args, keywords);
  nb::object output = run(owner, module, args, keywords);
  return output.is_valid() ? output : nb::borrow(otherwise);
}

}  // namespace

void bind_converted_module(nb::module_& module) { module.def("enter", enter); }

}  // namespace cuport::detail::python
