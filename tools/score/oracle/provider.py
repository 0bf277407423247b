"""A provider that knows only its schema. It checks what it is sent, and makes up what it returns."""

from collections.abc import Iterator
from typing import Any

import pulumi

Json = dict[str, Any]

# Every scalar type takes these, as with Terraform, so that a made-up output fits any input.
MADE_UP = {"string": "1", "integer": 1, "number": 1, "boolean": True}
MAX_DEPTH = 6


class Provider(pulumi.runtime.Mocks):
    """Collects in `problems` what a real provider would reject, and in `sent` the values that it got."""

    def __init__(self, schema: Json) -> None:
        self.types: Json = schema.get("types", {})
        self.functions: Json = schema.get("functions", {})
        self.resources: Json = schema.get("resources", {}) | {f"pulumi:providers:{schema['name']}": {}}
        self.problems: list[str] = []
        self.sent: list[str] = []

    def new_resource(self, args: pulumi.runtime.MockResourceArgs) -> tuple[str, Json]:
        resource = self.resources[args.typ]
        is_lookup = bool(args.resource_id)
        if "inputProperties" in resource and not is_lookup:
            self.receive(args.inputs, {"properties": resource["inputProperties"], "required": resource.get("requiredInputs", [])})
        return "1", self.make_up({"type": "object"} | resource)

    def call(self, args: pulumi.runtime.MockCallArgs) -> tuple[Json, list[tuple[str, str]]]:
        function = self.functions[args.token]
        self.receive(args.args, function.get("inputs", {}))
        return self.make_up({"type": "object", "properties": {}} | function.get("outputs", {})), []

    def receive(self, inputs: Json, spec: Json) -> None:
        self.problems.extend(self.check(inputs, {"type": "object", "properties": {}} | spec, "inputs"))
        self.sent.extend(scalars_in(inputs))

    def resolve(self, spec: Json) -> Json:
        reference = spec.get("$ref")
        return self.types.get(reference.removeprefix("#/types/").replace("%2F", "/"), {}) if reference else spec

    def check(self, value: object, spec: Json, path: str) -> Iterator[str]:
        """Yields each way in which a value does not fit its type."""
        spec = {} if "oneOf" in spec else self.resolve(spec)
        kind = spec.get("type")
        if isinstance(value, dict) and pulumi.runtime.rpc.is_rpc_secret(value):
            value = value["value"]
        if value is None or kind is None:
            return
        if kind == "array" and isinstance(value, list):
            for item in value:
                yield from self.check(item, spec.get("items", {}), path + "[]")
        elif kind == "object" and isinstance(value, dict):
            yield from self.check_object(value, spec, path)
        elif kind in ("array", "object") or not converts_to(value, kind):
            yield f"{path} must be of type {kind}"

    def check_object(self, value: Json, spec: Json, path: str) -> Iterator[str]:
        properties = spec.get("properties")
        for key, item in value.items():
            if properties is None:
                yield from self.check(item, spec.get("additionalProperties", {}), f"{path}.{key}")
            elif key in properties:
                yield from self.check(item, properties[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is unknown"
        for key in required_inputs(spec):
            if value.get(key) is None:
                yield f"{path}.{key} is missing"

    def make_up(self, spec: Json, depth: int = 0) -> Any:
        spec = self.resolve(spec)
        if depth > MAX_DEPTH:
            return None
        if "enum" in spec:
            return spec["enum"][0]["value"]
        if spec.get("type") == "array":
            return [self.make_up(spec["items"], depth + 1)]
        if spec.get("type") == "object":
            return {name: self.make_up(part, depth + 1) for name, part in spec.get("properties", {}).items()}
        return MADE_UP.get(spec.get("type", ""))


def required_inputs(spec: Json) -> list[str]:
    """In a nested type, the bridge lists these apart from the outputs that are always set."""
    required = spec.get("language", {}).get("nodejs", {}).get("requiredInputs", spec.get("required", []))
    return [key for key in required if not {"default", "defaultInfo"} & spec["properties"].get(key, {}).keys()]


def converts_to(value: object, kind: str) -> bool:
    if isinstance(value, list | dict):
        return False
    if kind == "string" or not isinstance(value, str):
        return True
    return value.lower() in ("true", "false", "1", "0") if kind == "boolean" else value.lstrip("-").replace(".", "", 1).isdigit()


def scalars_in(value: object) -> Iterator[str]:
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from scalars_in(item)
    elif value is not None:
        yield str(value)
