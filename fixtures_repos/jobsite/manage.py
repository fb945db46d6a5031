import sys

from jobsite.handlers import handle

REQUESTS = {
    "1": "GET /jobs?page=2",
    "2": "GET /jobs/7",
    "3": "POST /apply",
    "4": "GET /me",
    "5": "GET /stats",
    "6": "GET /mail",
}
print(handle(REQUESTS[sys.argv[1]]))
