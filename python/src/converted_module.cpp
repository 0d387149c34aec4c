// The call of a converted module.
#include <algorithm>
#include <array>
#include <unordered_set>
#include <utility>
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

bool has_hooks(const nb::dict& attributes) {
  static const auto* const tables = new std::array<std::array<nb::object, 2>, 4>{{
      {interned("_forward_hooks"), interned("_global_forward_hooks")},
      {interned("_forward_pre_hooks"), interned("_global_forward_pre_hooks")},
      {interned("_backward_hooks"), interned("_global_backward_hooks")},
      {interned("_backward_pre_hooks"), interned("_global_backward_pre_hooks")},
  }};
  const nb::handle globals = PyModule_GetDict(python().module_registry.ptr());
  return std::any_of(tables->begin(), tables->end(), [&](const auto& name) {
    return has_entries(entry(attributes, name[0])) || has_entries(entry(globals, name[1]));
  });
}

nb::object null_if_none(nb::object output) {
  return output.is_none() ? nb::object() : std::move(output);
}

// Returns null to have the class's forward method called.
nb::object run_layer(nb::handle owner, nb::handle layer, const nb::tuple& args,
                     const nb::dict& keywords) {
  const nb::object runner = nb::cast<record&>(owner).runner;
  if (runner.is_none()) return {};
  if (!is_true(runner)) return runner(owner, layer, *args, **keywords);
  if (args.size() != 1 || !keywords.empty()) return {};
  return null_if_none(normalize_as(owner, layer, args[0]));
}

nb::object forward_of(nb::handle owner, nb::handle layer, const nb::tuple& args,
                      const nb::dict& keywords) {
  nb::object output = run_layer(owner, layer, args, keywords);
  return output.is_valid() ? output : layer.type().attr(names().forward)(layer, *args, **keywords);
}

// Returns null to have PyTorch call the module.
nb::object run(nb::handle owner, nb::handle module, const nb::tuple& args,
               const nb::dict& keywords) {
  const nb::object runner = nb::inst_ptr<record>(owner)->runner;
  if (runner.is_none()) return {};
  const nb::dict attributes = attributes_of(module);
  if (entry(attributes, names().forward).is_valid()) return {};
  if (PyTuple_CheckExact(runner.ptr())) {
    if (args.size() != 1 || !keywords.empty()) return {};
    if (!nb::handle(args[0]).type().is(python().pending_class) || has_hooks(attributes)) return {};
    return null_if_none(activate_directly(args[0], nb::borrow<nb::tuple>(runner), attributes));
  }
  if (has_hooks(attributes)) {
    return module.attr(names().site).attr("call_with_hooks")(*args, **keywords);
  }
  // TorchScript's tracer learns of a module from its call.
  if (!is_true(runner) && is_true(python().is_tracing())) return {};
  return run_layer(owner, module, args, keywords);
}

nb::object run_outermost(nb::handle owner, nb::handle module, const nb::tuple& args,
                         const nb::dict& keywords) {
  begin_outermost(is_true(python().is_grad_enabled()) && has_old_hook(module));
  nb::object output;
  try {
    output = run(owner, module, args, keywords);
    if (!output.is_valid()) output = module.attr(names().call)(*args, **keywords);
  } catch (...) {
    end_outermost();
    throw;
  }
  end_outermost();
  return output;
}

// Returns `otherwise` to have PyTorch call the module, with no C++ frame below it.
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

void bind_converted_module(nb::module_& module) {
  module.def("enter", enter);
  module.def("forward_of", forward_of);
}

}  // namespace cuport::detail::python
