import statistics

from jobsite import http, mail, store


def listing(request):
    page = int(request.query.get("page", 1))
    return list(store.JOBS)[page - 1]


def detail(request):
    return store.JOBS[store.job_id(request.path)]


def apply(request):
    return store.Stage(store.first_stage())


def me(request):
    return request.context["user"]


def stats(request):
    return statistics.mean(store.salaries())


ROUTES = {"/jobs": listing, "/apply": apply, "/me": me, "/stats": stats, "/mail": lambda request: mail.welcome("sam")}


def handle(line):
    request = http.parse_request(line)
    http.authenticate(request)
    return ROUTES.get(request.path, detail)(request)
