import hashlib
import json


def canonical(payload):
    return json.dumps(payload, sort_keys=True)


def digest(body):
    return hashlib.sha256(body).hexdigest()


def sign(payload):
    return digest(canonical(payload))
