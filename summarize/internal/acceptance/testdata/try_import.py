"""Imports the SDK in a folder on Pulumi's runtime, and prints "FILE:LINE: ERROR" if that fails.

Usage: try_import.py FOLDER PACKAGE
"""

import importlib.metadata
import os
import pkgutil
import sys
import traceback
import warnings

from pulumi import _types

folder, package = sys.argv[1:]


def use_package() -> None:
    """Does what a program that used every resource would make the runtime do."""
    scope: dict[str, object] = {}
    exec(f"import {package} as sdk", scope)
    for found in pkgutil.walk_packages([os.path.join(folder, package)], package + "."):
        if found.ispkg:
            hasattr(importlib.import_module(found.name), "Provider")  # a lazy module loads when a name is looked up
    for name, module in list(sys.modules.items()):
        if name.startswith(package + "."):
            for value in list(vars(module).values()):
                if isinstance(value, type) and value.__module__ == name and _types.is_input_type(value):
                    _types.input_type_types(value)  # each constructor resolves these annotations


def place(error: Exception) -> str:
    """Returns the last line of the SDK that an error came through, or ":0"."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    inside = [f"{os.path.relpath(file, folder)}:{line}" for file, line in places if file.startswith(folder)]
    return inside[-1] if inside else ":0"


warnings.simplefilter("ignore")
sys.path.insert(0, folder)
setattr(importlib.metadata, "version", lambda _: "1.0.0")  # noqa: B010 - the SDK is not installed
try:
    use_package()
except Exception as error:
    print(f"{place(error)}: {error!r}")
