"""Runs programs on Pulumi's real runtime with a mock provider, and says which of their statements break.

Usage: run_programs.py SDK SCHEMA PROGRAM...

It prints one line of JSON for each program, as `outcome` in ../oracle.go has it. A program goes on
after a statement that fails, so that all its breaks show.
"""

import ast
import gc
import hashlib
import importlib
import importlib.metadata
import io
import json
import logging
import os
import pkgutil
import signal
import sys
import traceback
import warnings
from pathlib import Path

import pulumi
from provider import Json, Provider

SECONDS_PER_PROGRAM = 120


class Run:
    """One run of one program."""

    def __init__(self, program: Path, schema: Json) -> None:
        self.file = str(program)
        self.provider = Provider(schema)
        self.scope: Json = {"__name__": "__main__", "open": lambda *_: io.StringIO("1")}  # the examples bring no files
        self.errors: list[BaseException] = []

    def all_statements(self) -> Json:
        pulumi.runtime.set_mocks(self.provider, preview=False)
        try:
            statements = ast.parse(Path(self.file).read_bytes(), self.file).body
        except SyntaxError as error:
            return {"failures": [{"kind": "raises", "message": repr(error)}]}
        failures = [failure for statement in statements if (failure := self.statement(statement))]
        return {"failures": failures, "sent": hashlib.sha256(repr(sorted(self.provider.sent)).encode()).hexdigest()}

    def statement(self, statement: ast.stmt) -> Json | None:
        lines = {"first": statement.lineno, "last": statement.end_lineno}
        failure = {"statement": lines, "culprit": lines}
        self.provider.problems.clear()
        try:
            code = compile(ast.Module([statement], []), self.file, "exec")
            pulumi.runtime.test(lambda: exec(code, self.scope))()  # this also waits for the statement's outputs
        except Exception as error:
            self.forget_targets(statement)
            kind = "blocked" if self.follows_from_earlier(error) else "raises"
            self.errors.append(error.__cause__ or error)
            return failure | {"kind": kind, "message": repr(error)[:300], "culprit": self.raising_lines(error) or lines}
        if self.provider.problems:
            return failure | {"kind": "rejected", "message": ", ".join(sorted(set(self.provider.problems)))}
        return None

    def forget_targets(self, statement: ast.stmt) -> None:
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                self.scope.pop(node.id, None)

    def follows_from_earlier(self, error: Exception) -> bool:
        return bool(self.errors) and (isinstance(error, NameError) or (error.__cause__ or error) in self.errors)

    def raising_lines(self, error: Exception) -> Json | None:
        """Returns the lines of the call or the attribute that raised. Errors of outputs come from no line."""
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self.file]
        return {"first": frames[-1].lineno, "last": frames[-1].end_lineno} if frames else None


def import_sdk(folder: Path) -> None:
    sys.path.insert(0, str(folder))
    setattr(importlib.metadata, "version", lambda _: "1.0.0")  # noqa: B010 - the SDK is not installed
    for found in pkgutil.walk_packages([str(folder)]):
        if found.ispkg:
            hasattr(importlib.import_module(found.name), "Provider")  # a lazy module loads when a name is looked up


def stay_offline(event: str, _: tuple[object, ...]) -> None:
    if event in ("socket.connect", "socket.getaddrinfo", "subprocess.Popen", "os.system"):
        raise PermissionError(f"an example may not use {event}")


def run_in_fork(program: Path, schema: Json) -> str:
    """A fork gives each program a fresh runtime, with the SDK already imported."""
    reading, writing = os.pipe()
    if os.fork() == 0:
        try:
            signal.alarm(SECONDS_PER_PROGRAM)
            os.chdir(program.parent)
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.addaudithook(stay_offline)
            os.write(writing, json.dumps(Run(program, schema).all_statements()).encode())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        answer = pipe.read()
    os.wait()
    return answer or json.dumps({"failures": [{"kind": "raises", "message": "the program did not finish"}]})


def main(sdk: Path, schema_file: Path, *programs: Path) -> None:
    warnings.simplefilter("ignore")
    logging.disable()
    gc.disable()
    setattr(pulumi.Config, "require", lambda self, key: "1")  # noqa: B010 - the examples come with no config
    import_sdk(sdk)
    schema = json.loads(schema_file.read_bytes())
    for program in programs:
        print(run_in_fork(program, schema), flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
