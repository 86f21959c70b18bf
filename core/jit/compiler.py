"""Turns the declared functions into one object file.

numba translates each function to LLVM IR once, for the types in its annotations. The pieces
are joined, and LLVM optimises the whole. Left to itself, numba would compile a function anew
for each mix of argument types, and optimise it again inside each of its callers.
"""

import ctypes
import itertools
from dataclasses import replace
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import cgutils, codegen, compiler, imputils, registry, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing import templates

from core.jit import references
from core.jit.functions import DECLARATIONS, Declaration
from core.jit.intrinsics import I32, I64
from core.jit.records import annotations_of, c_type
from core.jit.target import OVERRUN_FLAG, TARGET


def compile_exported(features: str) -> bytes:
    """Compile every exported function that has been imported, and all that they call."""
    return emit_object(translate_exported(), replace(TARGET, features=features).machine())


def translate_exported() -> Any:
    """Return the LLVM module of those functions. Only the exported ones are public."""
    exports = [declaration for declaration in DECLARATIONS.values() if declaration.exported]
    with global_compiler_lock:
        module = Program().translate(exports)

    public = {OVERRUN_FLAG, *(declaration.symbol for declaration in exports)}
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name not in public:
            symbol.linkage = "internal"
    return module


def emit_object(module: Any, machine: Any) -> bytes:
    """Optimise the module for a machine, and return the object file."""
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = False  # the loops here are too short to gain by it
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


class Unoptimised(codegen.JITCodeLibrary):  # type: ignore[misc]
    """This library collects what numba writes, and leaves the optimising for later."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def joined(self) -> Any:
        for library in dict.fromkeys(self._linking_libraries):  # numba's own min, abs and so on
            self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        return self._final_module


class Program:
    """This builds the LLVM IR of some functions. A call puts its callee on the waiting list."""

    def __init__(self) -> None:
        references.register()
        for name, declaration in DECLARATIONS.items():
            self._teach_numba_to_call(name, declaration)
        self.context = registry.cpu_target.target_context
        self.context.refresh()
        self.library = Unoptimised(self.context.codegen(), "taipan")
        self.waiting: list[Declaration] = []

    def translate(self, exports: list[Declaration]) -> Any:
        flags = self.context.create_module("flags")
        ir.GlobalVariable(flags, I32, OVERRUN_FLAG).initializer = I32(0)
        self.library.add_ir_module(flags)
        self.waiting, done = list(exports), set()
        while self.waiting:
            declaration = self.waiting.pop()
            if declaration.symbol not in done:
                done.add(declaration.symbol)
                self._define(declaration)
        return self.library.joined()

    def _teach_numba_to_call(self, name: Any, declaration: Declaration) -> None:
        declared = signature_of(declaration)

        def resolve(template: Any, given: Any, keywords: Any) -> Any:
            if keywords or len(given) != len(declared.args):
                return None
            # An intrinsic that asks for a bare `Record` takes any.
            pairs = zip(given, declared.args, strict=True)
            return declared.return_type(
                *(mine if declaration.emit and is_reference(it) else it for mine, it in pairs)
            )

        def emit_call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            if declaration.emit:
                result = declaration.emit(builder, *values)
            else:
                self.waiting.append(declaration)
                result = builder.call(self._declare(builder.module, declaration), values)
            return context.get_dummy_value() if declared.return_type is types.none else result

        members = {"key": staticmethod(name), "generic": resolve}
        template = type(name.__name__, (templates.AbstractTemplate,), members)
        templates.infer_global(name, types.Function(template))
        imputils.lower_builtin(name, types.VarArg(types.Any))(emit_call)

    def _declare(self, module: Any, declaration: Declaration) -> Any:
        signature, machine_type = signature_of(declaration), self.context.get_value_type
        is_void = signature.return_type is types.none
        result = ir.VoidType() if is_void else machine_type(signature.return_type)
        kind = ir.FunctionType(result, [machine_type(argument) for argument in signature.args])
        return cgutils.get_or_insert_function(module, kind, declaration.symbol)

    def _define(self, declaration: Declaration) -> None:
        module = self.context.create_module(declaration.symbol)
        function = self._declare(module, declaration)
        if declaration.inline or declaration.table_shape:
            function.attributes.add("alwaysinline")
        builder = ir.IRBuilder(function.append_basic_block())
        body = look_up if declaration.table_shape else self._call_body
        result = body(builder, declaration, function.args)
        if function.return_value.type == ir.VoidType():
            builder.ret_void()
        elif declaration.exported and result.type == ir.IntType(1):
            function.return_value.add_attribute("zeroext")  # C reads a whole byte
            builder.ret(result)
        else:
            builder.ret(result)
        self.library.add_ir_module(module)

    def _call_body(self, builder: Any, declaration: Declaration, values: Any) -> Any:
        """Have numba translate the function, and call that in numba's own convention."""
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.forceinline = True
        flags.error_model = "numpy"  # no exceptions
        flags.nrt = False  # no allocation
        flags.no_rewrites = True  # they are for numpy's arrays, and take time
        signature, context = signature_of(declaration), self.context
        body = compiler.compile_extra(
            context.typing_context,
            context,
            declaration.function,
            signature.args,
            signature.return_type,
            flags,
            locals={},
            library=self.library,
        )
        refuse_floats(declaration, body.type_annotation.typemap)
        callee = context.declare_function(builder.module, body.fndesc)
        _, result = context.call_conv.call_function(
            builder, callee, signature.return_type, signature.args, values
        )
        return result


def signature_of(declaration: Declaration) -> Any:
    hints = annotations_of(declaration.function)
    typed = {name: references.numba_type(c_type(hint)) for name, hint in hints.items()}
    return typed.pop("return")(*typed.values())


def is_reference(kind: Any) -> bool:
    return isinstance(kind, references.Reference)


def look_up(builder: Any, declaration: Declaration, indices: Any) -> Any:
    """Put all values of a tabulated function in the object file, and fetch one of them."""
    stored = c_type(annotations_of(declaration.function)["return"])
    arguments = itertools.product(*map(range, declaration.table_shape))
    values = list(itertools.starmap(declaration.function, arguments))
    content = cgutils.make_bytearray(bytes((stored * len(values))(*values)))
    table = cgutils.global_constant(builder.module, f"{declaration.symbol}.table", content)
    table.align = 64
    offset = I64(0)
    for index, length in zip(indices, declaration.table_shape, strict=True):
        row_start = builder.mul(offset, I64(length))
        offset = builder.add(row_start, references.checked(builder, index, length))
    address = builder.gep(table, [I64(0), builder.mul(offset, I64(ctypes.sizeof(stored)))])
    return references.load(builder, references.Reference(stored, declaration.symbol), address)


def refuse_floats(declaration: Declaration, type_by_variable: dict[str, Any]) -> None:
    """numba silently makes a float of a variable that holds both signed and unsigned values."""
    floats = [name for name, kind in type_by_variable.items() if isinstance(kind, types.Float)]
    if floats:
        raise TypeError(f"{declaration.symbol} computes with floats: {', '.join(sorted(floats))}")
