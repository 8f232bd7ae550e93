"""The writer's own words, in plain characters."""

import html
import re
import unicodedata

from vendsim.core.text import clean

LONGEST_SIGNATURE = 7

_NAME = re.compile(r"[A-Z][a-z.]+ [A-Z][a-z]+\b[^:\d]*(?:\||$)")
_NO_SIGNATURE = re.compile(
    r"^(?:p\.? ?s\b|-|\d+ [a-z]+$)|\b(?:send|ship|add|order|cancel|also|actually)\b", re.IGNORECASE
)
_THREAD_STARTS = re.compile(
    r"""^\W{0,20}(?:original\ (?:message|email)|(?:begin\ )?forwarded(?:\ message|\W*$)
        |(?:your|my)\ (?:(?:previous|last|earlier|original)\ )?(?:message|e-?mail)(?:,\ for\ reference)?:$
        |previous\ (?:message|email)\W*$
        |on\ .{4,150}\b(?:wrote|said):?\s*$|.{1,60}\ wrote:\s*$|quoted\ (?:text|message))""",
    re.IGNORECASE | re.VERBOSE,
)
_HEADER = re.compile(r"(?:from|sent|to|date|subject|cc):", re.IGNORECASE)
_TICKED = re.compile(r"\[x\]|^\(x\)|[☑☒✅✓✔]", re.IGNORECASE | re.MULTILINE)
_REPLY = re.compile(r"\s*(?:re|fwd?|aw|auto(?:matic)?[ -]?reply)\s?:", re.IGNORECASE)

_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), plain)
    for pattern, plain in [
        (r"\r\n?|(?:\\r)?\\n|<br ?/?>|</(?:p|li|tr|div)>", "\n"),
        (r"<li>", "\n- "),
        (r"</t[dh]>", " | "),
        (r"</?(?:p|b|i|u|ul|ol|em|strong|div|span|table|thead|tbody|t[rdh]|html|body)>", ""),
        (r"\d\ufe0f?\u20e3", "- "),
        (r"~~[^~\n]{1,200}~~|\*\*|__|`+(?:json|yaml|csv|text)?|[¤\u200b\ufe0f]", ""),
        (r"[❌✗✘🚫]", " (removed) "),
        (r"(?m)(?<=\d\n)(?://|# ) ?(?=.{1,60}\d$)", "skip "),
        (r"[‘’]", "'"),
        (r"[“”]", '"'),
        (r'\b(wrote|said|says?|asked|read|stated)\b([^"\n]{0,40})"[^"\n]{12,400}"', r"\1\2 that."),
        (r"(?<=\d)–(?=\$?\d)|[−‐‑]", "-"),
        (r"(?m)^[ \t]{0,12}(?:[•·▪◦●‣–—✓✔☐☑✅→]|[*+~](?= )|(?:- )?\[[ x]\])", "- "),
        (r" ?\.{4,} ?| \.{1,3} (?=\d)", ": "),
        (r" ?(?:[–—→]|-{1,2}>|=>|\.{3}|(?<!-)--(?= )) ?", " - "),
        (r"(?<=\d)x(?=[a-z]{3})", " x "),
        (r"(?-i:(?<=[A-Z\d]) STOP(?= [A-Z]{2}|$)(?=.* STOP|$))", "."),
        (r"[×✕]|(?<= )\*(?= )", " x "),
        (r"\A([^*]+\n)\*(?=\d[^*]*\Z)", r"\1Correction: "),
        (r"\*", ""),
        (r"\u2044", "/"),
        (r"[ \t]{2,}", "\t"),
    ]
]


def own_lines(body: str) -> list[str]:
    """The lines of a body that are not quoted from earlier mail. A tab stands for any wide gap."""
    lines = [line.strip(" \t") for line in plain(body).split("\n")]
    end = next((i for i in range(len(lines)) if _starts_thread(lines, i)), len(lines))
    return ["" if line.startswith(">") or _THREAD_STARTS.match(line) else line for line in lines[:end]]


def without_signature(lines: list[str]) -> list[str]:
    """A signature block may advertise goods, but orders none."""
    start = next(
        (i for i in range(max(1, len(lines) - LONGEST_SIGNATURE), len(lines)) if lines[i] in ("--", "-")), len(lines)
    )
    is_signature = not any(_NO_SIGNATURE.search(line) for line in lines[start + 1 :]) and _NAME.match(
        "".join(lines[start + 1 : start + 2])
    )
    return lines[:start] if is_signature else lines


def is_reply(subject: str) -> bool:
    return _REPLY.match(subject) is not None


def plain(text: str) -> str:
    text = re.sub(r"(?<=\d)(?=[¼½¾])", " ", clean(text))
    text = unicodedata.normalize("NFKC", re.sub(r"&[a-z]{2,6};", lambda entity: html.unescape(entity[0]), text))
    if _TICKED.search(text):
        text = re.sub(r"(?:- )?(?:\[[ -]?\]|\( \)|☐)", "- skip", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _starts_thread(lines: list[str], i: int) -> bool:
    """Whether all from here on is old mail. Where it is marked with ">", the writer may go on below it."""
    if _THREAD_STARTS.match(lines[i]):
        return not any(line.startswith(">") for line in lines[i + 1 : i + 4])
    headers = [line.lower() for line in lines[i : i + 4] if _HEADER.match(line)]
    return i > 1 and lines[i].lower().startswith("from:") and any(line.startswith(("subj", "sent")) for line in headers)
