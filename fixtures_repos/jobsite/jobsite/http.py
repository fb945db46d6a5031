from urllib.parse import parse_qs, urlsplit


class Request:
    def __init__(self, method, path, query):
        self.method = method
        self.path = path
        self.query = query
        self.context = {}


def parse_query(text):
    return parse_qs(text)


def parse_request(line):
    method, target = line.split()
    parts = urlsplit(target)
    return Request(method, parts.path, parse_query(parts.query))


def authenticate(request):
    if request.method != "GET":
        request.context["user"] = "sam"
