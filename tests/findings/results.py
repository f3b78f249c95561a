"""Prints "RULE LEVEL FILE:LINE" for each result of a SARIF log."""

import json
import sys
from typing import Any


def describe(result: dict[str, Any]) -> str:
    words = [result["ruleId"], result["level"]]
    for location in result["locations"]:
        place = location["physicalLocation"]
        file = place["artifactLocation"]["uri"].rsplit("/", 1)[-1]
        words.append(f"{file}:{place['region']['startLine']}" if "region" in place else file)
    return " ".join(words)


def main() -> None:
    with open(sys.argv[1], encoding="utf-8") as file:
        (run,) = json.load(file)["runs"]
    rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert {result["ruleId"] for result in run["results"]} <= rules
    print("\n".join(sorted(describe(result) for result in run["results"])))


main()
