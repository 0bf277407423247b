"""Says what CPython makes of each source, which comes as one line of base64.

The answer is one line: "error LINE MESSAGE", or the tree as dump_test.go spells it.
"""

import ast
import base64
import codecs
import io
import re
import sys
import tokenize
import warnings
import zlib
from collections.abc import Iterable
from typing import Any

OPERATORS = {
    "Add": "+", "Sub": "-", "Mult": "*", "MatMult": "@", "Div": "/", "FloorDiv": "//", "Mod": "%", "Pow": "**",
    "LShift": "<<", "RShift": ">>", "BitOr": "|", "BitXor": "^", "BitAnd": "&", "And": "and", "Or": "or",
    "Not": "not", "Invert": "~", "UAdd": "+", "USub": "-", "Eq": "==", "NotEq": "!=", "Lt": "<", "LtE": "<=",
    "Gt": ">", "GtE": ">=", "Is": "is", "IsNot": "is not", "In": "in", "NotIn": "not in",
    "Load": "0", "Store": "1", "Del": "2",
}  # fmt: skip

# For a class of ast: our node, and then its fields. One that starts with "=" is a fixed value.
SHAPES = {
    "FunctionDef": "FunctionDef =false decorator_list name type_params args returns body",
    "AsyncFunctionDef": "FunctionDef =true decorator_list name type_params args returns body",
    "ClassDef": "ClassDef decorator_list name type_params bases keywords body",
    "TypeVar": "TypeParam =- name bound default_value",
    "TypeVarTuple": "TypeParam =* name =- default_value",
    "ParamSpec": "TypeParam =** name =- default_value",
    "Expr": "ExprStmt value",
    "Assign": "Assign targets value",
    "AnnAssign": "AnnAssign target annotation value",
    "ImportFrom": "ImportFrom level module names",
    "alias": "Alias name asname",
    "Global": "Global =false names",
    "Nonlocal": "Global =true names",
    "For": "For =false target iter body orelse",
    "AsyncFor": "For =true target iter body orelse",
    "With": "With =false items body",
    "AsyncWith": "With =true items body",
    "withitem": "WithItem context_expr optional_vars",
    "Try": "Try =false body handlers orelse finalbody",
    "TryStar": "Try =true body handlers orelse finalbody",
    "match_case": "MatchCase pattern guard body",
    "keyword": "Keyword arg value",
    "Starred": "Starred value",
    "Tuple": "Tuple elts",
    "List": "List elts",
    "ListComp": "Comp =0 =- elt generators",
    "SetComp": "Comp =1 =- elt generators",
    "DictComp": "Comp =2 key value generators",
    "GeneratorExp": "Comp =3 =- elt generators",
    "IfExp": "IfExp body test orelse",
    "Yield": "Yield =false value",
    "YieldFrom": "Yield =true value",
}


class Speller:
    """Spells the tree of one source."""

    def __init__(self, saved: bytes) -> None:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(re.sub(rb"\r\n?", b"\n", saved)).readline)
        self.source = saved if encoding.startswith("utf-8") else saved.decode(encoding).encode()
        first = len(codecs.BOM_UTF8) if saved.startswith(codecs.BOM_UTF8) else 0
        self.line_starts = [0, first, *(end.end() for end in re.finditer(rb"\r\n?|\n", self.source))]

    def span(self, node: Any) -> tuple[int, int]:
        starts = self.line_starts
        return starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset

    def node(self, name: str, node: ast.AST, *fields: object) -> str:
        span = self.span(node) if hasattr(node, "lineno") else ()
        return f"({name} {' '.join(map(self.spell, (*span, *fields)))})"

    def spell(self, value: object) -> str:
        match value:
            case str() | int():
                return str(value)
            case None:
                return "-"
            case list():
                return f"[{' '.join(map(self.spell, value))}]"
            case ast.AST():
                return OPERATORS.get(type(value).__name__) or self.special(value) or self.regular(value)
        raise TypeError(value)

    def regular(self, node: ast.AST) -> str:
        kind = type(node).__name__
        name, *fields = SHAPES[kind].split() if kind in SHAPES else (kind, *node._fields)
        return self.node(name, node, *(field[1:] if field[0] == "=" else getattr(node, field) for field in fields))

    def special(self, node: ast.AST) -> str | None:
        match node:
            case ast.Constant(value=str() | bytes() as value):
                return self.node("Str", node, str(isinstance(value, bytes)).lower(), self.checksum(node, value))
            case ast.Constant():
                return self.node("Constant", node, self.text(node).decode())
            case ast.JoinedStr() | ast.TemplateStr():
                return self.node("FString", node, str(isinstance(node, ast.TemplateStr)).lower(), fields_in(node))
            case ast.FormattedValue() | ast.Interpolation():
                return self.node("Field", node, node.value, fields_in(node.format_spec))
            case ast.arguments():
                return self.spell(list(self.parameters(node)))
            case ast.TypeAlias():
                return self.node("TypeAlias", node, node.name.id, node.type_params, node.value)
            case ast.comprehension():
                return self.node("CompClause", node, str(bool(node.is_async)).lower(), node.target, node.iter, node.ifs)
            case ast.MatchSingleton():
                return self.node("MatchValue", node, self.node("Constant", node, str(node.value)))
            case ast.MatchClass():
                return self.node("MatchClass", node, node.cls, node.kwd_attrs, node.patterns + node.kwd_patterns)
        return None

    def text(self, node: ast.AST) -> bytes:
        start, end = self.span(node)
        return self.source[start:end]

    def checksum(self, node: ast.AST, value: str | bytes) -> int:
        if rb"\N{" in self.text(node):  # we know no names of characters
            return 0
        return zlib.crc32(value if isinstance(value, bytes) else re.sub("[\ud800-\udfff]", "\ufffd", value).encode())

    def parameters(self, args: ast.arguments) -> Iterable[str]:
        positional = args.posonlyargs + args.args
        defaults = dict(zip(args.kwonlyargs, args.kw_defaults, strict=True))
        defaults.update(zip(reversed(positional), reversed(args.defaults), strict=False))
        groups: list[Iterable[ast.arg | None]] = [args.posonlyargs, args.args, [args.vararg], args.kwonlyargs, [args.kwarg]]
        for kind, group in enumerate(groups):
            for arg in filter(None, group):
                yield self.node("Param", arg, kind, arg.arg, arg.annotation, defaults.get(arg))


def fields_in(node: ast.AST | None) -> list[ast.AST]:
    return [part for part in getattr(node, "values", []) if not isinstance(part, ast.Constant)]


def judge(saved: bytes) -> str:
    try:
        compile(saved, "source", "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return f"error {getattr(error, 'lineno', 0) or 0} {str(error)!a}"
    return Speller(saved).spell(ast.parse(saved).body)


warnings.simplefilter("ignore")
sys.setrecursionlimit(100_000)
for line in sys.stdin.buffer:
    sys.stdout.buffer.write(judge(base64.b64decode(line)).encode() + b"\n")
