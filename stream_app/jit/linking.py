"""Optimizes a kernel and its helpers once, together.

numba would optimize each helper and make machine code for it, then do both again in each of its callers.
That takes longer, and gives slower code.
"""

from functools import partial
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage, create_new_module_pass_manager
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.typed_passes import NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes

from stream_app.jit.calling import KernelAPI

# Kernels have no closures and no array expressions to fuse, and looking for them takes time.
_NEEDLESS_PASSES = (InlineClosureLikes, NopythonRewrites)


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def add_linking_library(self, library: Any) -> None:
        super().add_linking_library(library)
        if isinstance(library, _HelperLibrary):
            linked = self._linking_libraries
            linked += [each for each in library._linking_libraries if each not in linked]

    def _optimize_final_module(self) -> None:
        # Only the wrapper that Python calls stays visible. LLVM may then drop the arguments that a function
        # does not use, and sees which arrays are borrowed. One text is over a hundred arguments.
        module = self._final_module
        for function in module.functions:
            if function.name.startswith("_ZN") and not function.name.startswith("_ZN7cpython"):
                function.linkage = function.linkage if function.is_declaration else Linkage.internal
        # Reference counts that remain in a loop keep it from being optimized, so they are pruned first.
        first, builder = create_new_module_pass_manager(), self._codegen._pass_builder()
        first.add_sroa_pass()
        first.add_simplify_cfg_pass()
        first.add_instruction_combine_pass()
        first.add_ipsccp_pass()
        first.add_refprune_pass()
        first.run(module, builder)
        full, builder = self._codegen._module_pass_manager()
        full.run(module, builder)


class _HelperLibrary(_KernelLibrary):
    """Holds a helper's code as it was generated. It has no address, because only kernels call it."""

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self.finalize()
        return 0

    @property
    def codegen(self) -> Any:
        return SimpleNamespace(set_env=lambda *_: None) if self._finalized else self._codegen


class KernelCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        kind = _HelperLibrary if self.state.flags.no_cpython_wrapper else _KernelLibrary
        self.state.library = kind(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        if kind is _KernelLibrary:
            context = self.state.targetctx
            self.state.targetctx = context.subtarget(get_python_api=partial(KernelAPI, context))
        return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]
