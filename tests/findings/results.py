"""Checks a log against SARIF 2.1.0's object model, and prints "RULE LEVEL FILE:LINE" for each result."""

import importlib
import json
import sys
from typing import Any

MODEL = importlib.import_module("sarif_om")

# The classes know each property's name and whether it is required, but not its class.
CLASSES = {
    "artifactLocation": "ArtifactLocation",
    "defaultConfiguration": "ReportingConfiguration",
    "driver": "ToolComponent",
    "frames": "StackFrame",
    "location": "Location",
    "locations": "Location",
    "logicalLocations": "LogicalLocation",
    "message": "Message",
    "physicalLocation": "PhysicalLocation",
    "region": "Region",
    "relatedLocations": "Location",
    "results": "Result",
    "rules": "ReportingDescriptor",
    "runs": "Run",
    "shortDescription": "MultiformatMessageString",
    "stacks": "Stack",
    "tool": "Tool",
}


def check(value: dict[str, Any], name: str) -> None:
    model = getattr(MODEL, name)
    fields = {field.metadata["schema_property_name"]: field.name for field in model.__attrs_attrs__}
    model(**{fields[key]: member for key, member in value.items()})
    for key, member in value.items():
        for item in member if isinstance(member, list) else [member]:
            if isinstance(item, dict) and key != "partialFingerprints":
                check(item, CLASSES[key])


def describe(result: dict[str, Any]) -> str:
    words = [result["ruleId"], result["level"]]
    for location in result["locations"]:
        place = location["physicalLocation"]
        file = place["artifactLocation"]["uri"].rsplit("/", 1)[-1]
        words.append(f"{file}:{place['region']['startLine']}")
    return " ".join(words)


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        log = json.load(file)
    check(log, "SarifLog")
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert {result["ruleId"] for result in run["results"]} <= rules
    print("\n".join(sorted(describe(result) for result in run["results"])))


main()
