"""query.py FOLDER EXPRESSION: prints what the expression makes of a profile's two JSON files."""
import json
import sys
from pathlib import Path

folder = Path(sys.argv[1])
summary = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
trace = json.loads((folder / "trace.json").read_text(encoding="utf-8"))


def flows(items, field="bytes"):
    return " ".join(f"{i['from']}>{i['to']}:{i[field]}" for i in items if i[field])


def line(routine, *fields):
    return " ".join(str(i[f]) for i in summary["lines"] if i["routine"] == routine for f in fields)


def events(phase, name=None):
    return [e for e in trace["traceEvents"] if e["ph"] == phase and name in (None, e["name"])]


def arrows():
    """Each arrow as FROM>TO, once both its ends are seen to lie in slices."""
    tracks = {e["tid"]: e["args"]["name"].split()[1] for e in events("M", "thread_name")}
    heads = {e["id"]: e for e in events("f")}
    for end in events("s") + events("f"):
        assert any(e["tid"] == end["tid"] and e["ts"] <= end["ts"] <= e["ts"] + e["dur"] + 1e-6
                   for e in events("X"))
    return " ".join(sorted(f"{tracks[e['tid']]}>{tracks[heads[e['id']]['tid']]}"
                           for e in events("s")))


answer = eval(f"({sys.argv[2]})", {**globals(), **summary, "summary": summary, "trace": trace})
print(*answer if isinstance(answer, tuple) else [answer])
