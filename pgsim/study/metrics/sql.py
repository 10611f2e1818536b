"""SQL expressions as data. Polars opens files even while it parses SQL, so it never sees a user's own text.

It is given text that is put together here from literals, operators, known words and the table's columns.
"""

import re
from collections.abc import Collection, Iterator
from itertools import accumulate
from typing import NamedTuple

from pgsim.errors import InputError
from pgsim.loading import names
from pgsim.loading.values import short_repr

MAX_TOKENS = 500  # polars recurses over an expression

# fmt: off
AGGREGATES = ("avg", "bool_and", "bool_or", "corr", "count", "first", "last", "max", "median", "min",
              "quantile_cont", "stddev", "sum", "variance")
FUNCTIONS = ("abs", "array_contains", "array_get", "array_length", "array_lower", "array_mean", "array_sum",
             "array_upper", "cast", "ceil", "coalesce", "exp", "floor", "greatest", "if", "ifnull", "least",
             "length", "ln", "log10", "log2", "lower", "mod", "nullif", "pow", "power", "round", "sign",
             "sqrt", "starts_with", "upper")
_KEYWORDS = ("and", "as", "between", "case", "distinct", "else", "end", "false", "filter", "ilike", "in",
             "is", "like", "not", "null", "or", "then", "true", "when", "where",
             "bigint", "boolean", "double", "float", "int", "integer")
# fmt: on
_QUERY_WORDS = ("select", "from", "join", "table", "union", "values", "with")
_SPELLINGS = {"mean": "avg", "std": "stddev"}
_TOKEN = re.compile(
    r"""(?P<text>'(?:[^'\\]|'')*')
      | "(?P<quoted>[^"\\]+)"
      | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?)(?![\w.])
      | (?P<call>[^\W\d]\w*)(?=\s*\()
      | (?P<word>[^\W\d]\w*(?:\.\w+)*)
      | (?P<sign><=|>=|<>|!=|==|::|-(?!-)|/(?!\*)|[+*%<>=(),])
      | (?P<other>\S+)""",
    re.VERBOSE | re.IGNORECASE,
)
_PASTED = str.maketrans("\u2018\u2019\u201c\u201d\u2212", "''\"\"-")  # by a word processor


class Expression(NamedTuple):
    """Checked SQL, and what it uses."""

    sql: str
    columns: frozenset[str]
    aggregates: bool


def checked(text: str, columns: Collection[str], table: str) -> Expression:
    """The expression, if it holds nothing but arithmetic and logic on these columns."""
    tokens = list(_tokens(text.translate(_PASTED), columns, table))
    if not 0 < len(tokens) <= MAX_TOKENS:
        raise InputError(f"an expression has 1 to {MAX_TOKENS} words and signs, and this has {len(tokens)}")
    depths = list(accumulate((token == "(") - (token == ")") for token in tokens))
    if min(depths) < 0 or depths[-1]:
        raise InputError("its brackets do not match")
    used = frozenset(column for column in columns if _quoted(column) in tokens)
    return Expression(" ".join(tokens), used, any(token in AGGREGATES for token in tokens))


def _tokens(text: str, columns: Collection[str], table: str) -> Iterator[str]:
    for found in _TOKEN.finditer(text):
        kind = str(found.lastgroup)
        token = found[kind]
        if kind == "other":
            raise InputError(f"{short_repr(token)} cannot be part of an expression")
        if kind in ("word", "call") and token.lower() in (*_KEYWORDS, *_QUERY_WORDS, "over"):
            yield _keyword(token.lower())
        elif kind == "call":
            yield names.match(_SPELLINGS.get(token.lower(), token), (*AGGREGATES, *FUNCTIONS), "function")
        elif kind in ("word", "quoted"):
            yield _quoted(names.match(token, columns, f"{table} column"))
        else:
            # Polars may divide whole numbers without a remainder, which would silently bend a ratio.
            yield "* 1e0 /" if token == "/" else token


def _keyword(word: str) -> str:
    if word == "over":
        raise InputError("a window (OVER) depends on other games, and a metric is a figure of one game")
    if word in _QUERY_WORDS:
        raise InputError(
            f"{word.upper()} is not allowed: a metric is one expression, and reads no other data"
        )
    return word


def _quoted(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'
