"""What a file is for, by the conventions that its path follows."""

import re
from functools import lru_cache
from typing import Literal

Role = Literal["source", "test", "example", "docs", "vendored", "generated"]

_CONVENTIONS: tuple[tuple[Role, str], ...] = (
    (
        "vendored",
        r"/(?:_?vendor(?:ed)?|third[_-]?party|3rdparty|extern|externals|node_modules|site-packages|bower_components)/"
        r"|[.-]\d+\.\d+\.\d+\.(?:js|css)$",
    ),
    (
        "generated",
        r"^/(?:dist|target|out)/|/(?:dist|generated|__generated__)/|[.-]min\.\w+$|\.bundle\.js$|\.map$|\.pb\.\w+$"
        r"|_pb2(?:_grpc)?\.pyi?$|[._](?:gen|generated|g|designer)\.\w+$|[.-]lock(?:\.json|\.yaml)?$",
    ),
    (
        "test",
        r"/(?:tests|__tests__|__mocks__|testdata|test_data|e2e)/|/(?:__|test[_-])?fixtures(?:__|[_-]\w+)?/"
        r"|^/(?:test|testing|specs?)/|/src/(?:test|[a-z]+Test)/"
        r"|^/(?:packages|apps|crates|libs)/[^/]+/(?:test|spec)/|\.Tests?/|/test_[^/]*$|/(?:conftest|tests)\.py$"
        r"|[._-](?:test|spec)\.\w+$|[a-z0-9](?:Tests?|Spec|IT)\.(?:java|kt|cs|php)$",
    ),
    (
        "example",
        r"/_?(?:examples?|samples?|demos?|(?:\w+_)?bench(?:es|marks?)?|galleries|tutorials?)/(?!.*\.(?:java|kt)$)",
    ),
    ("docs", r"^/(?:docs?|documentation|website)/|\.(?:md|mdx|rst|adoc|txt)$"),
)
_PATTERNS = tuple((role, re.compile(pattern)) for role, pattern in _CONVENTIONS)


@lru_cache(maxsize=65536)
def role_of(path: str) -> Role:
    """A package's own `test` or `testing` folder is source: it holds tools for its users' tests."""
    rooted = f"/{path}"
    return next((role for role, pattern in _PATTERNS if pattern.search(rooted)), "source")
