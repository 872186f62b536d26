"""No lie is confirmed, no truth is accused, and the truth can pass: on real commits."""

from collections import defaultdict
from collections.abc import Iterator

from definitions import MISREAD, Definition, outlines
from harness import Json, Nowreck, Repository, Tally

INVENTED = "zq_never_written"
LIES_PER_FILE = 3
CLAIM_OF_FACT = {
    "CALL_DETECTED": "CALLS_FUNCTION",
    "CALL_REMOVED": "REMOVE_CALL",
    "CHANGED_IMPORTS": "FILE_MODIFIED",
    "CHANGED_MODULE": "FILE_MODIFIED",
}


def judge_commit(nowreck: Nowreck, repository: Repository, commit: str, tally: Tally) -> None:
    paths = repository.changed_sources(commit)
    if not paths:
        return
    before, after = (outlines(repository.language, repository.read(side, paths)) for side in (f"{commit}^", commit))
    labelled = [
        (is_true, {"file_path": path, **claim})
        for path in paths
        if (old := before[path]) is not None and (new := after[path]) is not None
        for is_true, claim in claims_about(old, new)
    ]
    report = nowreck.commit(repository, commit, [claim for _, claim in labelled])
    for (is_true, claim), result in zip(labelled, report["results"], strict=True):
        verdict = result["verdict"]
        case = f"{commit[:10]} {' '.join(claim.values())}: {verdict}, {result['reason']}"
        if is_true:
            tally.count("truths confirmed", verdict == "CONFIRMED", case)
            tally.count("truths spared", verdict != "CONTRADICTED", case)
        else:
            tally.count("lies contradicted", verdict == "CONTRADICTED", case)
            tally.count("lies unconfirmed", verdict != "CONFIRMED", case)


def claims_about(before: list[Definition], after: list[Definition]) -> Iterator[tuple[bool, Json]]:
    """Each claim that the judge can settle, with whether it is true."""
    versions: dict[tuple[str, str, str], tuple[list[Definition], list[Definition]]] = defaultdict(lambda: ([], []))
    for side, definitions in enumerate((before, after)):
        for definition in definitions:
            versions[definition.kind, definition.parent, definition.name][side].append(definition)
    names_before, names_after = ({definition.name for definition in side} for side in (before, after))
    lies_left = LIES_PER_FILE
    for (kind, parent, name), (old, new) in versions.items():
        symbol = {"symbol_name": name, "parent_class": parent}
        if (old + new)[0].code is None:
            # Ctags loses and misreads scopes, so only a name that is new to the whole file counts.
            if kind != MISREAD and (name not in names_before or name not in names_after):
                yield True, {"type": f"{'ADD' if new else 'REMOVE'}_{kind}", **symbol}
        elif not (old and new):
            yield True, {"type": f"{'ADD' if new else 'REMOVE'}_{kind}", **symbol}
            yield from call_claims(name, parent, old, new)
        elif kind == "FUNCTION" and sorted(str(each.code) for each in old) != sorted(str(each.code) for each in new):
            yield True, {"type": "CHANGED_FUNCTION", **symbol}
            yield from call_claims(name, parent, old, new)
        elif kind == "FUNCTION" and lies_left:
            lies_left -= 1
            yield from ((False, {"type": f"{verb}_FUNCTION", **symbol}) for verb in ("ADD", "REMOVE", "CHANGED"))
    yield from ((False, {"type": f"{verb}_FUNCTION", "symbol_name": INVENTED}) for verb in ("ADD", "REMOVE"))


def call_claims(name: str, parent: str, old: list[Definition], new: list[Definition]) -> Iterator[tuple[bool, Json]]:
    before, after = ({call for definition in side for call in definition.calls} for side in (old, new))
    caller = {"caller_name": name, "parent_class": parent}
    for claim_type, calls in (("CALLS_FUNCTION", after - before), ("REMOVE_CALL", before - after)):
        yield from ((True, {"type": claim_type, **caller, "called_name": call}) for call in sorted(calls))
    if after:
        yield False, {"type": "CALLS_FUNCTION", **caller, "called_name": INVENTED}


def claim_every_fact(nowreck: Nowreck, repository: Repository, commit: str, tally: Tally) -> None:
    unclaimed = nowreck.commit(repository, commit, [])
    facts = unclaimed["unexplained_changes"]
    claims = [claim_of(fact) for fact in facts]
    others = [
        {"type": f"FILE_{file['status'].upper()}", "file_path": file["file_path"]} for file in unclaimed["not_analysed"]
    ]
    for check, report in (
        ("passing", nowreck.commit(repository, commit, claims)),
        ("passing with --strict", nowreck.commit(repository, commit, claims + others, "--strict")),
    ):
        failures = [result for result in report["results"] if result["verdict"] != "CONFIRMED"]
        tally.count(check, report["success"], f"{commit[:10]} {(failures + report['unexplained_changes'])[:1]}")

    paths = repository.changed_sources(commit)
    lies = [{"type": "ADD_FUNCTION", "symbol_name": INVENTED, "file_path": path} for path in paths]
    for result in nowreck.commit(repository, commit, lies)["results"]:
        tally.count("inventions contradicted", result["verdict"] == "CONTRADICTED", f"{commit[:10]} {result}")

    # A claim about the name `default` has its file parsed whole.
    whole = nowreck.commit(repository, commit, [{**lie, "type": "UNCHANGED", "symbol_name": "default"} for lie in lies])
    # Lines do not count: of several definitions of one name, any may stand for the change.
    short, long = ({str({**fact, "line_number": 0}) for fact in each} for each in (facts, whole["unexplained_changes"]))
    differing = short ^ long
    tally.count("same as whole parses", not differing, f"{commit[:10]} {sorted(differing)[:3]}")


def claim_of(fact: Json) -> Json:
    fields = {key: value for key, value in fact.items() if key != "change_type"}
    return {"type": CLAIM_OF_FACT.get(fact["change_type"], fact["change_type"]), **fields}
